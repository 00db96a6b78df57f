"""The command `compare`."""

import math
from pathlib import Path
from typing import Any

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import explanation_lines, print_lines, print_rows, warn
from app.folders import cache_folder
from app.i18n import shown, tr
from core.comparison.contest import Contest
from core.comparison.contest import compare as run_contest
from core.comparison.correcting import read_errors
from core.comparison.measures import MEASURES, Result
from core.comparison.settings import CompareSettings
from core.messages import msg
from core.progress import Progress


def declare_compare(parser: Parser) -> None:
    parser.add_argument(
        "models", nargs="+", type=Path, metavar="MODEL", help=tr("Language models.")
    )
    help = tr("A text that is new to the models.")
    parser.add_argument("--text", required=True, metavar="FILE", help=help)
    help = tr("Two columns: words or sentences as typed, and corrected. Default: errors are drawn.")
    parser.add_argument("--errors", type=Path, metavar="FILE", help=help)
    flags.add_settings(parser, CompareSettings())
    flags.add_encoding(parser)
    flags.add_explain(parser)


def compare(arguments: Arguments, progress: Progress) -> None:
    settings, quiet = flags.given(CompareSettings(), arguments), progress.part(0, 0)
    errors = read_errors(arguments.errors, quiet, arguments.encoding) if arguments.errors else ()
    opened, corpus = flags.open_with_text(arguments.text, arguments, progress)
    models = list(zip(map(str, arguments.models), opened, strict=True))
    contest = run_contest(models, corpus, settings, cache_folder(), progress, errors)
    for note in contest.notes:
        warn(note)
    results = contest.results
    if arguments.json:
        rows = [_record(contest, one) for one in results]
        print_rows(arguments, rows, lambda i: contest.explain("bits_per_character", results[i]))
        return
    print_lines(["\t".join(["", *(one.name for one in results)])])
    for key in contest.keys:
        cells = (contest.cell(key, one) for one in results)
        print_lines(["\t".join([shown(MEASURES[key].label), *cells])])
        for one in results * arguments.explain:
            print_lines(explanation_lines(contest.explain(key, one)))


def _record(contest: Contest, result: Result) -> dict[str, Any]:
    values = {key: result.value(key) for key in MEASURES}
    bests = {key: field[0] for key in contest.keys if result in (field := contest.field(key))}
    gaps = {key: result.difference(key, best) for key, best in bests.items()}
    return {
        "model": result.name,
        **{key: None if math.isnan(value) else value for key, value in values.items()},
        "perplexity_comparable": "perplexity" in bests,
        "intervals": {key: found for key in contest.keys if (found := result.interval(key))},
        "from_best": {key: gap for key, gap in gaps.items() if gap},
    }


COMMANDS = (Command("compare", msg("Compare language models fairly."), declare_compare, compare),)

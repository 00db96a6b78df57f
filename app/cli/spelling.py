"""The command `spell`."""

import sys
from pathlib import Path

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import clear_progress, print_record, print_rows
from app.folders import cache_folder
from app.i18n import tr
from core import registry
from core.explanation import Explanation
from core.messages import msg
from core.progress import Progress
from core.text.load import read_plain


def declare(parser: Parser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=tr("The text to check."))
    help = tr("A language model that helps to rank the suggestions.")
    parser.add_argument("--model", type=Path, metavar="MODEL", help=help)
    help = tr("Print the corrected text. The file itself is not changed.")
    parser.add_argument("--fix", action="store_true", help=help)
    flags.add_encoding(parser)
    flags.add_explain(parser)


def spell(arguments: Arguments, progress: Progress) -> None:
    from core.spelling.speller import apply, english_speller

    text = read_plain(arguments.file, arguments.encoding)
    model = registry.load_language_model(arguments.model, progress) if arguments.model else None
    speller = english_speller(cache_folder(), progress)
    corrections = speller.correct_all(text, model, progress)

    def explain(row: int) -> Explanation | None:
        correction = corrections[row]
        return correction.explain(correction.candidates[0]) if correction.candidates else None

    if arguments.fix and arguments.json:
        print_record(arguments, {"text": apply(text, corrections)})
    elif arguments.fix:
        clear_progress()
        sys.stdout.buffer.write(apply(text, corrections).encode())  # line ends stay as they are
    else:
        rows = [
            {
                "start": correction.finding.start,
                "end": correction.finding.end,
                "word": correction.finding.word,
                "suggestions": [candidate.text for candidate in correction.suggestions],
            }
            for correction in corrections
        ]
        print_rows(arguments, rows, explain)


COMMANDS = (Command("spell", msg("Find misspelt words, and suggest corrections."), declare, spell),)

"""The commands `frequencies`, `concordance`, `collocations` and `keywords`."""

from collections.abc import Callable
from itertools import chain
from typing import Any

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import print_record, print_rows
from app.i18n import tr
from core.explanation import Explanation
from core.messages import UserError, msg
from core.progress import Progress
from core.storage.tables import write_table
from core.text import association, groups
from core.text.concordance import find
from core.text.corpus import Corpus
from core.text.frequencies import explain_frequency
from core.text.reading import Reading, Stream
from core.text.settings import WORDS_ONLY


def _declare(parser: Parser) -> None:
    flags.add_inputs(parser)
    flags.add_top(parser, 20)
    flags.add_output(parser, "FILE", tr("Write the whole table as .csv or .xlsx."), required=False)


def _declare_viewed(parser: Parser) -> None:
    _declare(parser)
    flags.add_explain(parser)
    flags.add_settings(parser, WORDS_ONLY)


def _read(arguments: Arguments, progress: Progress) -> tuple[Corpus, Reading, Stream]:
    corpus = flags.load_inputs(arguments, progress.part(0, 0.7))
    reading = Reading(corpus.token_settings, flags.given(WORDS_ONLY, arguments))
    return corpus, reading, reading.read(corpus, progress.part(0.7, 1))


def _report(
    arguments: Arguments,
    progress: Progress,
    count: int,
    row: Callable[[int], dict[str, Any]],
    explain: Callable[[int], Explanation | None],
) -> None:
    if arguments.output:
        header = [list(row(0))] if count else []
        body = (list(row(i).values()) for i in range(count))
        write_table(arguments.output, chain(header, body), progress)
        arguments.explain = False
        print_record(arguments, {"table": str(arguments.output), "rows": count})
    else:
        print_rows(arguments, list(map(row, range(min(count, arguments.top)))), explain)


def frequencies(arguments: Arguments, progress: Progress) -> None:
    stream = _read(arguments, progress)[2]
    words, counts = stream.vocabulary.usual, stream.vocabulary.counts
    _report(
        arguments,
        progress,
        len(words),
        lambda i: {"word": words[i], "count": counts[i]},
        lambda i: explain_frequency(stream, i),
    )


def declare_concordance(parser: Parser) -> None:
    _declare(parser)
    help = tr("A word or a phrase, in which * is any letters and ? is one.")
    parser.add_argument("--query", required=True, metavar="TEXT", help=help)
    parser.add_argument("--regex", action="store_true", help=tr("It is a regular expression."))
    parser.add_argument("--match-case", action="store_true", help=tr("Tell capitals apart."))
    parser.add_argument("--sort", choices=["left", "right"], help=tr("Sort by that context."))
    parser.set_defaults(explain=False)


def concordance(arguments: Arguments, progress: Progress) -> None:
    corpus = flags.load_inputs(arguments, progress.part(0, 0.8))
    hits = find(
        corpus, arguments.query, progress.part(0.8, 1), arguments.regex, arguments.match_case
    )
    hits = hits.sorted_by(arguments.sort, progress) if arguments.sort else hits
    _report(
        arguments,
        progress,
        len(hits),
        lambda i: {"document": corpus.title(hits.document(i)), **hits.line(i)._asdict()},
        lambda _: None,
    )


def declare_collocations(parser: Parser) -> None:
    _declare_viewed(parser)
    help = tr("The word whose collocates to list. Default: list adjacent pairs.")
    parser.add_argument("--word", default="", help=help)
    flags.add_settings(parser, association.CollocationSettings())


def collocations(arguments: Arguments, progress: Progress) -> None:
    settings = flags.given(association.CollocationSettings(), arguments)
    _, reading, stream = _read(arguments, progress)
    found = association.collocations(stream, reading.forms(arguments.word), settings, progress)
    _report(
        arguments,
        progress,
        len(found),
        lambda i: {
            "word": found.name(i),
            "count": found.observed[i],
            **{name.replace("-", "_"): scores[i] for name, scores in found.scores.items()},
        },
        lambda i: found.explain(i, settings.measure),
    )


def declare_keywords(parser: Parser) -> None:
    _declare_viewed(parser)
    help = tr("A value of the metadata, such as party=Whig; or a file's name.")
    parser.add_argument("--group", required=True, metavar="KEY=VALUE", help=help)
    help = tr("The group to compare with. Default: all other documents.")
    parser.add_argument("--against", metavar="KEY=VALUE", help=help)


def keywords(arguments: Arguments, progress: Progress) -> None:
    corpus, _, stream = _read(arguments, progress)

    def documents(given: str) -> Any:
        key, _, value = given.partition("=")
        named = key in corpus.sources.metadata
        mask = groups.having(corpus, key if named else groups.FILE, value if named else given)
        if not mask.any():
            keys = ", ".join(corpus.sources.metadata) or "–"
            raise UserError(
                msg("No document has {given}. The keys are: {keys}.", given=given, keys=keys)
            )
        return mask

    group = documents(arguments.group)
    found = association.keywords(
        stream, group, documents(arguments.against) if arguments.against else ~group
    )
    elsewhere, scores = found.elsewhere, found.scores["log-likelihood"]
    _report(
        arguments,
        progress,
        len(found),
        lambda i: {
            "word": found.name(i),
            "count": found.observed[i],
            "other_count": elsewhere[i],
            "log_likelihood": scores[i],
        },
        lambda i: found.explain(i, "log-likelihood"),
    )


COMMANDS = (
    Command("frequencies", msg("List the commonest words."), _declare_viewed, frequencies),
    Command("concordance", msg("Show a word in its contexts."), declare_concordance, concordance),
    Command(
        "collocations", msg("List words that go together."), declare_collocations, collocations
    ),
    Command("keywords", msg("List the words that mark a group out."), declare_keywords, keywords),
)

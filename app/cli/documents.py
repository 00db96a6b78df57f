"""The commands `tfidf` and `search`."""

from pathlib import Path

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import print_record, print_rows
from app.i18n import tr
from core.documents.search import search as rank
from core.documents.settings import DocumentSettings
from core.documents.weights import TermWeights, terms_path, weigh
from core.messages import msg
from core.progress import Progress
from core.text.load import read_plain


def _weights(arguments: Arguments, progress: Progress) -> TermWeights:
    settings = flags.given(DocumentSettings(), arguments)
    corpus = flags.load_inputs(arguments, progress.part(0, 0.6))
    return weigh(corpus, settings, progress.part(0.6, 1))


def declare_tfidf(parser: Parser) -> None:
    flags.add_inputs(parser)
    help = tr("The matrix, for SciPy. Its terms go beside it, in FILE.terms.txt.")
    flags.add_output(parser, "FILE.npz", help, outputs=lambda path: [path, terms_path(path)])
    flags.add_settings(parser, DocumentSettings())


def tfidf(arguments: Arguments, progress: Progress) -> None:
    weights = _weights(arguments, progress)
    weights.export(arguments.output)
    record = {
        "matrix": str(arguments.output),
        "terms_file": str(terms_path(arguments.output)),
        "documents": weights.corpus.document_count,
        "terms": len(weights.vocabulary),
    }
    print_record(arguments, record)


def declare_search(parser: Parser) -> None:
    flags.add_inputs(parser)
    help = tr("One query a line.")
    parser.add_argument("--queries", type=Path, required=True, metavar="FILE", help=help)
    flags.add_top(parser)
    flags.add_explain(parser)
    flags.add_settings(parser, DocumentSettings())


def search(arguments: Arguments, progress: Progress) -> None:
    queries = filter(str.strip, read_plain(arguments.queries).splitlines())
    weights = _weights(arguments, progress)
    found = [
        (number, place, results, hit)
        for number, results in enumerate((rank(weights, q, arguments.top) for q in queries), 1)
        for place, hit in enumerate(results.hits, 1)
    ]
    print_rows(
        arguments,
        [
            {"query": number, "document": hit.document + 1, "rank": place, "score": hit.score}
            for number, place, _, hit in found
        ],
        lambda i: found[i][2].explain(found[i][3]),
        "{query} Q0 {document} {rank} {score:.8f} wordbench".format_map,
    )


COMMANDS = (
    Command("tfidf", msg("Write the TF-IDF matrix of documents."), declare_tfidf, tfidf),
    Command(
        "search", msg("Rank documents for queries, as TREC run lines."), declare_search, search
    ),
)

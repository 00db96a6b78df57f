"""The commands `tfidf`, `terms`, `similar` and `search`."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import print_record, print_rows, warn
from app.i18n import tr
from core.documents import search as ranking
from core.documents.grid import grid_of, terms_path
from core.documents.keywords import keywords
from core.documents.query import read_queries
from core.documents.rankers import ranker_for
from core.documents.settings import DocumentSettings, SearchSettings
from core.documents.terms import dictionary_in
from core.documents.typed import lines_in
from core.documents.weights import TermWeights, weigh
from core.documents.working import explain_weight, remarks
from core.messages import UserError, msg
from core.progress import Progress
from core.settings import Settings
from core.storage.tables import write_table
from core.text.single_file import read_plain


def _add_settings(parser: Parser, settings: DocumentSettings) -> None:
    flags.add_settings(parser, settings)
    help = tr("The only terms, in the order of the matrix's columns.")
    parser.add_argument("--dictionary", dest="entries", type=Path, metavar="FILE", help=help)


def _settings[AnySettings: Settings](defaults: AnySettings, arguments: Arguments) -> AnySettings:
    settings = flags.given(defaults, arguments)
    if not (path := arguments.entries):
        return settings
    if not (dictionary := dictionary_in(read_plain(path))):
        raise UserError(msg("There are no words in {path}.", path=path))
    flags.check_outputs(arguments, path)
    return settings.updated({"dictionary": dictionary})


def _weights(arguments: Arguments, progress: Progress) -> TermWeights:
    settings = _settings(DocumentSettings(), arguments)
    corpus = flags.load_inputs(arguments, progress.part(0, 0.6))
    weights = weigh(corpus, settings, progress.part(0.6, 1))
    for remark in remarks(weights):
        warn(remark)
    return weights


def declare_tfidf(parser: Parser) -> None:
    flags.add_inputs(parser)
    help = tr("The matrix for SciPy, with its terms in FILE.terms.txt; or a .csv or .xlsx table.")
    flags.add_output(parser, "FILE.npz", help, outputs=lambda path: [path, terms_path(path)])
    flags.add_explain(parser)
    _add_settings(parser, DocumentSettings())


def tfidf(arguments: Arguments, progress: Progress) -> None:
    grid = grid_of(_weights(arguments, progress))
    grid.export(arguments.output, progress)
    record = {
        "matrix": str(arguments.output),
        "terms_file": str(terms_path(arguments.output)),
        "documents": grid.weights.corpus.document_count,
        "terms": len(grid.weights.terms),
        "sparsity": grid.sparsity,
    }
    print_record(arguments, record, grid.explain_sparsity)


def declare_terms(parser: Parser) -> None:
    flags.add_inputs(parser)
    flags.add_top(parser)
    flags.add_output(parser, "FILE", tr("Write the table as .csv or .xlsx."), required=False)
    help = tr("Do not list terms that most documents have.")
    parser.add_argument("--hide-common", action="store_true", help=help)
    flags.add_explain(parser)
    _add_settings(parser, DocumentSettings())


def terms(arguments: Arguments, progress: Progress) -> None:
    weights = _weights(arguments, progress)
    found = keywords(weights, arguments.top, arguments.hide_common, progress)
    keys = "document", "title", "rank", "term", "count", "df", "idf", "weight"

    def rows() -> Iterator[tuple]:
        for document, rank, column, *numbers in zip(*(a.tolist() for a in found), strict=True):
            title, term = weights.corpus.title(document), weights.terms.name(column)
            yield document + 1, title, rank, term, *numbers

    if arguments.output:
        write_table(arguments.output, chain([keys], rows()), progress)
        print_record(arguments, {"table": str(arguments.output), "rows": len(found.ranks)})
    else:
        print_rows(
            arguments,
            [dict(zip(keys, row, strict=True)) for row in rows()],
            lambda i: explain_weight(weights, found.documents[i], found.columns[i]),
        )


def declare_similar(parser: Parser) -> None:
    flags.add_inputs(parser)
    help = tr("The document's number, from 1.")
    parser.add_argument("--to", type=flags.positive, required=True, metavar="N", help=help)
    flags.add_top(parser)
    flags.add_explain(parser)
    _add_settings(parser, DocumentSettings())


def similar(arguments: Arguments, progress: Progress) -> None:
    weights = _weights(arguments, progress)
    if arguments.to > (count := weights.corpus.document_count):
        raise UserError(msg("The documents are numbered from 1 to {count:,}.", count=count))
    found = ranking.similar(weights, arguments.to - 1, arguments.top)
    rows = [
        {
            "document": document + 1,
            "title": weights.corpus.title(document),
            "similarity": score,
            "terms": [weights.terms.name(term) for term, _ in found.leading(document, 5)],
        }
        for document, score in found.hits
    ]
    print_rows(arguments, rows, lambda i: found.explain(found.hits[i]))


def declare_search(parser: Parser) -> None:
    flags.add_inputs(parser)
    help = tr("One query a line.")
    parser.add_argument("--queries", type=Path, required=True, metavar="FILE", help=help)
    flags.add_top(parser)
    flags.add_explain(parser)
    _add_settings(parser, SearchSettings())


def search(arguments: Arguments, progress: Progress) -> None:
    settings = _settings(SearchSettings(), arguments)
    if not (queries := lines_in(read_plain(arguments.queries))):
        raise UserError(msg("There are no queries in {path}.", path=arguments.queries))
    corpus = flags.load_inputs(arguments, progress.part(0, 0.4))
    ranker = ranker_for(corpus, settings, progress.part(0.4, 0.8))
    progress.update(0.8, msg("Searching"))
    ranked = progress.part(0.8, 1).map(
        lambda query: ranker.rank(query, arguments.top), read_queries(ranker.weights.terms, queries)
    )
    found = [
        (number, place, results, hit)
        for number, results in enumerate(ranked, 1)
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
    Command("tfidf", msg("Write the document-term matrix."), declare_tfidf, tfidf),
    Command("terms", msg("List each document's heaviest terms."), declare_terms, terms),
    Command("similar", msg("List the documents most like one."), declare_similar, similar),
    Command(
        "search", msg("Rank documents for queries, as TREC run lines."), declare_search, search
    ),
)

"""The commands that train word vectors, ask them questions, and judge them."""

import math
from itertools import chain
from pathlib import Path

import numpy as np

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import print_record, print_rows, warn
from app.i18n import shown, tr
from core import exchange
from core.embeddings.evaluation import evaluate
from core.embeddings.files.write import check_name, files_for
from core.embeddings.judgements import read_judgements
from core.embeddings.projection import pca
from core.embeddings.questions import Analogy, Company, explain_cosine
from core.embeddings.settings import EmbeddingSettings
from core.embeddings.sweep import VARIED, plan, sweep
from core.embeddings.train import train_on
from core.embeddings.tsne import tsne
from core.embeddings.vectors import EmbeddingModel, Neighbour
from core.messages import Message, UserError, msg
from core.ngram.arpa.names import is_arpa_name
from core.progress import Progress
from core.storage.tables import write_table

_SETTINGS = [entry.name for entry in EmbeddingSettings().entries() if entry.name != "threads"]


def _add_vectors(parser: Parser) -> None:
    help = tr("A file that `embed` wrote, or vectors from word2vec, GloVe or fastText.")
    parser.add_argument("vectors", type=Path, metavar="VECTORS", help=help)


def _add_target(parser: Parser) -> None:
    help = tr(
        "The file to write: word2vec if its name ends in .txt, .vec or .bin, GloVe for "
        ".glove.txt, the Embedding Projector for .tsv, and else a model file."
    )
    flags.add_output(parser, "VECTORS", help, outputs=files_for)


def _open(arguments: Arguments, progress: Progress) -> EmbeddingModel:
    flags.check_outputs(arguments, arguments.vectors)
    return exchange.load_embeddings(arguments.vectors, progress)


def _settings(arguments: Arguments) -> EmbeddingSettings:
    """--threads is no setting here: every command has it."""
    values = {name: value for name, value in vars(arguments).items() if name != "threads"}
    return flags.given(EmbeddingSettings(), Arguments(**values))


def _write(arguments: Arguments, model: EmbeddingModel, progress: Progress) -> None:
    for note in exchange.export_model(model, arguments.output, progress):
        warn(note)
    words, dim = model.vectors.matrix.shape
    print_record(arguments, {"vectors": str(arguments.output), "words": words, "dim": dim})


def _listed(found: list[Neighbour]) -> list[dict[str, object]]:
    return [{"word": one.word, "similarity": one.similarity} for one in found]


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value


def declare_embed(parser: Parser) -> None:
    flags.add_inputs(parser)
    _add_target(parser)
    flags.add_settings(parser, EmbeddingSettings(), only=_SETTINGS)


def embed(arguments: Arguments, progress: Progress) -> None:
    if is_arpa_name(arguments.output):
        raise UserError(msg("Only an n-gram model can be written as an ARPA file."))
    check_name(arguments.output)
    settings = _settings(arguments)
    with flags.spool_inputs(arguments, settings.view, progress.part(0, 0.15)) as text:
        model = train_on(text, settings, progress.part(0.15, 0.95))
    _write(arguments, model, progress.part(0.95, 1))


def declare_export(parser: Parser) -> None:
    _add_vectors(parser)
    _add_target(parser)
    help = tr("Write the second matrix: each word's vector as a context.")
    parser.add_argument("--contexts", action="store_true", help=help)


def export(arguments: Arguments, progress: Progress) -> None:
    model = _open(arguments, progress.part(0, 0.5))
    _write(arguments, model.of_contexts() if arguments.contexts else model, progress.part(0.5, 1))


def declare_neighbours(parser: Parser) -> None:
    _add_vectors(parser)
    parser.add_argument("word", metavar="WORD", help=tr("The word whose neighbours to list."))
    flags.add_top(parser)
    flags.add_explain(parser)


def neighbours(arguments: Arguments, progress: Progress) -> None:
    model = _open(arguments, progress)
    row = model.find(arguments.word)
    found = model.vectors.neighbours(row, arguments.top)
    print_rows(arguments, _listed(found), lambda i: explain_cosine(model.vectors, row, found[i].id))


def _declare_words(parser: Parser, count: int | str, help: str) -> None:
    _add_vectors(parser)
    parser.add_argument("words", nargs=count, metavar="WORD", help=help)
    flags.add_explain(parser)


def declare_similarity(parser: Parser) -> None:
    _declare_words(parser, 2, tr("The two words."))


def similarity(arguments: Arguments, progress: Progress) -> None:
    model = _open(arguments, progress)
    first, second = map(model.find, arguments.words)
    explanation = explain_cosine(model.vectors, first, second)
    print_record(arguments, {"similarity": explanation.result}, lambda: explanation)


def declare_analogy(parser: Parser) -> None:
    _declare_words(parser, 3, tr("The first is to the second as the third is to the answer."))
    flags.add_top(parser)


def analogy(arguments: Arguments, progress: Progress) -> None:
    model = _open(arguments, progress)
    a, b, c = map(model.find, arguments.words)
    question = Analogy(model.vectors, (a, b, c))
    found = question.answers(arguments.top)
    print_rows(arguments, _listed(found), lambda i: question.explain(found[i]))


def declare_odd(parser: Parser) -> None:
    _declare_words(parser, "+", tr("Three or more words."))


def odd_one_out(arguments: Arguments, progress: Progress) -> None:
    model = _open(arguments, progress)
    company = Company(model.vectors, list(map(model.find, arguments.words)))
    if len(company.rows) < 3:
        raise UserError(msg("The odd one out needs three or more different words."))
    order, fits = np.argsort(company.fits, kind="stable").tolist(), company.fits.tolist()
    rows = [{"word": model.vectors.name(company.rows[i]), "similarity": fits[i]} for i in order]
    print_rows(arguments, rows, lambda i: company.explain(order[i]))


def declare_map(parser: Parser) -> None:
    _add_vectors(parser)
    flags.add_top(parser, 2000)
    parser.add_argument("--tsne", action="store_true", help=tr("Use t-SNE in place of PCA."))
    flags.add_output(parser, "FILE", tr("Write the table as .csv or .xlsx."), required=False)
    parser.set_defaults(explain=False)


def word_map(arguments: Arguments, progress: Progress) -> None:
    vectors = _open(arguments, progress.part(0, 0.2)).vectors
    rows = np.arange(min(arguments.top, len(vectors)))
    layout = tsne(vectors, rows, progress.part(0.2, 1)) if arguments.tsne else pca(vectors, rows)
    if len(layout.rows) < len(rows):
        warn(msg("t-SNE maps the {count:,} commonest words only.", count=len(layout.rows)))
    header, body = ("word", "x", "y"), layout.table(vectors)
    if arguments.output:
        write_table(arguments.output, chain([header], body), progress)
        print_record(arguments, {"table": str(arguments.output), "rows": len(layout.rows)})
    else:
        print_rows(arguments, [dict(zip(header, row, strict=True)) for row in body], lambda _: None)


_JUDGEMENTS = msg("Word pairs with scores, or analogies of four words, one a line.")


def declare_evaluate(parser: Parser) -> None:
    _add_vectors(parser)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=shown(_JUDGEMENTS))
    flags.add_explain(parser)


def evaluate_files(arguments: Arguments, progress: Progress) -> None:
    files = [read_judgements(path, progress) for path in arguments.files]
    model = _open(arguments, progress.part(0, 0.3))
    scores = [evaluate(model, judgements, progress.part(0.3, 1)) for judgements in files]
    rows = [
        {
            "file": score.judgements.name,
            "measure": "spearman" if score.judgements.pairs else "accuracy",
            "score": _known(score.value),
            "covered": len(score.covered),
            "total": score.total,
        }
        for score in scores
    ]
    print_rows(arguments, rows, lambda i: scores[i].explain() if _known(scores[i].value) else None)


def declare_sweep(parser: Parser) -> None:
    flags.add_inputs(parser)
    help = tr("What to change. For corpus, each INPUT is one.")
    parser.add_argument("--vary", choices=list(VARIED), required=True, help=help)
    parser.add_argument(
        "--judge", type=Path, required=True, metavar="FILE", help=shown(_JUDGEMENTS)
    )
    flags.add_settings(parser, EmbeddingSettings(), only=_SETTINGS)
    parser.set_defaults(explain=False)


def run_sweep(arguments: Arguments, progress: Progress) -> None:
    settings, files = _settings(arguments), [read_judgements(arguments.judge, progress)]
    each = [[one] for one in arguments.inputs] if arguments.vary == "corpus" else [arguments.inputs]
    corpora = [
        flags.load_inputs(Arguments(**vars(arguments) | {"inputs": inputs}), progress.part(0, 0.05))
        for inputs in each
    ]
    rows: list[dict[str, Message | str | float | None]] = []
    for done in sweep(plan(arguments.vary, settings, corpora), files, progress.part(0.05, 1)):
        if done.problem:
            warn(msg("Skipped {path}: {reason}", path=done.name, reason=done.problem))
            continue
        marks = {"score": _known(done.marks[0].value), "coverage": done.marks[0].coverage}
        rows.append({"run": shown(done.name), "seconds": done.seconds, **marks})
    print_rows(arguments, rows, lambda _: None)


COMMANDS = (
    Command("embed", msg("Train word vectors."), declare_embed, embed),
    Command("neighbours", msg("List the words nearest to a word."), declare_neighbours, neighbours),
    Command("similarity", msg("Give the cosine of two words."), declare_similarity, similarity),
    Command("analogy", msg("Solve an analogy with word vectors."), declare_analogy, analogy),
    Command("odd-one-out", msg("List words, the worst fit first."), declare_odd, odd_one_out),
    Command("map", msg("Give words' places on a flat map."), declare_map, word_map),
    Command("evaluate", msg("Score word vectors on a test."), declare_evaluate, evaluate_files),
    Command("sweep", msg("Set vectors' quality against training time."), declare_sweep, run_sweep),
    Command("export", msg("Write word vectors in another format."), declare_export, export),
)

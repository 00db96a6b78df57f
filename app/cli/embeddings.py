"""The commands `embed` and `neighbours`."""

from pathlib import Path

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import print_record, print_rows
from app.i18n import tr
from core import registry
from core.embeddings.settings import EmbeddingSettings
from core.messages import msg
from core.progress import Progress


def declare_embed(parser: Parser) -> None:
    flags.add_inputs(parser)
    help = tr("The file to write: in the word2vec format if its name ends in .txt or .bin.")
    flags.add_output(parser, "VECTORS", help)
    flags.add_settings(parser, EmbeddingSettings())


def embed(arguments: Arguments, progress: Progress) -> None:
    settings = flags.given(EmbeddingSettings(), arguments)
    corpus = flags.load_inputs(arguments, progress.part(0, 0.1))
    model = registry.train(corpus, settings, progress.part(0.1, 0.95))
    registry.export_model(model, arguments.output, progress.part(0.95, 1))
    words, dim = model.vectors.matrix.shape
    print_record(arguments, {"vectors": str(arguments.output), "words": words, "dim": dim})


def declare_neighbours(parser: Parser) -> None:
    help = tr("A file that `embed` wrote, or one in the word2vec format.")
    parser.add_argument("vectors", type=Path, metavar="VECTORS", help=help)
    parser.add_argument("word", metavar="WORD", help=tr("The word whose neighbours to list."))
    flags.add_top(parser)
    flags.add_explain(parser)


def neighbours(arguments: Arguments, progress: Progress) -> None:
    model = registry.load_embeddings(arguments.vectors, progress)
    vectors = model.vectors
    row = vectors.find(arguments.word, model.reading)
    found = vectors.neighbours(row, arguments.top)
    rows = [{"word": neighbour.word, "similarity": neighbour.similarity} for neighbour in found]
    print_rows(arguments, rows, lambda i: vectors.explain(row, found[i]))


COMMANDS = (
    Command("embed", msg("Train word vectors."), declare_embed, embed),
    Command("neighbours", msg("List the words nearest to a word."), declare_neighbours, neighbours),
)

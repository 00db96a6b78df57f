"""The command `neural`."""

import math
import time

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import print_record, warn
from app.i18n import tr
from core import registry
from core.messages import msg
from core.neural.settings import NeuralSettings
from core.progress import Progress
from core.text.load import load_corpus
from core.text.settings import SplitSettings
from core.text.split import HeldOut, split


def declare_neural(parser: Parser) -> None:
    flags.add_inputs(parser)
    flags.add_output(parser, "MODEL", tr("The model file to write."))
    help = tr("Text on which to choose the best weights. Default: a part of INPUT is held out.")
    parser.add_argument("--valid", metavar="FILE", help=help)
    flags.add_settings(parser, NeuralSettings())


def neural(arguments: Arguments, progress: Progress) -> None:
    started = time.monotonic()
    settings = flags.given(NeuralSettings(), arguments)
    corpus = flags.load_inputs(arguments, progress.part(0, 0))
    if arguments.valid:
        validation = load_corpus([arguments.valid], corpus.settings, progress.part(0, 0))
    else:
        corpus, validation, _ = split(corpus, HeldOut(SplitSettings(test=0)), progress)
        warn(msg("Tokens held out for validation: {count:,}.", count=validation.token_count))
    model = registry.train(corpus, settings, progress, validation=validation, started=started)
    registry.save_model(model, arguments.output)
    record = {"model": str(arguments.output), "epochs": model.curve.training[-1].epoch}
    if model.curve.validation:
        record["validation_perplexity"] = math.exp(model.curve.best.loss)
    print_record(arguments, record)


COMMANDS = (Command("neural", msg("Train a neural language model."), declare_neural, neural),)

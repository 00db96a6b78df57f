"""The commands `neural` and `mix`."""

from pathlib import Path

from app.cli import flags, training
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import print_record, warn
from app.i18n import shown, tr
from core import exchange, registry
from core.hybrid.mixture import mix as mix_models
from core.lm.settings import MixtureSettings
from core.messages import msg
from core.neural.settings import NeuralSettings
from core.progress import Progress
from core.text.settings import CorpusSettings, SplitSettings
from core.text.split import HeldOut, split


def declare_neural(parser: Parser) -> None:
    flags.add_inputs(parser)
    training.add_output(parser)
    help = tr("Text on which to choose the best weights. Default: a part of INPUT is held out.")
    parser.add_argument("--valid", metavar="FILE", help=help)
    start = parser.add_mutually_exclusive_group()
    help = tr("Word vectors to start the network's table from.")
    start.add_argument("--vectors", type=Path, metavar="FILE", help=help)
    training.add_resume(start)
    flags.add_settings(parser, NeuralSettings())


def neural(arguments: Arguments, progress: Progress) -> None:
    (settings, extras), reading = training.begin(arguments, NeuralSettings()), CorpusSettings()
    if arguments.resume:
        reading = CorpusSettings(tokens=extras["previous"].reading.tokens)
    elif arguments.vectors:
        flags.check_outputs(arguments, arguments.vectors)
        extras["vectors"] = exchange.load_embeddings(arguments.vectors, progress.part(0, 0)).vectors
    corpus = flags.load_inputs(arguments, progress.part(0, 0), reading)
    if not (validation := flags.load_other(arguments.valid, corpus.settings, arguments, progress)):
        corpus, validation, _ = split(corpus, HeldOut(SplitSettings(test=0)), progress.part(0, 0))
        if training.leads():
            warn(msg("Tokens held out for validation: {count:,}.", count=validation.token_count))
    training.train(arguments, corpus, settings, progress, validation=validation, **extras)


def declare_mix(parser: Parser) -> None:
    help = tr("Language models with the same unit and tokenisation.")
    parser.add_argument("models", nargs="+", type=Path, metavar="MODEL", help=help)
    flags.add_output(parser, "MIXTURE", tr("The model file to write. It holds the models whole."))
    help = tr("Text on which to tune the weights. No model may have been trained on it.")
    parser.add_argument("--valid", required=True, metavar="FILE", help=help)
    flags.add_settings(parser, MixtureSettings(), only=["cache"])
    flags.add_encoding(parser)


def mix(arguments: Arguments, progress: Progress) -> None:
    flags.check_outputs(arguments, *arguments.models, arguments.valid)
    opened, validation = flags.open_with_text(arguments.valid, arguments, progress)
    models = list(zip((path.name for path in arguments.models), opened, strict=True))
    model = mix_models(
        models, flags.given(MixtureSettings(), arguments).cache, validation, progress
    )
    registry.save_model(model, arguments.output)
    record = {
        "model": str(arguments.output),
        "members": list(map(shown, model.names)),
        "weights": list(model.weights),
        "validation_perplexity": model.tuned.perplexity,
    }
    print_record(arguments, record)


COMMANDS = (
    Command("neural", msg("Train a neural language model."), declare_neural, neural),
    Command("mix", msg("Mix language models and a cache, with tuned weights."), declare_mix, mix),
)

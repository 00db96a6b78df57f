"""The commands `neural` and `mix`."""

import contextlib
import math
import os
import signal
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import print_record, warn
from app.i18n import shown, tr
from core import registry
from core.hybrid.mixture import mix as mix_models
from core.lm.settings import MixtureSettings
from core.messages import UserError, msg
from core.neural.settings import NeuralSettings
from core.neural.training.checkpoint import Checkpoint
from core.progress import Progress
from core.storage.atomic import check_writable
from core.text.load import load_corpus
from core.text.settings import CorpusSettings, SplitSettings
from core.text.split import HeldOut, split


def checkpoint_path(model: Path) -> Path:
    return model.with_name(f"{model.name}.checkpoint")


def declare_neural(parser: Parser) -> None:
    flags.add_inputs(parser)
    help = tr("The model file to write.")
    flags.add_output(parser, "MODEL", help, outputs=lambda path: [path, checkpoint_path(path)])
    help = tr("Text on which to choose the best weights. Default: a part of INPUT is held out.")
    parser.add_argument("--valid", metavar="FILE", help=help)
    start = parser.add_mutually_exclusive_group()
    help = tr("Word vectors to start the network's table from.")
    start.add_argument("--vectors", type=Path, metavar="FILE", help=help)
    help = tr(
        "Go on from this model, on the same INPUT: finish its run if Ctrl+C stopped it, "
        "or else train it for --minutes or --epochs more."
    )
    start.add_argument("--resume", type=Path, metavar="MODEL", help=help)
    flags.add_settings(parser, NeuralSettings())


def neural(arguments: Arguments, progress: Progress) -> None:
    started, leads = time.monotonic(), os.environ.get("RANK", "0") == "0"  # torchrun sets it
    settings, extras = flags.given(NeuralSettings(), arguments), dict[str, Any]()
    reading = CorpusSettings()
    if arguments.resume:
        settings, extras = _resumed(arguments, settings)
        reading = CorpusSettings(tokens=extras["previous"].reading.tokens)
    elif arguments.vectors:
        flags.keep_apart([arguments.output], [arguments.vectors])
        extras["vectors"] = registry.load_embeddings(arguments.vectors, progress.part(0, 0)).vectors
    corpus = flags.load_inputs(arguments, progress.part(0, 0), reading)
    if arguments.valid:
        validation = load_corpus([arguments.valid], corpus.settings, progress.part(0, 0))
    else:
        corpus, validation, _ = split(corpus, HeldOut(SplitSettings(test=0)), progress.part(0, 0))
        if leads:
            warn(msg("Tokens held out for validation: {count:,}.", count=validation.token_count))
    kept: list[Checkpoint] = []
    extras |= {"validation": validation, "started": started, "keep": kept.append}
    with _stopping(progress):
        model = registry.train(corpus, settings, progress, **extras)
        if leads:
            _write(arguments, model, kept[0] if kept else None)


def _resumed(arguments: Arguments, wanted: NeuralSettings) -> tuple[NeuralSettings, dict[str, Any]]:
    previous: Any = registry.load_model(arguments.resume, mapped=False)
    if not isinstance(previous.record.settings, NeuralSettings):
        raise UserError(msg("{path} is not a neural model.", path=arguments.resume))
    path = checkpoint_path(arguments.resume)
    checkpoint = Checkpoint.load(path, mapped=False) if path.exists() else None
    settings = previous.next_settings(wanted, checkpoint is not None)
    for ours, theirs in zip(settings.entries(), wanted.entries(), strict=True):
        if ours.name in arguments and ours.value != theirs.value:
            warn(msg("“{name}” stays as it is in the model.", name=ours.option.label))
    return settings, {"previous": previous, "checkpoint": checkpoint}


@contextlib.contextmanager
def _stopping(progress: Progress) -> Iterator[None]:
    """Ctrl+C, or a request to terminate, stops training and keeps it. A second Ctrl+C cancels."""

    def stop(number: int, _: object) -> None:
        if progress.stopped and number == signal.SIGINT and "RANK" not in os.environ:
            raise KeyboardInterrupt
        progress.stop()

    allowed = threading.current_thread() is threading.main_thread()
    before = {one: signal.signal(one, stop) for one in (signal.SIGINT, signal.SIGTERM) if allowed}
    try:
        yield
    finally:
        for one, handler in before.items():
            signal.signal(one, handler)


def _write(arguments: Arguments, model: Any, checkpoint: Checkpoint | None) -> None:
    output, curve = arguments.output, model.curve
    registry.save_model(model, output)
    record = {"model": str(output), "epochs": curve.epochs, "weights": model.weight_count}
    if checkpoint:
        checkpoint.save(checkpoint_path(output))
        record["checkpoint"] = str(checkpoint_path(output))
        warn(msg("Stopped. To go on, repeat the command with --resume {path}.", path=output))
    else:
        checkpoint_path(output).unlink(missing_ok=True)
    if curve.failure:
        raise UserError(msg("{failure} They are in {path}.", failure=curve.failure, path=output))
    if curve.validation:
        record["validation_perplexity"] = math.exp(curve.best.loss)
    print_record(arguments, record)


def declare_mix(parser: Parser) -> None:
    help = tr("Language models with the same unit and tokenisation.")
    parser.add_argument("models", nargs="+", type=Path, metavar="MODEL", help=help)
    flags.add_output(parser, "MIXTURE", tr("The model file to write. It holds the models whole."))
    help = tr("Text on which to tune the weights. No model may have been trained on it.")
    parser.add_argument("--valid", required=True, metavar="FILE", help=help)
    flags.add_settings(parser, MixtureSettings(), only=["cache"])


def mix(arguments: Arguments, progress: Progress) -> None:
    check_writable(arguments.output)
    flags.keep_apart([arguments.output], [*arguments.models, arguments.valid])
    models: list[tuple[str, Any]] = []
    for path in arguments.models:
        tokens = (models[0][1].reading if models else CorpusSettings()).tokens
        models.append((path.name, registry.load_language_model(path, progress.part(0, 0), tokens)))
    settings = CorpusSettings(tokens=models[0][1].reading.tokens)
    validation = load_corpus([arguments.valid], settings, progress.part(0, 0))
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

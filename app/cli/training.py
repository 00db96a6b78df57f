"""What the commands that train a network share: stopping, resuming and writing."""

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
from app.cli.flags import Arguments, Parser
from app.cli.output import print_record, warn
from app.i18n import tr
from core import registry
from core.messages import UserError, msg
from core.neural.training.checkpoint import Checkpoint
from core.neural.training.settings import TrainingSettings
from core.progress import Progress


def checkpoint_path(model: Path) -> Path:
    return model.with_name(f"{model.name}.checkpoint")


def leads() -> bool:
    """Of torchrun's processes, one speaks and writes."""
    return os.environ.get("RANK", "0") == "0"


def add_output(parser: Parser) -> None:
    help = tr("The model file to write.")
    flags.add_output(parser, "MODEL", help, outputs=lambda path: [path, checkpoint_path(path)])


def add_resume(group: Any) -> None:
    help = tr(
        "Go on from this model, on the same text: finish its run if Ctrl+C stopped it, "
        "or else train it for --minutes or --epochs more."
    )
    group.add_argument("--resume", type=Path, metavar="MODEL", help=help)


def begin(arguments: Arguments, defaults: TrainingSettings) -> tuple[Any, dict[str, Any]]:
    """The settings, and the trainer's further arguments. The time given runs from now."""
    started, wanted = time.monotonic(), flags.given(defaults, arguments)
    if not arguments.resume:
        return wanted, {"started": started}
    previous: Any = registry.load_model(arguments.resume, mapped=False)
    if not isinstance(previous.record.settings, type(defaults)):
        kind = registry.kind_of(previous.record.settings).label
        raise UserError(msg("{path} holds another kind: {kind}.", path=arguments.resume, kind=kind))
    path = checkpoint_path(arguments.resume)
    checkpoint = Checkpoint.load(path, mapped=False) if path.exists() else None
    settings = previous.record.settings.continued(wanted, checkpoint is not None)
    for ours, theirs in zip(settings.entries(), wanted.entries(), strict=True):
        if ours.name in arguments and ours.value != theirs.value:
            warn(msg("“{name}” stays as it is in the model.", name=ours.option.label))
    return settings, {"started": started, "previous": previous, "checkpoint": checkpoint}


def train(
    arguments: Arguments, text: Any, settings: TrainingSettings, progress: Progress, **extras: Any
) -> Any:
    kept: list[Checkpoint] = []
    with _stopping(progress):
        model = registry.train(text, settings, progress, keep=kept.append, **extras)
        if leads():
            _write(arguments, model, kept[0] if kept else None)
    return model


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

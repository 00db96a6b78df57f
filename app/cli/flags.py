"""Flags that several commands share, and flags made from settings."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from app.cli.output import warn
from app.i18n import shown, tr
from core.messages import Message, UserError, msg
from core.progress import Progress
from core.settings import Settings
from core.storage.atomic import check_writable
from core.text.corpus import Corpus
from core.text.load import load_corpus
from core.text.settings import CorpusSettings

AnySettings = TypeVar("AnySettings", bound=Settings)
Arguments = argparse.Namespace
Parser = argparse.ArgumentParser


class Command(NamedTuple):
    name: str
    help: Message
    declare: Callable[[Parser], None]
    run: Callable[[Arguments, Progress], None]


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(tr("“{text}” is not a whole number above 0", text=text))
    return int(text)


def add_settings(parser: Parser, settings: Settings, show_defaults: bool = True) -> None:
    """One flag for each entry. A flag that is not given leaves no value in the arguments."""
    for entry in settings.entries():
        default = tr("automatic") if entry.value is None else entry.value
        if entry.type is bool:
            default = tr("on") if entry.value else tr("off")
        help = shown(entry.option.help)
        if show_defaults:
            help = tr("{help} Default: {default}.", help=help, default=default)
        kind: dict = {"type": entry.type, "metavar": "N" if entry.type is int else "X"}
        if entry.type is bool:
            kind = {"action": argparse.BooleanOptionalAction}
        elif entry.option.choices:
            kind = {"choices": list(entry.option.choices), "type": str.lower}
        flag = "--" + entry.name.replace("_", "-")
        parser.add_argument(flag, default=argparse.SUPPRESS, help=help.replace("%", "%%"), **kind)


def given(settings: AnySettings, arguments: Arguments) -> AnySettings:
    return settings.updated(vars(arguments))


def add_inputs(parser: Parser, show_defaults: bool = True) -> None:
    help = tr("A file, a folder, sample:english or sample:chinese.")
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=help)
    add_settings(parser, CorpusSettings(), show_defaults)


def load_inputs(
    arguments: Arguments, progress: Progress, settings: CorpusSettings | None = None
) -> Corpus:
    corpus = load_corpus(arguments.inputs, given(settings or CorpusSettings(), arguments), progress)
    for path, reason in corpus.skipped:
        warn(msg("Skipped {path}: {reason}", path=path, reason=reason))
    return corpus


def add_output(parser: Parser, metavar: str, help: str) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar=metavar, help=help)


def check_output(arguments: Arguments, *paths: Path) -> None:
    """Refuse, before any work, a result that cannot be written or would replace an input."""
    inputs = [Path(name) for name in (*arguments.inputs, getattr(arguments, "valid", None)) if name]
    for path in paths:
        check_writable(path)
        if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
            raise UserError(msg("{path} is also an input. Give another name.", path=path))


def add_top(parser: Parser, default: int = 10) -> None:
    help = tr("How many to list. Default: {default}.", default=default)
    parser.add_argument("--top", type=positive, default=default, metavar="N", help=help)


def add_explain(parser: Parser) -> None:
    parser.add_argument(
        "--explain", action="store_true", help=tr("Show how the numbers come about.")
    )

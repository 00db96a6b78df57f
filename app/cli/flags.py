"""Flags that several commands share, and flags made from settings."""

import argparse
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from app.cli.output import warn
from app.i18n import shown, tr
from core.exchange import load_language_model
from core.messages import Message, UserError, msg
from core.progress import Progress
from core.settings import Settings
from core.text.corpus import Corpus
from core.text.load import ReadOptions, load_corpus
from core.text.parts import load_parts
from core.text.settings import CorpusSettings, View
from core.text.single_file import read_plain, words_in
from core.text.sources import Origin
from core.text.spool import Spool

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


def add_settings(
    parser: Parser, settings: Settings, show_defaults: bool = True, only: Collection[str] = ()
) -> None:
    """One flag for each entry. A flag that is not given leaves no value in the arguments."""
    for entry in settings.entries():
        if only and entry.name not in only:
            continue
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


def given[AnySettings: Settings](settings: AnySettings, arguments: Arguments) -> AnySettings:
    """A flag that belongs to one choice, as --k does to add-k, makes that choice."""
    values = vars(arguments)
    needs = (entry.option.when for entry in settings.entries() if entry.name in values)
    settings = settings.updated({when[0]: when[1] for when in needs if len(when) == 2} | values)
    for entry in settings.entries():
        if entry.name in values and not settings.applies(entry):
            warn(msg("“{name}” has no effect with these settings.", name=entry.option.label))
    return settings


def share(text: str) -> float:
    if not 0 < float(text) <= 1:
        raise argparse.ArgumentTypeError(tr("a share is above 0, and at most 1"))
    return float(text)


def add_encoding(parser: Parser) -> None:
    help = tr("The encoding of text files, such as gb18030. Default: it is detected.")
    parser.add_argument("--encoding", metavar="NAME", help=help)


def add_inputs(parser: Parser, show_defaults: bool = True) -> None:
    help = tr("A file, a folder, an archive, sample:english or sample:chinese.")
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=help)
    add_settings(parser, CorpusSettings(), show_defaults)
    add_encoding(parser)
    help = tr("The column of a table that holds the text. Default: the one that looks like it.")
    parser.add_argument("--text-column", metavar="NAME", help=help)
    help = tr("Chinese words to keep whole, one a line.")
    parser.add_argument("--user-words", dest="word_list", type=Path, metavar="FILE", help=help)
    help = tr("Read a random share of the text, such as 0.1.")
    parser.add_argument("--share", type=share, default=1.0, metavar="X", help=help)


def load_inputs(
    arguments: Arguments, progress: Progress, settings: CorpusSettings | None = None
) -> Corpus:
    settings, options = _prepare(arguments, settings or CorpusSettings())
    corpus = load_corpus(arguments.inputs, settings, progress, options=options)
    _review(arguments, corpus.origins)
    return corpus


def load_other(
    name: str | None, like: CorpusSettings, arguments: Arguments, progress: Progress
) -> Corpus | None:
    """The text that a flag such as --valid names, if it was given."""
    return _load_named(name, like, arguments, progress) if name else None


def open_with_text(text: str, arguments: Arguments, progress: Progress) -> tuple[list[Any], Corpus]:
    """Several language models, and a text that is cut as the first one's was."""
    models: list[Any] = []
    for path in arguments.models:
        tokens = (models[0].reading if models else CorpusSettings()).tokens
        models.append(load_language_model(path, progress.part(0, 0), tokens))
    like = CorpusSettings(tokens=models[0].reading.tokens)
    return models, _load_named(text, like, arguments, progress)


def _load_named(
    name: str, like: CorpusSettings, arguments: Arguments, progress: Progress
) -> Corpus:
    options = ReadOptions(getattr(arguments, "encoding", None))
    return load_corpus([name], like, progress.part(0, 0), options=options)


@contextmanager
def spool_inputs(arguments: Arguments, view: View, progress: Progress) -> Iterator[Spool]:
    """As `load_inputs`, without holding the text in memory."""
    parts = load_parts(arguments.inputs, *_prepare(arguments, CorpusSettings()), progress)
    with Spool(parts, view, progress.part(1, 1)) as text:
        _review(arguments, text.origins)
        yield text


def _prepare(arguments: Arguments, settings: CorpusSettings) -> tuple[CorpusSettings, ReadOptions]:
    settings = given(settings, arguments)
    if arguments.word_list:
        settings = settings.updated({"user_words": words_in(read_plain(arguments.word_list))})
    return settings, ReadOptions(arguments.encoding, arguments.text_column, arguments.share)


def _review(arguments: Arguments, origins: Collection[Origin]) -> None:
    """Refuses an output that would replace an input, and tells of what was skipped."""
    read = {origin.path for origin in origins if not origin.problem}
    others = [*read, *arguments.inputs, arguments.word_list, getattr(arguments, "valid", None)]
    check_outputs(arguments, *others)
    for origin in origins:
        if origin.problem:
            warn(msg("Skipped {path}: {reason}", path=origin.place, reason=origin.problem))
        elif len(origin.columns) > 1 and not arguments.text_column:
            warn(
                msg(
                    "{path}: the text is taken from the column “{name}”.",
                    path=origin.name,
                    name=origin.column,
                )
            )


def outputs_of(arguments: Arguments) -> list[Path]:
    return arguments.outputs(arguments.output) if getattr(arguments, "output", None) else []


def check_outputs(arguments: Arguments, *inputs: str | Path | None) -> None:
    """Refuse one that would replace an input."""
    for path in filter(Path.exists, outputs_of(arguments)):
        ours = path.stat()  # once, and without pathlib: there may be thousands of inputs
        found = filter(os.path.exists, filter(None, inputs))
        if any(os.path.samestat(ours, theirs) for theirs in map(os.stat, found)):
            raise UserError(msg("{path} is also an input. Give another name.", path=path))


def add_output(
    parser: Parser,
    metavar: str,
    help: str,
    required: bool = True,
    outputs: Callable[[Path], list[Path]] = lambda path: [path],
) -> None:
    """`outputs` gives all the files that the name stands for."""
    parser.add_argument("-o", "--output", type=Path, required=required, metavar=metavar, help=help)
    parser.set_defaults(outputs=outputs)


def add_top(parser: Parser, default: int = 10) -> None:
    help = tr("How many to list. Default: {default}.", default=default)
    parser.add_argument("--top", type=positive, default=default, metavar="N", help=help)


def add_explain(parser: Parser) -> None:
    parser.add_argument(
        "--explain", action="store_true", help=tr("Show how the numbers come about.")
    )

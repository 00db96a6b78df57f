"""Reading inputs a megabyte at a time, for work that need not hold them all."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from core.messages import UserError, msg
from core.progress import Progress
from core.text import limits
from core.text.corpus import Corpus
from core.text.files import NOT_TEXT, Unreadable, detect, not_valid
from core.text.formats.read import is_plain
from core.text.inputs import Files, Item, problem_of
from core.text.load import ReadOptions, find_items, name_for, read_item
from core.text.settings import CorpusSettings
from core.text.sources import Batch, Origin
from core.text.tokenizer import build_corpus

_PART = 1_000_000
_CUTS = ("\n\n", "\n", "。", " ")  # where a run may end, the best first


def load_parts(
    inputs: Sequence[str], settings: CorpusSettings, options: ReadOptions, progress: Progress
) -> Iterator[Corpus]:
    """Small corpora that together have the sentences of `load_corpus`, but not its documents."""
    name, quiet = name_for(inputs), progress.muted()
    with Files(progress) as files:
        items = find_items(files, inputs)
        total = max(sum(item.size for item in items) * options.share, 1)
        if total > limits.MAX_BYTES:
            raise limits.too_large(0.8 * options.share * limits.MAX_BYTES / total)
        held: list[Batch] = []
        done = waiting = 0
        for batch in chain.from_iterable(_batches(files, one, options, quiet) for one in items):
            held.append(batch)
            waiting += sum(map(len, batch.texts))
            if 2 * waiting >= _PART:
                part = build_corpus(name, held, settings, quiet)
                held, done, waiting = [], done + len(part.text), 0
                if done > limits.MAX_BYTES:
                    raise limits.too_large(options.share / 2)
                progress.update(done / total, msg("Reading files"))
                yield part
        yield build_corpus(name, held, settings, quiet)


def _batches(files: Files, item: Item, options: ReadOptions, progress: Progress) -> Iterator[Batch]:
    origin = item.origin
    if item.size > 4 * _PART and origin.path and options.share == 1:
        try:
            with files.open(origin) as file:
                plain = is_plain(origin.name, file.read(8))
            if plain:
                yield from _runs(files, origin, options.encoding)
                return
        except files.errors as error:  # part of it may have been handed over, so it is not skipped
            reason = problem_of(error)
            raise UserError(msg("{path}: {reason}", path=origin.place, reason=reason)) from None
    if batch := read_item(files, origin, options, progress, limits.MAX_BYTES):
        yield batch


def _runs(files: Files, origin: Origin, named: str | None) -> Iterator[Batch]:
    """A long plain file, in runs that end at a blank line where there is one."""
    encoding = named or detect(_telling_run(files, origin))
    if encoding is None:
        raise Unreadable(NOT_TEXT)
    origin, rest = replace(origin, encoding=encoding), ""
    with files.open(origin) as raw:
        try:
            file = io.TextIOWrapper(raw, encoding, "replace" if named else "strict")
            while text := file.read(_PART):
                ends = (text.rfind(cut, _PART // 2) + len(cut) for cut in _CUTS)
                end = next((end for end in ends if end > _PART // 2), _PART)
                end = end if len(text) == _PART else len(text)
                yield Batch(origin, [origin.name], [rest + text[:end]])
                rest = text[end:]
        except (UnicodeError, LookupError) as error:
            raise not_valid(encoding, error) from None
    yield Batch(origin, [origin.name], [rest])


def _telling_run(files: Files, origin: Origin) -> bytes:
    """The first that is not plain ASCII, which says nothing of the encoding; or else the first."""
    with files.open(origin) as file:
        first = file.read(_PART) + file.readline(_PART)
        later = iter(lambda: file.read(_PART) + file.readline(_PART), b"")
        return next((run for run in chain([first], later) if not run.isascii()), first)

"""From what the user names (files, folders, archives, samples) to a corpus."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.messages import UserError, msg
from core.progress import Progress
from core.text import limits
from core.text.corpus import Corpus
from core.text.formats.read import read_format
from core.text.inputs import Files, Item, printable, problem_of, unpacked_size
from core.text.samples import SAMPLES
from core.text.settings import CorpusSettings
from core.text.sources import Batch, Origin
from core.text.tokenizer import build_corpus


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None  # None: detect it
    text_column: str | None = None  # None: choose it
    share: float = 1.0  # below 1: read a random part


AUTOMATIC = ReadOptions()


def load_corpus(
    inputs: Sequence[str],
    settings: CorpusSettings,
    progress: Progress,
    name: str = "",
    options: ReadOptions = AUTOMATIC,
) -> Corpus:
    """Read all that can be read. The rest is listed, with reasons, in `Corpus.skipped`."""
    batches = read_inputs(inputs, options, progress.part(0, 0.4))
    return require_text(
        build_corpus(name or name_for(inputs), batches, settings, progress.part(0.4, 1))
    )


def name_for(inputs: Sequence[str]) -> str:
    names = ", ".join(
        str(SAMPLES[given].name) if given in SAMPLES else Path(given).resolve().name
        for given in inputs[:3]
    )
    return printable(names) + (", …" if len(inputs) > 3 else "")


def require_text(corpus: Corpus) -> Corpus:
    if corpus.token_count:
        return corpus
    raise no_text(corpus.name, corpus.origins)


def no_text(name: str, origins: Sequence[Origin]) -> UserError:
    if skipped := next((origin for origin in origins if origin.problem), None):
        place, reason = skipped.place, skipped.problem
        return UserError(msg("No text was loaded. {path}: {reason}", path=place, reason=reason))
    return UserError(msg("There is no text in {name}.", name=name))


def read_inputs(
    inputs: Sequence[str], options: ReadOptions, progress: Progress, held: int = 0
) -> Iterator[Batch]:
    """The texts of each file, for a corpus that already holds `held` bytes."""
    progress.update(0, msg("Finding files"))
    with Files(progress) as files:
        yield from _read_items(files, find_items(files, inputs), options, progress, held)


def find_items(files: Files, inputs: Sequence[str]) -> list[Item]:
    return [
        item
        for given in inputs
        for item in (
            [Item(Origin(given), SAMPLES[given].size)] if given in SAMPLES else files.find(given)
        )
    ]


def read_again(origins: Iterable[Origin], options: ReadOptions, progress: Progress) -> list[Batch]:
    with Files(progress) as files:
        fresh = (Origin(one.name, one.path, one.member, one.label) for one in origins)
        return list(_read_items(files, list(map(files.sized, fresh)), options, progress, 0))


def _read_items(
    files: Files, items: list[Item], options: ReadOptions, progress: Progress, held: int
) -> Iterator[Batch]:
    total = sum(item.size for item in items)
    limits.admit(total, options.share, held, progress)
    done = 0
    for item in items:
        progress.update(done / max(total, 1), msg("Reading files"))
        done += item.size
        if batch := read_item(files, item.origin, options, progress, limits.MAX_BYTES - held):
            held += sum(map(len, batch.texts))
            yield batch


def read_item(
    files: Files, origin: Origin, options: ReadOptions, progress: Progress, room: int
) -> Batch | None:
    if origin.problem:
        return Batch(origin)
    if not origin.path:
        return SAMPLES[origin.name].read()
    try:
        data = files.read(origin, room, options.share)
        if data is None:
            return None
        if unpacked_size(origin, data) > room:
            raise limits.too_large(options.share / 2)
        batch = read_format(origin, data, options.encoding, options.text_column, progress)
    except files.errors as error:
        return Batch(replace(origin, problem=problem_of(error)))
    if origin.label:
        return replace(
            batch, metadata={"folder": [origin.label] * len(batch.texts), **batch.metadata}
        )
    return batch

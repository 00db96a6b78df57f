"""From what the user names (files, folders, samples) to a corpus."""

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

from core.messages import UserError, msg
from core.progress import Progress
from core.text.corpus import Corpus, Skipped, Source
from core.text.files import Unreadable, files_in, read_text
from core.text.samples import SAMPLES
from core.text.settings import CorpusSettings
from core.text.tokenizer import build_corpus


def load_corpus(
    inputs: Sequence[str], settings: CorpusSettings, progress: Progress, name: str = ""
) -> Corpus:
    """Read all that can be read. The rest is listed, with reasons, in `Corpus.skipped`."""
    items = [item for given in inputs for item in _expand(given)]
    skipped: list[Skipped] = []
    name = name or ", ".join(Path(given).resolve().name for given in inputs[:3])
    name += ", …" if len(inputs) > 3 else ""
    texts = _read(items, skipped, progress.part(0, 0.4))
    corpus = build_corpus(name, texts, settings, progress.part(0.4, 1))
    if corpus.token_count:
        return dataclasses.replace(corpus, skipped=tuple(skipped))
    if skipped:
        path, reason = skipped[0]
        raise UserError(msg("No text was loaded. {path}: {reason}", path=path, reason=reason))
    raise UserError(msg("There is no text in {name}.", name=name))


def _expand(given: str) -> list[tuple[str, Path | None]]:
    """Names, each with its file; a sample has none."""
    if given in SAMPLES:
        return [(given, None)]
    path = Path(given)
    if path.is_dir():
        return [(file.relative_to(path).as_posix(), file) for file in files_in(path)]
    if not path.exists():
        raise UserError(msg("There is no file or folder called {path}.", path=given))
    return [(path.name, path)]


def _read(
    items: list[tuple[str, Path | None]], skipped: list[Skipped], progress: Progress
) -> Iterator[tuple[Source, str]]:
    for done, (name, path) in enumerate(items):
        progress.update(done / len(items), msg("Reading files"))
        if path is None:
            for source in SAMPLES[name].read():
                progress.check()
                yield source
            continue
        try:
            text, encoding = read_text(path)
        except Unreadable as error:
            skipped.append(Skipped(str(path), error.reason))
        except OSError as error:
            reason = msg("It cannot be opened: {reason}.", reason=error.strerror)
            skipped.append(Skipped(str(path), reason))
        else:
            if text and not text.isspace():
                yield Source(name, encoding=encoding), text
            else:
                skipped.append(Skipped(str(path), msg("It is empty.")))

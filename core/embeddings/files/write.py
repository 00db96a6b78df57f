"""Writing word vectors for other programs, in the format that the file's name asks for."""

import re
from collections.abc import Iterator
from pathlib import Path

from core.embeddings.vectors import WordVectors
from core.messages import Message, UserError, msg, plural
from core.progress import Progress
from core.storage.atomic import replacing

FORMATS = {
    ".txt": msg("word2vec text"),
    ".bin": msg("word2vec binary"),
    ".glove.txt": msg("GloVe text"),
    ".vec": msg("fastText text"),
    ".tsv": msg("Embedding Projector"),
}
_NUMBERS_PER_UPDATE = 50_000
_GAP = re.compile(r"[ \t\r\n\v\f]")


def format_of(path: Path) -> str | None:
    """A key of `FORMATS`."""
    return max(filter(path.name.lower().endswith, FORMATS), key=len, default=None)


def check_name(path: Path) -> None:
    if path.suffix.lower() in (".gz", ".zip"):
        raise UserError(msg("Vectors are not written compressed. End the name in .bin or .txt."))


def files_for(path: Path) -> list[Path]:
    """The Embedding Projector takes the words from a second file."""
    return [path, path.with_suffix(".metadata.tsv")] if format_of(path) == ".tsv" else [path]


def write_vectors(vectors: WordVectors, path: Path, progress: Progress) -> list[Message]:
    """Text has the nine digits that keep a float exact. Returns notes on the file."""
    kind, (count, dim) = format_of(path), vectors.matrix.shape
    if kind == ".tsv":
        return _write_projector(vectors, path, progress)
    words, template = _unbroken(vectors.vocabulary.words), b" ".join([b"%.9g"] * dim)
    with replacing(path) as scratch, scratch.open("wb") as file:
        if kind != ".glove.txt":
            file.write(b"%d %d\n" % (count, dim))
        for row in _rows(vectors, progress):
            vector = vectors.matrix[row].astype("<f4")
            numbers = vector.tobytes() if kind == ".bin" else template % tuple(vector.tolist())
            file.write(b"%b %b\n" % (words[row].encode(), numbers))
    changed = sum(map(str.__ne__, words, vectors.vocabulary.words, strict=True))
    note = plural(
        "The format allows no spaces, so {count:,} word has _ in their place.",
        "The format allows no spaces, so {count:,} words have _ in their place.",
        changed,
    )
    return [note] * bool(changed)


def _write_projector(vectors: WordVectors, path: Path, progress: Progress) -> list[Message]:
    vocabulary, labels = vectors.vocabulary, files_for(path)[1]
    template = b"\t".join([b"%.9g"] * vectors.matrix.shape[1]) + b"\n"
    with (
        replacing(labels) as second, second.open("wb") as metadata,
        replacing(path) as first, first.open("wb") as file,
    ):  # fmt: skip
        metadata.write(b"word\tcount\n")
        for row in _rows(vectors, progress):
            file.write(template % tuple(vectors.matrix[row].tolist()))
            word = _GAP.sub(" ", vocabulary.usual[row])
            metadata.write(b"%b\t%d\n" % (word.encode(), vocabulary.counts[row]))
    return [msg("The words are in {name}.", name=labels.name)]


def _rows(vectors: WordVectors, progress: Progress) -> Iterator[int]:
    step = _NUMBERS_PER_UPDATE // vectors.matrix.shape[1]
    for first in range(0, len(vectors), step):
        progress.update(first / len(vectors), msg("Writing vectors"))
        yield from range(first, min(first + step, len(vectors)))


def _unbroken(words: list[str]) -> list[str]:
    """With _ for each space, and further ones at the end if that would be another word."""
    if not _GAP.search("".join(words)):
        return words
    taken, result = set(words), []
    for word in words:
        if _GAP.search(word):
            word = _GAP.sub("_", word)
            while word in taken:
                word += "_"
            taken.add(word)
        result.append(word)
    return result

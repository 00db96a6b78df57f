"""The word2vec file formats: a line with the counts, then each word with its text or bytes."""

from pathlib import Path

import numpy as np

from core.embeddings.vectors import WordVectors
from core.messages import UserError, msg
from core.progress import Progress
from core.storage.atomic import replacing
from core.text.vocabulary import Vocabulary

SUFFIXES = (".txt", ".bin", ".vec")
_ROWS_PER_UPDATE = 1000


def write_word2vec(vectors: WordVectors, path: Path, progress: Progress) -> None:
    """Binary if the name ends in .bin, else text with the nine digits that keep a float exact."""
    rows, dim = vectors.matrix.shape
    binary, template = path.suffix.lower() == ".bin", b" ".join([b"%.9g"] * dim)
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(b"%d %d\n" % (rows, dim))
        for i, (word, row) in enumerate(zip(vectors.vocabulary.words, vectors.matrix, strict=True)):
            if i % _ROWS_PER_UPDATE == 0:
                progress.update(i / rows, msg("Writing vectors"))
            numbers = row.astype("<f4").tobytes() if binary else template % tuple(row.tolist())
            file.write(word.encode() + b" " + numbers + b"\n")


def read_word2vec(path: Path) -> WordVectors:
    header, _, body = path.read_bytes().removeprefix(b"\xef\xbb\xbf").partition(b"\n")
    try:
        rows, dim = map(int, header.split())
        if not 0 < rows * dim <= len(body):
            raise ValueError("the counts do not fit the file")
        parse = _parse_binary if path.suffix.lower() == ".bin" else _parse_text
        names, matrix = parse(body, rows, dim)
        if matrix.shape != (rows, dim) or not np.isfinite(matrix).all():
            raise ValueError("the rows do not fit the counts")
    except ValueError:
        reason = msg("{path} is not in the word2vec format, or it is incomplete.", path=path)
        raise UserError(reason) from None
    words = [name.decode(errors="replace") for name in names]
    return WordVectors(Vocabulary(words, np.zeros(rows, np.int64), words), matrix)


def _parse_text(body: bytes, rows: int, dim: int) -> tuple[list[bytes], np.ndarray]:
    lines = [line.partition(b" ") for line in body.splitlines() if line.strip()]
    matrix = np.loadtxt([numbers for _, _, numbers in lines], np.float32, ndmin=2)
    return [name for name, _, _ in lines], matrix


def _parse_binary(body: bytes, rows: int, dim: int) -> tuple[list[bytes], np.ndarray]:
    names, matrix, at = [], np.empty((rows, dim), np.float32), 0
    for row in matrix:
        space = body.index(b" ", at)
        names.append(body[at:space].lstrip(b"\n"))
        row[:] = np.frombuffer(body, "<f4", dim, space + 1)
        at = space + 1 + row.nbytes
    return names, matrix

"""Reading word2vec's text and binary files, GloVe's text and fastText's .vec, by their content."""

import codecs
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import IO, Any

import numpy as np

from core.embeddings.files.rows import LONGEST_WORD, Rows, binary_rows, is_sound, text_rows
from core.embeddings.settings import MOST_DIMENSIONS
from core.embeddings.vectors import WordVectors
from core.memory import gigabytes
from core.messages import Message, msg
from core.progress import Progress
from core.text.files import EMPTY, Unreadable, decode, detect
from core.text.inputs import Files
from core.text.single_file import naming
from core.text.vocabulary import Vocabulary

_RUN, _LONGEST_LINE = 2_000_000, 200_000
_BYTES_PER_WORD = 200
_DECIMAL = re.compile(r"-?\d+\.\d+(?:e[-+]?\d+)?|-?\de-\d+")
_FASTTEXT = (793712314).to_bytes(4, "little")
_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,9})[ \t]*\r?(?:\n|$)")
_NUMERAL = re.compile(rb"[-+]?(?:[\d.,]+(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_FOREIGN = msg(
    "It is not in the format of word2vec, GloVe or fastText's .vec. If it is a whole model of "
    "fastText or gensim, have that program export its vectors as text."
)


def read_vectors(path: Path, progress: Progress) -> WordVectors:
    """It may be in a .gz, or alone in a .zip. Of a word that is listed twice, the first counts."""
    with naming(path), Files(progress) as files:
        origins = [item.origin for item in files.find(str(path))]
        if len(origins) != 1 or path.is_dir():
            raise Unreadable(
                msg("It holds {count} files. Unpack it, and choose one.", count=len(origins))
            )
        file: Any = files.enter_context(files.open(origins[0]))
        if file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            file = codecs.EncodedFile(file, "utf-8", "utf-16", "replace")
        names, matrix = _read(file, path.stat().st_size, progress)
        words = decode(names, _encoding(names)).text.split("\n")[:-1]
        if len(words) != len(matrix):
            raise Unreadable(_FOREIGN)
        if all(map(_DECIMAL.fullmatch, words[:20])):
            reason = msg("Its lines begin with numbers, as an Embedding Projector file's do.")
            raise Unreadable(reason)
    vocabulary = Vocabulary.uncounted(words)
    if len(vocabulary.index) < len(words):
        firsts = sorted({words[row]: row for row in reversed(range(len(words)))}.values())
        words, matrix = [words[row] for row in firsts], matrix[firsts]
        vocabulary = Vocabulary(words, vocabulary.counts[firsts], words)
    return WordVectors(vocabulary, matrix)


def _encoding(names: bytes) -> str:
    """word2vec cuts a long word short, even inside a character. That must not spoil the rest."""
    others = [name for name in names.split(b"\n") if not name.isascii()]
    sound = sum("\ufffd" not in name.decode(errors="replace") for name in others)
    return "utf-8" if 2 * sound >= len(others) else detect(names) or "utf-8"


def _read(file: IO[bytes], size: int, progress: Progress) -> tuple[bytes, np.ndarray]:
    head = (file.read(_RUN) + file.readline(_LONGEST_LINE)).removeprefix(codecs.BOM_UTF8)
    if head.startswith(_FASTTEXT):
        raise Unreadable(msg("It is a whole fastText model. Open the .vec file that came with it."))
    if not head.strip():
        raise Unreadable(EMPTY)
    if b"\r" in head.strip().partition(b"\n")[0].strip():
        raise Unreadable(msg("Its lines end in CR alone. Save it with Unix or Windows line ends."))
    header = _HEADER.match(head)
    body = head[header.end() :] if header else head
    fields = body.lstrip(b"\r\n\t ")[:_LONGEST_LINE].partition(b"\n")[0].split()
    numerals = len(list(takewhile(_NUMERAL.fullmatch, reversed(fields[1:]))))
    count, dim = map(int, header.groups()) if header else (0, numerals)
    if not header and dim < 2:
        raise Unreadable(_FOREIGN)
    if not 2 <= dim <= MOST_DIMENSIONS:
        reason = msg("Its vectors have {dim:,} dimensions, and 2 to {most:,} are supported.",
                     dim=dim, most=MOST_DIMENSIONS)  # fmt: skip
        raise Unreadable(reason)
    if header and numerals < 2:
        runs = _binary_runs(file, body, dim)
    else:
        runs = _text_runs(file, body, dim, head[: len(head) - len(body)].count(b"\n") + 1, progress)
    expected = count or size // max(len(b" ".join(fields)), 1)
    names, numbers, claimed = bytearray(), bytearray(), 0
    for rows in runs:
        names += rows.words.data
        numbers += rows.matrix.ravel().data
        found = len(numbers) // (4 * dim)
        progress.update(found / max(expected, 1), msg("Reading vectors"))
        if found > claimed:  # a header that overstates is not believed beyond the file's size
            claimed = max(min(expected, 2 * size // dim), 2 * found * (found > expected), found)
            _claim(claimed * (4 * dim + _BYTES_PER_WORD) - len(numbers), progress)
    matrix = np.frombuffer(numbers, np.float32).reshape(-1, dim)
    if header and (len(matrix) != count or not count):
        raise Unreadable(_miscounted(count, len(matrix)))
    return bytes(names), matrix


def _claim(size: int, progress: Progress) -> None:
    if (free := progress.memory.claim(size)) is not None:
        reason = msg("It needs about {needed} GB of memory, and {free} GB is free.",
                     needed=gigabytes(size), free=gigabytes(free))  # fmt: skip
        raise Unreadable(reason)


def _miscounted(count: int, found: int) -> Message:
    if found < count:
        return msg(
            "Its first line promises {count:,} words, but it is cut short after {found:,}.",
            count=count,
            found=found,
        )
    if not found:
        return EMPTY
    return msg(
        "Its first line promises {count:,} words, but it has {found:,}.", count=count, found=found
    )


def _text_runs(
    file: IO[bytes], first: bytes, dim: int, line: int, progress: Progress
) -> Iterator[Rows]:
    def runs() -> Iterator[bytes]:
        data = first
        while data:
            yield data if data.endswith(b"\n") else data + b"\n"
            data = file.read(_RUN) + file.readline(_LONGEST_LINE)

    def parse(data: bytes) -> tuple[bytes, Rows, int]:
        rows = text_rows(data, dim)
        taken = np.frombuffer(data, np.uint8)[: rows.end]
        return data, rows, int(np.count_nonzero(taken == ord("\n")))

    for data, rows, lines in progress.pipe(parse, runs()):
        line += lines
        if rows.end < len(data):
            text = data[rows.end : rows.end + 40].partition(b"\n")[0].decode(errors="replace")
            raise Unreadable(
                msg(
                    "Line {line:,}, “{text}”: a word and {dim:,} finite numbers, such as -0.25, "
                    "should stand here.",
                    line=line,
                    text=" ".join(text.split()),
                    dim=dim,
                )
            )
        yield rows


def _binary_runs(file: IO[bytes], data: bytes, dim: int) -> Iterator[Rows]:
    while True:
        rows = binary_rows(data, dim)
        rest = data[rows.end :]
        if len(rest) > 4 * dim + LONGEST_WORD or not is_sound(rows.matrix):
            raise Unreadable(msg("It begins as a binary word2vec file, but its rows are damaged."))
        yield rows
        if not (more := file.read(_RUN)):
            return
        data = rest + more

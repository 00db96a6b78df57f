"""The words of a text in a temporary file, for a trainer that reads them a passage at a time."""

import hashlib
import itertools
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterable
from typing import Self

import numpy as np

from core.kernel import kernel
from core.messages import msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.growing import Growing
from core.text.load import no_text
from core.text.reading import Reading
from core.text.settings import View
from core.text.sources import Origin
from core.text.vocabulary import Vocabulary, pack, size_at, unpack

BREAK = -1
_IN_MEMORY = 4_000_000  # bytes; a shorter text never reaches the disk
_TOKENS_AT_ONCE = 1_000_000


class Spool:
    """It holds each token's type, complemented where a sentence begins. Close it after use."""

    def __init__(self, parts: Iterable[Corpus], view: View, progress: Progress) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._lock = threading.Lock()
        self.origins: dict[Origin, None] = {}
        self.token_count = 0
        try:
            types, counts, openings = self._write(parts, progress)
            progress.update(0, msg("Building the vocabulary"))
            reading = Reading(self.token_settings, view)
            vocabulary, pieces = reading.vocabulary_of(types, counts, openings, progress)
        except BaseException:
            self._file.close()
            raise
        self.counts = vocabulary.counts  # of every word, commonest first
        self._words, self._usual = pack(vocabulary.words), pack(vocabulary.usual)
        self._ids = np.append(pieces.single_ids, np.int32(-1))
        self._gap = np.int32(-len(self._ids)).tobytes()  # a sentence begins, with no word

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def vocabulary(self, min_count: int) -> Vocabulary:
        """Only the words that are kept become strings again."""
        size = size_at(self.counts, min_count)
        words, usual = (
            data[: np.flatnonzero(data == ord("\n"))[size - 1] + 1]
            for data in (self._words, self._usual)
        )
        first = unpack(words)
        second = first if np.array_equal(words, usual) else unpack(usual)
        return Vocabulary(first, self.counts[:size].copy(), second)

    def read(self, firsts: Iterable[int], length: int, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The ids below `size` in some runs of tokens, and a rising number for their sentences."""
        data = bytearray()
        for first in firsts:
            data += self._gap + self._bytes(first, length)
        return _words_of(np.frombuffer(data, np.int32), self._ids, size)

    def read_all(self, size: int, progress: Progress) -> np.ndarray:
        """All ids below `size`, with `BREAK` before and after each sentence."""
        ids = Growing(np.int32)
        for first in range(0, self.token_count, _TOKENS_AT_ONCE):
            progress.check()
            types = np.frombuffer(bytearray(self._bytes(first, _TOKENS_AT_ONCE)), np.int32)
            words, sentences = _words_of(types, self._ids, size)
            breaks = np.searchsorted(sentences, np.arange(np.count_nonzero(types < 0)), "right")
            ids.add(np.insert(words, breaks, BREAK), (first + len(types)) / self.token_count)
        ids.add(np.array([BREAK]), 1)
        return ids.values

    def _bytes(self, first: int, length: int) -> bytes:
        with self._lock:
            self._file.seek(4 * first)
            return self._file.read(4 * length)

    def _write(
        self, parts: Iterable[Corpus], progress: Progress
    ) -> tuple[list[str], np.ndarray, np.ndarray]:
        index: dict[str, int] = defaultdict(itertools.count().__next__)
        tallies, digest = np.zeros((2, 0), np.int64), hashlib.sha256()
        for part in parts:
            self.name, self.token_settings = part.name, part.token_settings
            self.origins |= dict.fromkeys(part.origins)
            self.token_count += part.token_count
            digest.update(part.hashes(part.sentence_offsets).tobytes())
            ids = np.array([index[word] for word in part.types], np.int32)
            if len(index) > tallies.shape[1]:
                tallies = np.pad(tallies, ((0, 0), (0, len(index) * 5 // 4 - tallies.shape[1])))
            tallies[:, ids] += part.type_counts, part.opening_counts
            for first in range(0, part.token_count, _TOKENS_AT_ONCE):
                progress.check()
                run = ids[part.ids[first : first + _TOKENS_AT_ONCE]]
                span = np.searchsorted(part.sentence_offsets, [first, first + len(run)])
                run[part.sentence_offsets[slice(*span)] - first] ^= -1
                self._file.write(run.data)
        if not self.token_count:
            raise no_text(self.name, list(self.origins))
        self.fingerprint = digest.hexdigest()[:16]
        return list(index), tallies[0, : len(index)], tallies[1, : len(index)]


@kernel
def _words_of(types: np.ndarray, ids: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    words, sentences = np.empty(len(types), np.int32), np.empty(len(types), np.int32)
    found = sentence = 0
    for value in types:
        sentence += value < 0
        word = ids[value ^ (value >> 31)]
        words[found], sentences[found] = word, sentence
        found += 0 <= word < size
    return words[:found], sentences[:found]

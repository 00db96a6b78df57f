"""The ids of a model with a closed vocabulary: its words, the unknown word and the boundary."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.kernel import kernel
from core.lm.protocol import END, UNKNOWN
from core.lm.unknown import spelling_log_probability
from core.text.reading import WORD_END, Character, Reading, Stream
from core.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Symbols:
    """One boundary id both ends a sentence and, as context, starts the next.

    So a start is never predicted, and no text can be mistaken for a marker.
    """

    reading: Reading
    vocabulary: Vocabulary

    def __len__(self) -> int:
        return len(self.vocabulary) + 2

    @property
    def unknown(self) -> int:
        return len(self.vocabulary)

    @property
    def boundary(self) -> int:
        return len(self.vocabulary) + 1

    def encode(self, word: str) -> tuple[list[int], float]:
        """A token's ids, and the log-probability of spelling those that are unknown."""
        if word in (END, UNKNOWN):
            return [self.boundary if word == END else self.unknown], 0.0
        index, ids, cost = self.vocabulary.index, [], 0.0
        for symbol in self.reading.symbols(word):
            if symbol in index:
                ids.append(index[symbol])
            else:
                ids.append(self.unknown)
                cost += spelling_log_probability(symbol)
        return ids, cost

    def ids_of(self, vocabulary: Vocabulary) -> np.ndarray:
        """Our id for each word of another vocabulary."""
        words, unknown = vocabulary.words, self.unknown
        if words[:unknown] == self.vocabulary.words:  # ours was cut from it
            return np.minimum(np.arange(len(words), dtype=np.int32), unknown)
        index = self.vocabulary.index
        return np.array([index.get(word, unknown) for word in words], np.int32)

    def encode_stream(self, stream: Stream, ids: np.ndarray | None = None) -> np.ndarray:
        """With a boundary before, between and after the sentences. `ids` is from `ids_of`."""
        ids = self.ids_of(stream.vocabulary) if ids is None else ids
        return _with_boundaries(stream.ids, ids, stream.sentence_offsets, self.boundary)

    def name(self, symbol: int, as_context: bool = False) -> str:
        """A symbol as textbooks print it."""
        if symbol == self.boundary:
            return "<s>" if as_context else "</s>"
        if symbol == self.unknown:
            return "<unk>"
        return self.vocabulary.usual[symbol].replace(WORD_END, "␣")

    def context_name(self, ids: Sequence[int]) -> str:
        """Symbols in a row. Only in the first place is a boundary the start of a sentence."""
        names = [self.name(symbol, as_context=not at) for at, symbol in enumerate(ids)]
        return ("" if self.reading.unit == "character" else " ").join(names)

    @functools.cached_property
    def pieces(self) -> list[str]:
        """Each symbol as the protocol speaks of it."""
        usual = self.vocabulary.usual
        return [*(usual if self.reading.unit == "word" else map(Character, usual)), UNKNOWN, END]


@kernel
def _with_boundaries(
    ids: np.ndarray, table: np.ndarray, offsets: np.ndarray, boundary: int
) -> np.ndarray:
    result = np.full(len(ids) + len(offsets), boundary, np.int32)
    for sentence in range(len(offsets) - 1):
        for at in range(offsets[sentence], offsets[sentence + 1]):
            result[at + sentence + 1] = table[ids[at]]
    return result

"""The ids of a model with a closed vocabulary: its words, the unknown word and the boundary."""

import bisect
import functools
from dataclasses import dataclass

import numpy as np

from core.lm.protocol import END
from core.lm.unknown import spelling_log_probability
from core.text.reading import WORD_END, Reading, Stream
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
        if word == END:
            return [self.boundary], 0.0
        index, ids, cost = self.vocabulary.index, [], 0.0
        for symbol in self.reading.symbols(word):
            if symbol in index:
                ids.append(index[symbol])
            else:
                ids.append(self.unknown)
                cost += spelling_log_probability(symbol)
        return ids, cost

    def encode_stream(self, stream: Stream) -> np.ndarray:
        """Ids with a boundary before, between and after the sentences."""
        index, unknown = self.vocabulary.index, self.unknown
        ours = np.array([index.get(word, unknown) for word in stream.vocabulary.words], np.int32)
        return np.insert(ours[stream.ids], stream.sentence_offsets, self.boundary)

    def name(self, symbol: int, as_context: bool = False) -> str:
        """A symbol as textbooks print it."""
        if symbol == self.boundary:
            return "<s>" if as_context else "</s>"
        if symbol == self.unknown:
            return "<unk>"
        return self.vocabulary.usual[symbol].replace(WORD_END, "␣")

    def starting_with(self, prefix: str) -> np.ndarray:
        """The ids of the words that begin with a prefix."""
        if not prefix:
            return np.arange(len(self.vocabulary))
        order, word = self._alphabetical, self.vocabulary.words.__getitem__
        first = bisect.bisect_left(order, prefix, key=word)
        end = bisect.bisect_left(order, prefix + "\U0010ffff", key=word)
        return np.sort(np.array(order[first:end], np.int64))

    @functools.cached_property
    def _alphabetical(self) -> list[int]:
        return sorted(range(len(self.vocabulary)), key=self.vocabulary.words.__getitem__)

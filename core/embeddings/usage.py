"""A model's words in a corpus: the contexts that they share, and their sentences."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.embeddings.vectors import EmbeddingModel
from core.explanation import Table
from core.kernel import kernel
from core.messages import msg
from core.text.corpus import Corpus
from core.text.ranking import best

_SHARED = 8
_TOKENS_AROUND = 14  # of a sentence, beyond the window


class Sighting(NamedTuple):
    """A word in a sentence. Words without a vector take no place in its window."""

    text: tuple[str, str, str]  # before it, the word as written, and after it
    before: list[int]
    row: int
    after: list[int]
    number: int  # from 0
    total: int


@dataclass(frozen=True, eq=False)
class Usage:
    model: EmbeddingModel
    corpus: Corpus

    @functools.cached_property
    def _rows(self) -> np.ndarray:
        """Of each of the corpus's types; -1 if it has no vector."""
        index, form = self.model.vectors.vocabulary.index, self.model.reading.form
        rows = (
            index.get(viewed, index.get(text, -1)) if (viewed := form(text)) else -1
            for text in self.corpus.types
        )
        return np.fromiter(rows, np.int32, len(self.corpus.types))

    @functools.cached_property
    def _shares(self) -> np.ndarray:
        counts = np.bincount(self._rows + 1, self.corpus.type_counts, len(self.model.vectors) + 1)
        return np.maximum(counts[1:], 1) / max(counts[1:].sum(), 1)

    def contexts(self, row: int) -> np.ndarray:
        """How often each word stands in this one's window."""
        corpus, counts = self.corpus, np.zeros(len(self.model.vectors), np.int64)
        reach = self.model.record.settings.reach
        _count_near(corpus.ids, self._rows, corpus.sentence_offsets, row, reach, counts)
        return counts

    def shared(self, first: int, second: int) -> tuple[Table, ...]:
        """The contexts that both words favour most, beyond chance; nothing if they have none."""
        both = np.array([self.contexts(first), self.contexts(second)])
        expected = np.maximum(both.sum(axis=1, keepdims=True), 1) * self._shares
        scores = (np.sqrt(both) * np.log(np.maximum(both, 1) / expected)).min(axis=0)
        scores[both.min(axis=0) == 0] = scores[[first, second]] = -np.inf
        found = [row for row in best(scores, _SHARED).tolist() if scores[row] > -np.inf]
        name = self.model.vectors.name
        caption = msg(
            "Contexts that they share in {corpus}: how often each stands within {reach} words",
            corpus=self.corpus.name,
            reach=self.model.record.settings.reach,
        )
        rows = tuple((name(row), *both[:, row].tolist()) for row in found)
        return (Table(caption, (msg("Context"), name(first), name(second)), rows),) * bool(rows)

    def sighting(self, row: int, number: int) -> Sighting | None:
        """A word's occurrence by its number, which wraps round."""
        corpus, reach = self.corpus, self.model.record.settings.reach
        places = np.flatnonzero((self._rows == row)[corpus.ids])
        if not len(places):
            return None
        at = int(places[number % len(places)])
        sentence = np.searchsorted(corpus.sentence_offsets, at, "right")
        first, end = corpus.sentence_offsets[sentence - 1 : sentence + 1].tolist()
        before, after = self._rows[corpus.ids[first:at]], self._rows[corpus.ids[at + 1 : end]]
        around = reach + _TOKENS_AROUND
        start = max(first, at - around)
        text, tokens = corpus.passage(start, min(end, at + around + 1))
        word = tokens[at - start]
        left = "… " * (start > first) + text[: word.start]
        right = text[word.end :] + " …" * (at + around + 1 < end)
        return Sighting(
            (left, word.text, right),
            before[before >= 0][-reach:].tolist(),
            row,
            after[after >= 0][:reach].tolist(),
            number % len(places),
            len(places),
        )


@kernel
def _count_near(
    ids: np.ndarray, rows: np.ndarray, offsets: np.ndarray, row: int, reach: int, counts: np.ndarray
) -> None:
    for sentence in range(len(offsets) - 1):
        first, end = offsets[sentence], offsets[sentence + 1]
        for at in range(first, end):
            if rows[ids[at]] != row:
                continue
            for side in (-1, 1):
                other, left = at + side, reach
                while left and first <= other < end:
                    if rows[ids[other]] >= 0:
                        counts[rows[ids[other]]] += 1
                        left -= 1
                    other += side

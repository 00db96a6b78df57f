"""Counting how often words stand within a window of each other, in one sentence."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.embeddings.simd import prefetch
from core.kernel import kernel
from core.messages import msg
from core.progress import Progress
from core.text.corpus import count_ids
from core.text.ranges import batches, offsets_of
from core.text.spool import BREAK

CORNER_WORDS = 1000  # the commonest, whose part of the matrix a model keeps
_TOKENS_PER_READ = 1_000_000
_PAIRS_PER_BATCH = 4_000_000


class Rows(NamedTuple):
    """Some rows of the matrix, in compressed sparse form. Columns are in no order."""

    first: int
    offsets: np.ndarray
    columns: np.ndarray
    counts: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        """The row of each cell."""
        numbers = np.arange(self.first, self.first + len(self.offsets) - 1, dtype=np.int32)
        return np.repeat(numbers, np.diff(self.offsets))

    def copy_into(self, corner: np.ndarray) -> None:
        if self.first < len(corner):
            rows = self.rows
            inside = np.maximum(rows, self.columns) < len(corner)
            cells = rows[inside], self.columns[inside]
            corner[cells] = corner[cells[::-1]] = self.counts[inside]


def empty_corner(words: int) -> np.ndarray:
    return np.zeros((min(words, CORNER_WORDS),) * 2, np.float32)


def count_rows(
    ids: np.ndarray, words: int, weights: np.ndarray, half: bool, progress: Progress
) -> Iterator[Rows]:
    """Of ids as `Spool.read_all` gives them. A pair at distance d adds `weights[d - 1]`.

    The `half` has no column beyond its row.
    """
    progress.update(0, msg("Counting pairs"))
    offsets = offsets_of(count_ids(ids, words + 1)[:words])  # breaks are counted last
    places, filled = np.empty(offsets[-1], np.uint32), offsets[:-1].copy()
    for first in range(0, len(ids), _TOKENS_PER_READ):
        progress.check()
        _place(ids, first, min(first + _TOKENS_PER_READ, len(ids)), filled, places)

    def count(span: tuple[int, int]) -> Rows:
        return Rows(span[0], *_count(ids, places, offsets, *span, weights, half))

    spans = batches(offsets, _PAIRS_PER_BATCH // (2 * len(weights)))
    for done, rows in enumerate(progress.pipe(count, spans), 1):
        progress.update(0.1 + 0.9 * done / len(spans))
        yield rows


@kernel
def _place(ids: np.ndarray, first: int, end: int, filled: np.ndarray, places: np.ndarray) -> None:
    for at in range(first, end):
        if ids[at] != BREAK:
            places[filled[ids[at]]] = at
            filled[ids[at]] += 1


@kernel
def _count(
    ids: np.ndarray,
    places: np.ndarray,
    offsets: np.ndarray,
    first: int,
    end: int,
    weights: np.ndarray,
    half: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word's row is summed in a dense array, over the places where the word stands."""
    words, most = len(offsets) - 1, 1
    for word in range(first, end):
        most += min(2 * len(weights) * (offsets[word + 1] - offsets[word]), words)
    starts = np.zeros(end - first + 1, np.int64)
    columns, counts = np.empty(most, np.int32), np.empty(most, np.float32)
    sums, found = np.zeros(words), 0
    for word in range(first, end):
        highest = word if half else words
        for i in range(offsets[word], offsets[word + 1]):
            prefetch(ids, places[min(i + 8, len(places) - 1)])
            for side in (-1, 1):
                for distance in range(len(weights)):
                    other = ids[np.uint64(places[i] + side * (distance + 1))]
                    if other == BREAK:
                        break
                    column, wanted = np.uint64(other), other <= highest
                    columns[found] = other
                    found += wanted & (sums[column] == 0)
                    sums[column] += weights[distance] * wanted
        for at in range(starts[word - first], found):
            counts[at], sums[columns[at]] = sums[columns[at]], 0
        starts[word - first + 1] = found
    return starts, columns[:found].copy(), counts[:found].copy()

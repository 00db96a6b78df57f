"""Scoring all documents at once, by adding up the columns of a query's terms."""

import heapq
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.kernel import kernel

if TYPE_CHECKING:
    from scipy.sparse import csc_array

_BLOCK = 128


class Hit(NamedTuple):
    document: int
    score: float


def add_columns(matrix: csc_array, columns: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """Each document's score."""
    arrays = matrix.indptr, matrix.indices, matrix.data
    return _add(*arrays, columns.astype(np.int64), factors.astype(np.float64), matrix.shape[0])


def top_hits(scores: np.ndarray, matched: np.ndarray, top: int) -> list[Hit]:
    """Highest first. Ties keep the documents' order."""
    return [Hit(-negated, score) for score, negated in _top(scores, matched, min(top, len(scores)))]


@kernel
def _add(
    offsets: np.ndarray,
    documents: np.ndarray,
    weights: np.ndarray,
    columns: np.ndarray,
    factors: np.ndarray,
    size: int,
) -> np.ndarray:
    scores = np.zeros(size)
    for i, column in enumerate(columns):
        factor, first, end = factors[i], offsets[column], offsets[column + 1]
        for at in range(np.uint64(first), np.uint64(end)):
            scores[np.uint32(documents[at])] += factor * weights[at]
    return scores


@kernel
def _top(scores: np.ndarray, matched: np.ndarray, top: int) -> list[tuple[float, int]]:
    """The best scores, each with its document's number negated."""
    heap = [(0.0, 0) for _ in range(0)]
    floor = -np.inf
    for first in range(0, len(scores), _BLOCK):
        end, entrants = min(first + _BLOCK, len(scores)), 0
        for at in range(np.uint64(first), np.uint64(end)):  # vectorised; most blocks have none
            entrants += (scores[at] > floor) & matched[at]
        for document in range(first, end if entrants else first):
            if scores[document] > floor and matched[document]:
                heapq.heappush(heap, (scores[document], -document))
                if len(heap) > top:
                    heapq.heappop(heap)
                if len(heap) == top:
                    floor = heap[0][0]
    return [heapq.heappop(heap) for _ in range(len(heap))][::-1]

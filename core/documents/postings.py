"""Scoring all documents at once, by adding up the columns of a query's terms."""

import heapq
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.kernel import kernel

if TYPE_CHECKING:
    from scipy.sparse import csc_array


class Hit(NamedTuple):
    document: int
    score: float


def add_columns(
    matrix: "csc_array", columns: np.ndarray, factors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each document's score, and whether it has any of the terms."""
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
) -> tuple[np.ndarray, np.ndarray]:
    scores, matched = np.zeros(size), np.zeros(size, np.bool_)
    for i, column in enumerate(columns):
        factor = factors[i]
        for at in range(offsets[column], offsets[column + 1]):
            document = np.uint32(documents[np.uint64(at)])
            scores[document] += factor * weights[np.uint64(at)]
            matched[document] = True
    return scores, matched


@kernel
def _top(scores: np.ndarray, matched: np.ndarray, top: int) -> list[tuple[float, int]]:
    """The best scores, each with its document's number negated."""
    heap = [(0.0, 0) for _ in range(0)]
    floor = -np.inf
    for document in range(len(scores)):
        if (scores[document] > floor) & matched[document]:
            heapq.heappush(heap, (scores[document], -document))
            if len(heap) > top:
                heapq.heappop(heap)
            if len(heap) == top:
                floor = heap[0][0]
    return [heapq.heappop(heap) for _ in range(len(heap))][::-1]

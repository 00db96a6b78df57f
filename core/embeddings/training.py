"""What all trainers share: their result, their matrices, and the frames shown while they run."""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from core.embeddings.projection import Layout, pca
from core.embeddings.vectors import WordVectors
from core.messages import msg
from core.progress import Progress
from core.text.vocabulary import Vocabulary

LIVE_WORDS = 1000
_LANES = 8  # as in `simd`, which cannot be imported without Numba
_CACHE_LINE = 64
_ROWS_AT_ONCE = 2048
_POINTS = 100  # of a loss curve
_SECONDS_PER_FRAME = 0.4
_REST = 20  # times what a frame took, so that showing never slows training much


class Trained(NamedTuple):
    vectors: np.ndarray
    contexts: np.ndarray
    tables: dict[str, np.ndarray]  # as `EmbeddingModel.tables`


class Frame(NamedTuple):
    """Training so far."""

    losses: list[tuple[float, float]]  # against epochs
    words: list[str]
    layout: Layout


class Monitor:
    """Keeps the loss curve, and shows the commonest words as they move."""

    def __init__(self, vocabulary: Vocabulary, progress: Progress) -> None:
        self.losses: list[tuple[float, float]] = []
        self.epochs = 0.0
        self.progress = progress
        size = self.size = min(len(vocabulary), LIVE_WORDS)
        self._common = Vocabulary(vocabulary.words[:size], vocabulary.counts[:size], [])
        self._usual = vocabulary.usual[:size]
        self._layout: Layout | None = None
        self._due = 0.0

    def begin(self, done: float) -> None:
        """Training proper takes what is left of the progress."""
        self.progress = self.progress.part(done, 1)
        self.progress.update(0, msg("Training"))

    def run[Piece](
        self,
        work: Callable[[Piece], tuple[float, float]],
        pieces: Iterable[Piece],
        count: int,
        epochs: int,
        common: Callable[[], np.ndarray],
    ) -> None:
        """Share out `count` pieces of work, until Stop. Each gives a loss and its weight."""
        loss = weight = 0.0
        for done, result in enumerate(
            self.progress.pipe(work, pieces, 2 * self.progress.threads), 1
        ):
            loss, weight, self.epochs = loss + result[0], weight + result[1], epochs * done / count
            self.progress.update(done / count)
            if weight and (done * _POINTS % count < _POINTS or self.progress.stopped):
                self.note(loss / weight, common)
                loss = weight = 0.0
            if self.progress.stopped:
                return

    def note(self, loss: float, common: Callable[[], np.ndarray]) -> None:
        """`common` gives the vectors of the first `size` words as they are now."""
        self.losses.append((self.epochs, loss))
        began = time.monotonic()
        if self.progress.watched and began >= self._due and np.isfinite(now := common()).all():
            vectors = WordVectors(self._common, now.copy())
            self._layout = pca(vectors, np.arange(self.size), like=self._layout)
            self.progress.publish(Frame(list(self.losses), self._usual, self._layout))
            self._due = began + max(_SECONDS_PER_FRAME, _REST * (time.monotonic() - began))


def padded(rows: int, dim: int, random: np.random.Generator | None = None) -> np.ndarray:
    """Zeros, or small random numbers. Rows are aligned, so that no load straddles cache lines."""
    width = -(-dim // _LANES) * _LANES
    flat = np.zeros(rows * width + _CACHE_LINE, np.float32)
    skip = -flat.ctypes.data % _CACHE_LINE // flat.itemsize
    matrix = flat[skip : skip + rows * width].reshape(rows, width)
    for first in range(0, rows, _ROWS_AT_ONCE) if random else ():
        assert random
        block = matrix[first : first + _ROWS_AT_ONCE, :dim]
        block[:] = (2 * random.random(block.shape, np.float32) - 1) / dim
    return matrix


def unpadded(matrix: np.ndarray, dim: int) -> np.ndarray:
    """The same memory, with its rows moved up to close the gaps."""
    result = matrix.ravel()[: len(matrix) * dim].reshape(-1, dim)
    for first in range(0, len(matrix), _ROWS_AT_ONCE):
        result[first : first + _ROWS_AT_ONCE] = matrix[first : first + _ROWS_AT_ONCE, :dim].copy()
    return result

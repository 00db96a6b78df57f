"""GloVe (Pennington et al., 2014): vectors whose dot products fit the logarithms of counts."""

import math
from collections.abc import Iterator

import numpy as np

from core.embeddings.cooccurrence import count_rows, empty_corner
from core.embeddings.matrix import POWER, X_MAX
from core.embeddings.sampling import keep_probabilities, mix
from core.embeddings.settings import EmbeddingSettings
from core.embeddings.simd import LANES, fma, load, prefetch, spread, store, total
from core.embeddings.training import Monitor, Trained, padded, unpadded
from core.kernel import kernel
from core.messages import UserError, msg
from core.progress import Progress
from core.text.spool import Spool

_BIAS_RATE = 3.0  # times that of the vectors, which then learn less of how common words are
_DECAY = 0.015  # it keeps rare words from fitting their few cells too closely
_LIGHTEST = 0.25  # a lighter cell is visited less often, with this weight
_WORK_PER_PIECE = 40_000_000  # cells × dimensions
_FEWEST_PIECES = 200
_AT_ONCE = 1_000_000
_AHEAD = 4
_FLOATS_PER_CACHE_LINE = 16


def train(
    text: Spool, counts: np.ndarray, settings: EmbeddingSettings, monitor: Monitor
) -> Trained:
    words, dim, epochs = len(counts), settings.dim, settings.epochs or 1
    corner = empty_corner(words)
    cells = _cells(text, counts, settings, corner, monitor.progress.part(0, 0.2))
    if not len(cells):
        raise UserError(msg("Subsampling leaves no pair of words. Set it to 0."))
    monitor.begin(0.2)
    random = np.random.default_rng(settings.seed)
    matrix = padded(2 * words, dim, random)  # the centre vectors, then the context vectors
    state = np.tile(
        np.array([0, 1, 1, 0], np.float32), 2 * words
    )  # a bias; AdaGrad's sums for it and the vector
    length = min(_WORK_PER_PIECE // max(dim, 50), len(cells) * epochs // _FEWEST_PIECES)
    starts = np.arange(0, len(cells), length := max(length, 1000))

    def pieces() -> Iterator[int]:
        for _ in range(epochs):
            yield from random.permutation(starts).tolist()

    def train_one(piece: tuple[int, int]) -> tuple[float, float]:
        number, first = piece
        visits = _visits(cells[first : first + length], words, settings.seed * 2**40 + number)
        return _fit(matrix.ravel(), matrix.shape[1], dim, state, *visits, settings.rate)

    def common() -> np.ndarray:
        return matrix[: monitor.size, :dim] + matrix[words : words + monitor.size, :dim]

    monitor.run(train_one, enumerate(pieces()), len(starts) * epochs, epochs, common)
    vectors, contexts = np.split(unpadded(matrix, dim), 2)
    vectors += contexts
    biases = state[::4].reshape(2, words)[:, : len(corner)].copy()
    return Trained(vectors, contexts, {"counts": corner, "biases": biases})


def _cells(
    text: Spool,
    counts: np.ndarray,
    settings: EmbeddingSettings,
    corner: np.ndarray,
    progress: Progress,
) -> np.ndarray:
    """Half of the cells, in a random order: each a row, a column and the bits of a count."""
    data, weights = bytearray(), np.arange(1, settings.reach + 1) ** -0.5
    ids = _subsampled(text.read_all(len(counts), progress), counts, settings, progress)
    for rows in count_rows(ids, len(counts), weights, True, progress.part(0, 0.8)):
        rows.copy_into(corner)
        data += np.column_stack([rows.rows, rows.columns, rows.counts.view(np.int32)]).ravel().data
    cells = np.frombuffer(data, np.int32).reshape(-1, 3)
    for first in range(0, len(cells), _AT_ONCE):
        progress.update(0.8 + 0.2 * first / len(cells))
        _shuffle(cells, first, min(first + _AT_ONCE, len(cells)), settings.seed)
    return cells


def _subsampled(
    ids: np.ndarray, counts: np.ndarray, settings: EmbeddingSettings, progress: Progress
) -> np.ndarray:
    keep = np.append(keep_probabilities(counts, settings.subsample or 0), 1)  # a break stays
    random, parts = np.random.default_rng(settings.seed), []
    for part in np.array_split(ids, len(ids) // _AT_ONCE + 1):
        progress.check()
        parts.append(part[random.random(len(part)) < keep[part]])
    return np.concatenate(parts)


@kernel
def _shuffle(cells: np.ndarray, first: int, end: int, seed: int) -> None:
    """One stretch of a Fisher-Yates shuffle."""
    start = mix(np.uint64(seed))
    for at in range(first, end):
        other = mix(start + np.uint64(at)) % np.uint64(at + 1)
        for k in range(3):
            cells[at, k], cells[other, k] = cells[other, k], cells[at, k]


@kernel
def _visits(cells: np.ndarray, words: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cells of one pass, each one way round: their two rows, their ln X and their weights."""
    u, lightest = np.uint64, X_MAX * _LIGHTEST ** (1 / POWER)
    rows, counts = np.empty((len(cells), 2), np.int32), np.empty(len(cells), np.float32)
    values, start, found = cells.view(np.float32), mix(u(seed)), 0
    for at in range(len(cells)):
        bits = mix(start + u(at))
        side, chance = np.int64(bits >> u(63)), np.int32(bits & u(2**24 - 1)) / 2**24
        rows[found, 0], rows[found, 1] = cells[at, side], words + cells[at, 1 - side]
        counts[found] = values[at, 2]
        found += chance**4 < (values[at, 2] / lightest) ** 3  # chance < weight / _LIGHTEST
    logs, weights = np.empty(found, np.float32), np.empty(found, np.float32)
    for at in range(found):
        root = math.sqrt(math.sqrt(min(counts[at] / X_MAX, 1)))
        logs[at], weights[at] = math.log(counts[at]), max(root**3, _LIGHTEST)
    return rows[:found], logs, weights


@kernel
def _fit(
    matrix: np.ndarray,
    width: int,
    dim: int,
    state: np.ndarray,
    rows: np.ndarray,
    logs: np.ndarray,
    weights: np.ndarray,
    rate: float,
) -> tuple[float, float]:
    """An AdaGrad step on weight × (w · c + b + b′ − ln X)² for each. Sums that and the weight."""
    loss = weight = 0.0
    for at in range(len(rows)):
        for k in range(2):
            coming = rows[min(at + _AHEAD, len(rows) - 1), k]
            prefetch(state, 4 * coming)
            for d in range(0, width, _FLOATS_PER_CACHE_LINE):
                prefetch(matrix, coming * width + d)
        i, j = rows[at, 0], rows[at, 1]
        dot = own = other = spread(0)
        for d in range(0, width, LANES):
            w, c = load(matrix, i * width + d), load(matrix, j * width + d)
            dot, own, other = fma(w, c, dot), fma(w, w, own), fma(c, c, other)
        error = total(dot) + state[4 * i] + state[4 * j] - logs[at]
        slope = min(max(weights[at] * error, -10.0), 10.0)
        loss, weight = loss + weights[at] * error * error, weight + weights[at]
        for row, partner in ((i, other), (j, own)):
            state[4 * row + 1] += slope * slope * rate
            state[4 * row + 2] += slope * slope * total(partner) / dim * rate
            state[4 * row] -= _BIAS_RATE * rate * slope / math.sqrt(state[4 * row + 1])
        rate_w, rate_c = rate / math.sqrt(state[4 * i + 2]), rate / math.sqrt(state[4 * j + 2])
        to_w, less_w = spread(-rate_w * slope), spread(-rate_w * _DECAY * weights[at])
        to_c, less_c = spread(-rate_c * slope), spread(-rate_c * _DECAY * weights[at])
        for d in range(0, width, LANES):
            w, c = load(matrix, i * width + d), load(matrix, j * width + d)
            store(matrix, i * width + d, fma(to_w, c, fma(less_w, w, w)))
            store(matrix, j * width + d, fma(to_c, w, fma(less_c, c, c)))
    return loss, weight

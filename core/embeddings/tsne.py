"""t-SNE (van der Maaten and Hinton, 2008), with the exact gradient, on cosine distances."""

import math

import numpy as np

from core.embeddings.projection import Layout, pca
from core.embeddings.vectors import Rows, WordVectors
from core.explanation import Explanation, Step, working
from core.kernel import kernel
from core.messages import msg
from core.progress import Progress

MOST_WORDS = 3000
_PERPLEXITY = 30.0
_ROUNDS, _EARLY_ROUNDS, _EXAGGERATION = 600, 100, 4.0
_LEAST_SPREAD = 1e-4
_ANCHORS = 3  # a word that was not mapped lies among this many that were
_ROWS_AT_ONCE = 500


def tsne(vectors: WordVectors, rows: np.ndarray, progress: Progress) -> Layout:
    """Of the first `MOST_WORDS` rows."""
    rows = rows[:MOST_WORDS]
    units, count = vectors.units(rows), len(rows)
    p = affinities(units, min(_PERPLEXITY, max((count - 1) / 3, 1)), progress.part(0, 0.1))
    start = pca(vectors, rows).points.T
    jitter = np.random.default_rng(0).normal(0, 1e-6, start.shape)  # parts words that coincide
    y = np.ascontiguousarray(_LEAST_SPREAD * start / max(start[0].std(), 1e-9) + jitter, np.float32)
    step, gains = np.zeros_like(y), np.ones_like(y)
    for done in range(_ROUNDS):
        progress.update(0.1 + 0.9 * done / _ROUNDS, msg("Laying the words out"))
        exaggeration, momentum = (_EXAGGERATION, 0.5) if done < _EARLY_ROUNDS else (1, 0.8)
        pulls, pushes, closeness = _forces(p, y[0], y[1])
        gradient = exaggeration * pulls - pushes / max(closeness.sum() - count, 1e-12)
        gains = np.maximum(np.where(step * gradient < 0, gains + 0.2, gains * 0.8), 0.01)
        step = momentum * step - count / exaggeration * gains * gradient
        y += step
        y -= y.mean(axis=1, keepdims=True)
        y /= np.clip(y.std(axis=1, keepdims=True) / _LEAST_SPREAD, 0.1, 1)  # or it may collapse
    points = y.T.astype(float)

    def place(others: Rows) -> np.ndarray:
        cosines = vectors.units(others) @ units.T
        near = np.argsort(-cosines, axis=1)[:, :_ANCHORS]
        weights = np.exp(20 * np.take_along_axis(cosines, near, 1))[..., None]
        return (weights * points[near]).sum(axis=1) / weights.sum(axis=1)

    captions = msg("t-SNE of {count:,} words: only nearness has meaning", count=count), msg("t-SNE")
    return Layout(rows, points, captions, place, lambda: _explain(p, points))


def affinities(units: np.ndarray, perplexity: float, progress: Progress) -> np.ndarray:
    """P: for each pair, the chance that one of them picks the other as its neighbour."""
    p = 2 - 2 * units @ units.T
    starts = range(0, len(p), _ROWS_AT_ONCE)
    progress.map(lambda at: _calibrate(p[at : at + _ROWS_AT_ONCE], at, perplexity), starts)
    p = (p + p.T) / np.float32(2 * len(p))
    p[p < 1e-20] = 0  # arithmetic on smaller numbers is slow
    return p


@kernel
def _calibrate(rows: np.ndarray, first: int, perplexity: float) -> None:
    """Turn squared distances into a Gaussian's probabilities, as wide as gives the perplexity."""
    weights = np.empty(rows.shape[1])
    for i in range(len(rows)):
        row, nearest = rows[i], 5.0
        row[first + i] = 1e30
        for distance in row:
            nearest = min(nearest, distance)
        low, high, sharpness, whole = 0.0, np.inf, 10.0, 1.0
        for _ in range(50):
            whole = mean = 0.0
            for j in range(len(row)):
                exponent = sharpness * (row[j] - nearest)
                weights[j] = math.exp(-exponent) if exponent < 25 and j != first + i else 0.0
                whole, mean = whole + weights[j], mean + weights[j] * exponent
            whole = max(whole, 1e-12)
            excess = math.log(whole) + mean / whole - math.log(perplexity)
            if abs(excess) < 1e-4:
                break
            low, high = (sharpness, high) if excess > 0 else (low, sharpness)
            sharpness = 2 * low if high == np.inf else (low + high) / 2
        for j in range(len(row)):
            row[j] = weights[j] / whole


@kernel
def _forces(
    p: np.ndarray, x: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """On each point i, with w = 1 / (1 + distance²): Σ p w (i − j), Σ w² (i − j), and Σ w."""
    pulls, pushes = np.zeros((2, len(x)), np.float32), np.zeros((2, len(x)), np.float32)
    closeness, one = np.zeros(len(x), np.float32), np.float32(1)
    for j in range(len(x)):
        xj, yj, row = x[j], y[j], p[j]
        for i in range(len(x)):
            dx, dy = x[i] - xj, y[i] - yj
            w = one / (one + dx * dx + dy * dy)
            pulls[0, i] += row[i] * w * dx
            pulls[1, i] += row[i] * w * dy
            pushes[0, i] += w * w * dx
            pushes[1, i] += w * w * dy
            closeness[i] += w
    return pulls, pushes, closeness


def _explain(p: np.ndarray, points: np.ndarray) -> Explanation:
    i, j = np.nonzero(p)
    weights = p[i, j].astype(float)
    flat = np.ascontiguousarray(points.T, np.float32)
    whole = max(float(_forces(p, *flat)[2].sum(dtype=float)) - len(p), 1e-12)
    own = float(-weights @ np.log(weights))
    cross = float(weights @ np.log((1 + ((points[i] - points[j]) ** 2).sum(axis=1)) * whole))
    steps = (
        Step(msg("P says how near each pair is in all dimensions"), "−Σ P ln P", "", own),
        Step(msg("Q says how near it is on the map"), "−Σ P ln Q", "", cross),
        Step(msg("Their divergence"), "Σ P ln(P / Q)", working("{} − {}", cross, own), cross - own),
    )
    note = msg(
        "t-SNE moves the points to make this small, so that each word keeps its nearest {count:g} "
        "or so beside it. The sizes of groups, and the gaps between them, mean little.",
        count=_PERPLEXITY,
    )
    return Explanation(msg("What the map loses"), cross - own, steps, (), (note,))

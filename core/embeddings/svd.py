"""Vectors from a truncated SVD of the co-occurrence matrix, as raw counts or as PPMI.

The matrix is symmetric, so U holds its eigenvectors and Σ the sizes of their eigenvalues. They are
found by subspace iteration, which is exact when the subspace is as large as the vocabulary.
"""

from typing import Any

import numpy as np

from core.basis import orthonormal
from core.embeddings.cooccurrence import count_rows, empty_corner
from core.embeddings.matrix import ppmi
from core.embeddings.settings import EmbeddingSettings
from core.embeddings.training import Monitor, Trained
from core.progress import Progress
from core.text.ranges import sum_groups
from core.text.spool import Spool

_SPARE = 28  # directions beyond those wanted, which hasten their convergence
_FEWEST_ROUNDS, _MOST_ROUNDS = 8, 40
_WORK = 10_000_000_000  # multiplications, within which more rounds are made


def train(
    text: Spool, counts: np.ndarray, settings: EmbeddingSettings, monitor: Monitor
) -> Trained:
    words, dim = len(counts), settings.dim
    blocks, tables = _matrix(text, counts, settings, monitor.progress.part(0, 0.25))
    monitor.begin(0.25)
    progress, size = monitor.progress, min(dim + _SPARE, words)
    squares = sum(float(np.square(block.data, dtype=float).sum()) for block in blocks) or 1.0
    cost = size * (sum(block.nnz for block in blocks) + 4 * words * size)
    rounds = 1 if size == words else min(max(_WORK // cost, _FEWEST_ROUNDS), _MOST_ROUNDS)
    image = np.random.default_rng(settings.seed).standard_normal((words, size), np.float32)
    for done in range(rounds):
        basis = np.ascontiguousarray(orthonormal(image))
        image = _multiply(blocks, basis, progress.part(done / rounds, (done + 1) / rounds))
        values, turn = np.linalg.eigh(basis.T @ image)
        order = np.argsort(-np.abs(values), kind="stable")[:dim]
        values, turn = values[order], turn[:, order]
        scales = np.ones_like(values) if settings.by_hand else np.sqrt(np.abs(values))
        monitor.epochs = done + 1
        missed = max(1 - float(np.square(values, dtype=float).sum()) / squares, 0.0)
        monitor.note(missed, lambda b=basis, t=turn, s=scales: b[: monitor.size] @ t * s)  # type: ignore[misc]
        if progress.stopped:
            break
    u = basis @ turn
    u *= np.where(u[np.abs(u).argmax(axis=0), np.arange(dim)] < 0, -1, 1)  # a fixed choice of sign
    contexts = u * (values if settings.by_hand else scales * np.sign(values))
    tables |= {"singular_values": np.abs(values), "squares": np.array([squares])}
    return Trained(u * scales, contexts, tables)


def _matrix(
    text: Spool, counts: np.ndarray, settings: EmbeddingSettings, progress: Progress
) -> tuple[list[Any], dict[str, np.ndarray]]:
    """As blocks of rows, and what a model keeps of it."""
    from scipy.sparse import csr_array

    corner, blocks = empty_corner(len(counts)), []
    ids = text.read_all(len(counts), progress)
    counted = list(count_rows(ids, len(counts), np.ones(settings.reach), False, progress))
    del ids
    totals = np.concatenate([sum_groups(rows.counts, rows.offsets, float) for rows in counted])
    while counted:
        progress.check()
        rows = counted.pop(0)
        rows.copy_into(corner)
        cells = rows.counts
        if settings.cells == "ppmi":
            cells = ppmi(cells, totals[rows.rows], totals[rows.columns], totals.sum())
        parts = cells.astype(np.float32), rows.columns, rows.offsets.astype(np.int32)
        blocks.append(csr_array(parts, (len(rows.offsets) - 1, len(counts))))
        blocks[-1].eliminate_zeros()
    return blocks, {"counts": corner, "totals": np.append(totals[: len(corner)], totals.sum())}


def _multiply(blocks: list[Any], vectors: np.ndarray, progress: Progress) -> np.ndarray:
    return np.concatenate(progress.map(lambda block: block @ vectors, blocks))

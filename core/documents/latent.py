"""The main directions of a document-term matrix, in bounded time and memory."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.basis import orthonormal
from core.progress import Progress
from core.text.corpus import count_ids
from core.text.ranges import batches
from core.text.ranking import best

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The directions are fitted to a random sample of the documents, and to its commonest terms.
_MOST_DOCUMENTS, _MOST_ENTRIES, _MOST_TERMS = 20_000, 2_000_000, 30_000
_SPARE, _ROUNDS = 20, 5
_ENTRIES_PER_BATCH = 400_000


class Space(NamedTuple):
    columns: np.ndarray  # the terms that it is fitted to, rising
    directions: np.ndarray  # a row for each of them; its columns have length 1, or are 0
    points: np.ndarray  # a row for every document
    fitted: int  # documents


def main_directions(
    matrix: csr_array, size: int, progress: Progress, centred: bool = False
) -> Space:
    """A truncated SVD, by randomised subspace iteration. If `centred`, it is a PCA."""
    chance, documents = np.random.default_rng(0), matrix.shape[0]
    fitted = min(documents, _MOST_DOCUMENTS, documents * _MOST_ENTRIES // max(matrix.nnz, 1))
    fitted = max(fitted, min(documents, size + _SPARE))
    sample = matrix[np.sort(chance.choice(documents, fitted, replace=False))]
    df = count_ids(sample.indices, matrix.shape[1])
    columns = np.sort(best(df, max(min(_MOST_TERMS, int(np.count_nonzero(df))), 1)))
    sample = sample[:, columns].astype(np.float32)
    mean = sample.mean(axis=0).astype(np.float32) * centred

    def back(block: np.ndarray) -> np.ndarray:
        return sample.T @ block - np.outer(mean, block.sum(axis=0))

    block = chance.standard_normal((fitted, min(size + _SPARE, *sample.shape)), np.float32)
    for done in range(_ROUNDS):
        progress.update(0.7 * done / _ROUNDS)
        terms = back(block)
        block = orthonormal(sample @ terms - mean @ terms)
    # NumPy's lets other threads run meanwhile, and SciPy's does not.
    vectors, values, _ = np.linalg.svd(back(block), full_matrices=False)
    vectors = vectors[:, :size] * (values[:size] > max(1e-4 * values[0], 1e-5))  # past its rank
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    directions = np.zeros((len(columns), size), np.float32)
    directions[:, : len(largest)] = vectors * np.sign(largest)  # a fixed choice of sign
    points, shift = np.empty((documents, size), np.float32), mean @ directions

    def place(span: tuple[int, int]) -> None:
        rows = slice(*span)
        points[rows] = matrix[rows][:, columns].astype(np.float32) @ directions - shift

    progress.part(0.75, 1).map(place, batches(matrix.indptr, _ENTRIES_PER_BATCH))
    return Space(columns, directions, points, fitted)

"""A weight for each term in each document, from the counts and the chosen formulas."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from core.documents.counts import Counts, count_terms
from core.documents.settings import DocumentSettings
from core.documents.terms import Terms
from core.messages import msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.ranges import sum_groups

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array


@dataclass(frozen=True, eq=False)
class TermWeights:
    """Rows are documents and columns are terms. One-hot words are summed, which gives their bag.

    `matrix` has an entry wherever a term occurs, even if its weight is 0.
    """

    counts: Counts
    settings: DocumentSettings
    idf: np.ndarray
    norms: np.ndarray  # √Σ (TF × IDF)² of each document
    matrix: csr_array

    @property
    def corpus(self) -> Corpus:
        return self.counts.corpus

    @property
    def terms(self) -> Terms:
        return self.counts.terms

    @functools.cached_property
    def unit(self) -> csr_array:
        """The rows at length 1. A row of zeros stays so."""
        if self.settings.normalised:
            return self.matrix
        return _like(self.matrix, _scaled(self.matrix.data, self.norms, self.matrix.indptr))

    @functools.cached_property
    def unit_by_term(self) -> csc_array:
        return self.unit.tocsc()

    @functools.cached_property
    def by_term(self) -> csc_array:
        return self.matrix.tocsc()

    def tf(self, count: Any, length: Any) -> Any:
        """For counts above 0, in documents or queries of these lengths."""
        return _tf(self.counts, self.settings, count, length)


def row_of(matrix: csr_array, document: int) -> slice:
    """Where a row lies in `data` and `indices`."""
    return slice(*matrix.indptr[document : document + 2])


def values_at(matrix: csr_array, document: int, columns: np.ndarray) -> np.ndarray:
    """Some cells of one row."""
    row = row_of(matrix, document)
    places = np.searchsorted(matrix.indices[row], columns)
    found = np.append(matrix.indices[row], -1)[places] == columns
    return np.where(found, np.append(matrix.data[row], 0)[places], 0)


def weigh(
    corpus: Corpus, settings: DocumentSettings, progress: Progress, known: Counts | None = None
) -> TermWeights:
    """`known` counts are used again if they are the ones needed."""
    if not (known and known.corpus is corpus and known.settings == settings.counting):
        known = count_terms(corpus, settings.counting, progress.part(0, 0.9))
    progress.update(0.9, msg("Weighing terms"))
    return weigh_counts(known, settings)


def weigh_counts(counts: Counts, settings: DocumentSettings) -> TermWeights:
    matrix = counts.matrix
    with np.errstate(divide="ignore"):
        idf = settings.idf_formula.compute(matrix.shape[0], counts.df, settings.base.log)
    idf[np.isinf(idf)] = 0  # of a dictionary's word that no document has
    weights = idf[matrix.indices]
    lengths = np.repeat(counts.lengths.astype(np.int32), np.diff(matrix.indptr))
    weights *= _tf(counts, settings, matrix.data, lengths)
    norms = np.sqrt(sum_groups(weights**2, matrix.indptr, np.float64))
    if settings.normalised:
        weights = _scaled(weights, norms, matrix.indptr)
    return TermWeights(counts, settings, idf, norms, _like(matrix, weights))


def _tf(counts: Counts, settings: DocumentSettings, count: Any, length: Any) -> Any:
    formula = settings.tf_formula
    if settings.weighting == "bm25":
        return formula.compute(count, length, counts.lengths.mean(), settings.k1, settings.b)
    return formula.compute(count, length, settings.base.log)


def _scaled(weights: np.ndarray, norms: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    divisors = np.repeat(np.where(norms > 0, norms, 1), np.diff(offsets))
    return np.divide(weights, divisors, out=divisors)


def _like(matrix: csr_array, data: np.ndarray) -> csr_array:
    return type(matrix)((data, matrix.indices, matrix.indptr), matrix.shape)

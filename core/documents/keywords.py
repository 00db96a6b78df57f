"""The heaviest terms of each document."""

from typing import NamedTuple

import numpy as np

from core.documents.weights import TermWeights, row_of
from core.progress import Progress
from core.text.ranges import batches

_ENTRIES_PER_BATCH = 200_000


class Keywords(NamedTuple):
    """A row for each term of a document, heaviest first."""

    documents: np.ndarray
    ranks: np.ndarray
    columns: np.ndarray
    counts: np.ndarray
    df: np.ndarray
    idf: np.ndarray
    weights: np.ndarray


def keywords_of(weights: TermWeights, document: int, hide_common: bool = False) -> Keywords:
    """All terms of one document."""
    row = row_of(weights.matrix, document)
    return _keywords(weights, (document, document + 1), row.stop - row.start, hide_common)


def keywords(weights: TermWeights, top: int, hide_common: bool, progress: Progress) -> Keywords:
    """The first few of every document."""
    spans = batches(weights.matrix.indptr, _ENTRIES_PER_BATCH)
    parts = progress.map(lambda span: _keywords(weights, span, top, hide_common), spans)
    return Keywords(*map(np.concatenate, zip(*parts, strict=True)))


def _keywords(weights: TermWeights, span: tuple[int, int], top: int, hide_common: bool) -> Keywords:
    """Smooth IDF is never below 1, so “the” tops any long document. `hide_common` leaves out the
    terms that over half of the other documents have, unless a document has no others."""
    matrix = weights.matrix
    offsets = matrix.indptr[span[0] : span[1] + 1]
    places = np.arange(offsets[0], offsets[-1])
    rows = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    if hide_common:
        rare = ~weights.counts.common(matrix.indices[places])
        shown = rare | (np.bincount(rows, rare)[rows] == 0)
        places, rows = places[shown], rows[shown]
    places = places[np.lexsort((-matrix.data[places], rows))]
    ranks = np.arange(len(rows)) - np.searchsorted(rows, rows) + 1
    kept = ranks <= top
    places, columns = places[kept], matrix.indices[places[kept]]
    return Keywords(
        rows[kept] + span[0],
        ranks[kept],
        columns,
        weights.counts.matrix.data[places],
        weights.counts.df[columns],
        weights.idf[columns],
        matrix.data[places],
    )

"""Best match: BM25 and latent semantic analysis together, then feedback from the first hits.

Its numbers were tuned on the odd-numbered queries of Cranfield and CISI.
"""

from dataclasses import dataclass, replace

import numpy as np

from core.documents.counts import Counts
from core.documents.latent import main_directions
from core.documents.postings import Hit, add_columns, top_hits
from core.documents.query import Query
from core.documents.search import Results
from core.documents.settings import DocumentSettings, TermSettings
from core.documents.weights import values_at, weigh, weigh_counts
from core.explanation import Explanation, Table
from core.messages import UserError, msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.ranking import best
from core.text.settings import View

DIMENSIONS = 120
_LATENT_WEIGHT = 1.5
_FEEDBACK_DOCUMENTS, _FEEDBACK_TERMS, _FEEDBACK_SHARE = 5, 40, 0.4
_NOISE = 1e-3  # a lower score is only rounding error


class BestMatch:
    """It always stems and leaves out stop words, and takes only the view from the user."""

    def __init__(self, corpus: Corpus, view: View, progress: Progress, known: Counts | None = None):
        terms = TermSettings(stop_words=True, stemming=True, view=view)
        settings = DocumentSettings(weighting="bm25", terms=terms)
        self.weights = weigh(corpus, settings, progress.part(0, 0.3), known)
        needed = corpus.document_count * DIMENSIONS * 4 + 48 * self.weights.matrix.nnz
        if progress.memory.claim(needed) is not None:
            raise UserError(msg("There is not enough free memory for Best match. Rank by BM25."))
        progress.update(0.3, msg("Finding topics"))
        tfidf = weigh_counts(self.weights.counts, DocumentSettings(tf="log", idf="plain"))
        self._unit, self._columns = tfidf.unit, self.weights.by_term
        space = main_directions(tfidf.unit, DIMENSIONS, progress.part(0.35, 1))
        lengths = np.sqrt(np.einsum("ij,ij->i", space.points, space.points))
        self.points = np.divide(space.points, np.maximum(lengths, 1e-6)[:, None], out=space.points)
        vectors = space.directions * tfidf.idf[space.columns, None].astype(np.float32)
        self._vectors = np.vstack([vectors, np.zeros((1, DIMENSIONS), np.float32)])
        self._rows = np.full(len(tfidf.terms), -1)
        self._rows[space.columns] = np.arange(len(space.columns))

    def vectors(self, columns: np.ndarray) -> np.ndarray:
        """Terms in the latent space. The rarest of a large corpus are 0 there."""
        return self._vectors[self._rows[columns]]

    def rank(self, query: Query, top: int) -> BestResults:
        columns, factors = query.columns, query.counts / max(query.counts.sum(), 1)
        scores, matched, scales = self._score(columns, factors)
        first = [hit.document for hit in top_hits(scores, matched, _FEEDBACK_DOCUMENTS)]
        if first:
            columns, factors = self._widen(columns, factors, first)
            scores, _, scales = self._score(columns, factors)
        hits = top_hits(scores, matched | (scores > _NOISE), top)
        matches, asked = int(np.count_nonzero(matched)), len(query.columns)
        return BestResults(self.weights, columns, factors, hits, matches, self, scales, asked)

    def _score(
        self, columns: np.ndarray, factors: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, tuple[float, float]]:
        """Each kind of score is divided by its spread, so that the two can be added."""
        lexical = add_columns(self._columns, columns, factors)
        latent = self.points @ (factors @ self.vectors(columns)).astype(np.float32)
        scales = 1 / _spread(lexical), _LATENT_WEIGHT / _spread(latent)
        return lexical * scales[0] + latent * scales[1], lexical > 0, scales

    def _widen(
        self, columns: np.ndarray, factors: np.ndarray, first: list[int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Rocchio's feedback: the first hits' heaviest terms join the query's, after them."""
        rows = self._unit[first]
        trust = np.repeat(np.arange(1, len(first) + 1) ** -0.5, np.diff(rows.indptr))
        terms, places = np.unique(rows.indices, return_inverse=True)
        shared = self.weights.counts.df[terms] > 1  # any other term leads to no new document
        sums = np.bincount(places, rows.data * trust) * shared
        chosen = best(sums, _FEEDBACK_TERMS)
        chosen = chosen[sums[chosen] > 0]
        wider = dict(zip(columns.tolist(), factors * (1 - _FEEDBACK_SHARE), strict=True))
        shares = _FEEDBACK_SHARE * sums[chosen] / (sums[chosen].sum() or 1)
        for term, share in zip(terms[chosen].tolist(), shares, strict=True):
            wider[term] = wider.get(term, 0) + share
        return np.array(list(wider)), np.array(list(wider.values()))


def _spread(scores: np.ndarray) -> float:
    """The standard deviation; or, if all scores are alike, their size."""
    spread, size = float(scores.std()), float(np.abs(scores).max())
    return spread if spread > 1e-4 * size else size or 1


@dataclass(frozen=True, eq=False)
class BestResults(Results):
    index: BestMatch
    scales: tuple[float, float]
    asked: int

    @property
    def own(self) -> int:
        return self.asked

    def values(self, document: int) -> np.ndarray:
        return np.add(*self._parts(document))

    def explain(self, hit: Hit) -> Explanation:
        lexical, latent = (part * self.factors for part in self._parts(hit.document))
        own, added = slice(self.asked), slice(self.asked, None)
        table = Table(
            msg("The same score, by where it comes from"),
            ("", "BM25", "LSA"),
            (
                (msg("The query's terms"), lexical[own].sum(), latent[own].sum()),
                (msg("Added terms"), lexical[added].sum(), latent[added].sum()),
            ),
        )
        notes = (
            msg(
                "q is a term's share of the query, after the heaviest terms of the first {count} "
                "hits were added to it.",
                count=_FEEDBACK_DOCUMENTS,
            ),
            msg(
                "d = {first:.4g} × BM25 + {second:.4g} × LSA: the term's BM25 weight in this "
                "document, and how near it lies to the document in meaning. The two factors bring "
                "both to one scale. So a term can count for a document that lacks it.",
                first=self.scales[0],
                second=self.scales[1],
            ),
        )
        return replace(
            super().explain(hit), steps=self._sum(hit, "s"), tables=(table,), notes=notes
        )

    def _parts(self, document: int) -> tuple[np.ndarray, np.ndarray]:
        lexical = values_at(self.weights.matrix, document, self.columns)
        latent = self.index.vectors(self.columns) @ self.index.points[document].astype(np.float64)
        return lexical * self.scales[0], latent * self.scales[1]

"""The ways to rank, by name."""

from dataclasses import replace

from core.documents.best import BestMatch
from core.documents.search import Bm25, Cosine, Ranker
from core.documents.settings import DocumentSettings
from core.documents.weights import TermWeights, weigh, weigh_counts
from core.progress import Progress
from core.text.corpus import Corpus


def ranker_beside(weights: TermWeights, name: str, progress: Progress) -> Ranker:
    """`name` is cosine, for these very weights; or bm25 or best, for their documents."""
    counts = weights.counts
    if name == "best":
        return BestMatch(weights.corpus, counts.settings.view, progress, counts)
    if name == "bm25":
        return Bm25(weigh_counts(counts, replace(weights.settings, weighting="bm25")))
    return Cosine(weights)


def ranker_for(corpus: Corpus, settings: DocumentSettings, progress: Progress) -> Ranker:
    """BM25 and Best match rank by their own scores, and any other weighting by cosine."""
    if settings.weighting == "best":
        return BestMatch(corpus, settings.terms.view, progress)
    weights = weigh(corpus, settings, progress)
    return Bm25(weights) if settings.weighting == "bm25" else Cosine(weights)

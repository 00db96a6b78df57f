"""A flat map of word vectors, by principal component analysis."""

from dataclasses import dataclass

import numpy as np

from core.embeddings.vectors import WordVectors
from core.explanation import Explanation
from core.messages import msg
from core.text.variance import explain_variance

MAP_WORDS = 2000


@dataclass(frozen=True, eq=False)
class Projection:
    points: np.ndarray  # x and y of every word
    fitted: int  # the axes were fitted to this many of the commonest words
    variances: np.ndarray  # along each principal direction, largest first

    @property
    def shares(self) -> list[float]:
        """Of the variance, for the two axes."""
        return (self.variances[:2] / max(self.variances.sum(), 1e-30)).tolist()

    def explain(self) -> Explanation:
        first, second, total = *self.variances[:2], max(self.variances.sum(), 1e-30)
        note = msg(
            "The vectors of the {count:,} commonest words are scaled to length 1. The axes are "
            "the two directions in which they vary most. Neighbours are found in all dimensions, "
            "so they can lie apart on the map.",
            count=self.fitted,
        )
        return explain_variance(first, second, total, note)


def project(vectors: WordVectors, words: int = MAP_WORDS) -> Projection:
    lengths = vectors.lengths[:, None]
    common = (vectors.matrix[:words] / lengths[:words]).astype(np.float64)
    variances, directions = np.linalg.eigh(np.cov(common, rowvar=False))
    axes = directions[:, :-3:-1]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])  # a fixed choice of sign
    points = vectors.matrix @ axes.astype(np.float32) / lengths - common.mean(axis=0) @ axes
    return Projection(points, len(common), np.maximum(variances[::-1], 0))

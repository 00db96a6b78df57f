"""A map of words as the user asks for it: a projection, and groups to colour it by."""

from typing import NamedTuple

import numpy as np

from core.embeddings.groups import Groups, bands, clusters
from core.embeddings.projection import Layout, along, pca
from core.embeddings.tsne import tsne
from core.embeddings.vectors import EmbeddingModel, Rows, WordVectors
from core.messages import UserError, msg
from core.progress import Progress


class Wish(NamedTuple):
    rows: np.ndarray
    method: str = "pca"  # or tsne, or axes
    colour: str = ""  # or cluster, or frequency
    ends: tuple[str, ...] = ()  # the words at the left, right, bottom and top of the user's axes
    like: Layout | None = None  # as for `pca`


class Chart(NamedTuple):
    layout: Layout
    groups: Groups | None = None

    def coloured(self, vectors: WordVectors, by: str, progress: Progress) -> Chart:
        if by == "cluster":
            return Chart(self.layout, clusters(vectors, self.layout.rows, progress))
        return Chart(self.layout, bands(vectors, self.layout.rows) if by else None)

    def including(self, rows: Rows) -> Chart:
        """The words that it lacked are in no group."""
        layout, groups = self.layout.including(rows), self.groups
        if groups:
            added = np.full(len(layout.rows) - len(groups.numbers), -1)
            groups = groups._replace(numbers=np.append(groups.numbers, added))
        return Chart(layout, groups)


def chart(model: EmbeddingModel, wish: Wish, progress: Progress) -> Chart:
    vectors = model.vectors
    if wish.method == "axes":
        left, right, bottom, top = map(model.find_each, wish.ends)
        if not (left and right and bottom and top):
            raise UserError(msg("Type one word or more for each end of the two axes, above."))
        layout = along(vectors, wish.rows, (left, right), (bottom, top))
    elif wish.method == "tsne" and len(wish.rows) > 1:
        layout = tsne(vectors, wish.rows, progress)
    else:
        layout = pca(vectors, wish.rows, wish.like)
    return Chart(layout).coloured(vectors, wish.colour, progress)

"""A flat map of the documents, by principal component analysis, and its colouring."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.documents.latent import main_directions
from core.documents.weights import TermWeights
from core.explanation import Explanation, Table
from core.messages import Message, msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.ranking import best
from core.text.variance import explain_variance

MOST_GROUPS = 8
_RANGES = 6
_TERMS_PER_END = 3


@dataclass(frozen=True, eq=False)
class DocumentMap:
    points: np.ndarray
    fitted: int  # the axes were fitted to this many documents
    total: float  # the variance in all directions together
    ends: list[tuple[str, str]]  # for each axis, the terms that pull to its low and its high end

    @property
    def shares(self) -> list[float]:
        return (self.points.var(axis=0, dtype=np.float64) / self.total).tolist()

    def explain(self) -> Explanation:
        first, second = (share * self.total for share in self.shares)
        (left, right), (down, up) = self.ends
        ends = (msg("Left"), left), (msg("Right"), right), (msg("Down"), down), (msg("Up"), up)
        note = msg(
            "The documents' vectors are scaled to length 1. The axes are the two directions in "
            "which {count:,} of them vary most.",
            count=self.fitted,
        )
        table = Table(msg("What pulls a document each way"), (msg("Way"), msg("Terms")), ends)
        return explain_variance(first, second, self.total, note, table)


def map_of(weights: TermWeights, progress: Progress) -> DocumentMap:
    unit = weights.unit
    space = main_directions(unit, 2, progress, centred=True)
    mean = unit.mean(axis=0)
    total = max(np.count_nonzero(weights.norms) / unit.shape[0] - float(mean @ mean), 1e-9)

    def pulling(direction: np.ndarray) -> str:
        places = [at for at in best(direction, _TERMS_PER_END) if direction[at] > 1e-6]
        return ", ".join(map(weights.terms.name, space.columns[places]))

    ends = [(pulling(-direction), pulling(direction)) for direction in space.directions.T]
    return DocumentMap(space.points, space.fitted, total, ends)


class Colouring(NamedTuple):
    labels: list[Message | str]
    groups: np.ndarray  # each document's label, or -1: it has no value, or a rare one
    ordered: bool  # the labels are rising ranges of a number


def colouring(corpus: Corpus, key: str) -> Colouring:
    """By the commonest values of some metadata; or, if it has many numbers, by ranges of them."""
    values = corpus.sources.metadata[key]
    sizes: Counter[str] = Counter(values[source] for source in corpus.document_sources.tolist())
    del sizes[""]
    numbers = _numbers(list(sizes)) if len(sizes) > MOST_GROUPS else None
    if numbers is None:
        parts = [[value] for value, _ in sizes.most_common(MOST_GROUPS)]
    else:
        rising = np.array(list(sizes), object)[np.argsort(numbers)]
        parts = [part.tolist() for part in np.array_split(rising, _RANGES)]
    labels: list[Message | str] = [
        part[0] if len(part) == 1 else msg("{low} to {high}", low=part[0], high=part[-1])
        for part in parts
    ]
    group = {value: number for number, part in enumerate(parts) for value in part}
    groups = np.array([group.get(value, -1) for value in values])[corpus.document_sources]
    return Colouring(labels, groups, numbers is not None)


def _numbers(values: list[str]) -> list[float] | None:
    try:
        numbers = list(map(float, values))
    except ValueError:
        return None
    return numbers if all(map(math.isfinite, numbers)) else None

"""The map of one word's occurrences: its vectors, their two main directions, and their groups."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from core.contextual.groups import groups_of, telling_words
from core.contextual.occurrences import MOST, Occurrences, excerpt, occurrences
from core.documents.stop_words import STOP_WORDS
from core.explanation import Explanation, Step, Table, working
from core.messages import msg
from core.progress import Progress
from core.text.concordance import Line
from core.text.corpus import Corpus
from core.text.ranking import best
from core.text.reading import Reading
from core.text.settings import WORDS_ONLY, TokenSettings
from core.text.variance import explain_variance

_GROUPED_IN = 8  # dimensions; the rest is mostly noise
_NEARBY = 5  # words on each side, from which a group is named
_NEAREST = 5
_READING = Reading(TokenSettings(), WORDS_ONLY)


@runtime_checkable
class ContextReader(Protocol):
    def contextual_vectors(self, lines: Sequence[Line], progress: Progress) -> np.ndarray:
        """One for the hit of each line."""
        ...


@dataclass(frozen=True, eq=False)
class SenseMap:
    found: Occurrences
    vectors: np.ndarray  # of length 1
    components: np.ndarray  # along the principal directions, the widest first
    variances: np.ndarray
    contexts: list[set[str]]
    groups: np.ndarray
    names: list[list[str]]  # of each group

    @property
    def points(self) -> np.ndarray:
        return self.components[:, :2]

    @property
    def shares(self) -> list[float]:
        """Of the variance, for the two axes."""
        return (self.variances[:2] / self._total).tolist()

    def grouped(self, count: int | None) -> SenseMap:
        groups = groups_of(self.components, count)
        return dataclasses.replace(self, groups=groups, names=telling_words(self.contexts, groups))

    def explain(self) -> Explanation:
        note = msg(
            "Each of the {count:,} points is one occurrence's vector of {size:,} numbers, scaled "
            "to length 1. The axes are the two directions in which they vary most. The colours "
            "are groups by k-means in the first {kept} such directions, named by the words "
            "nearby. They may be senses, or only different kinds of phrase.",
            count=len(self.vectors),
            size=self.vectors.shape[1],
            kept=self.components.shape[1],
        )
        return explain_variance(self.variances[0], self.variances[1], self._total, note)

    def explain_occurrence(self, at: int) -> Explanation:
        cosines = self.vectors @ self.vectors[at]
        nearest = [one for one in best(cosines, _NEAREST + 1).tolist() if one != at][:_NEAREST]
        apart = float(np.linalg.norm(self.vectors[at] - self.vectors[nearest[0]]))
        cosine, lines = float(cosines[nearest[0]]), self.found.lines
        steps = (
            Step(msg("The distance to the nearest other occurrence's vector"), "d", "", apart),
            Step(
                msg("Their cosine, since both have the length 1"),
                "1 − d² / 2",
                working("1 − {}^2 / 2", apart),
                cosine,
            ),
        )
        rows = tuple((excerpt(lines[one], 60), float(cosines[one])) for one in nearest[:_NEAREST])
        table = Table(msg("The most alike"), (msg("Occurrence"), msg("Cosine")), rows)
        whole = msg(
            "{sentence} ({document})",
            sentence="".join(lines[at]),
            document=self.found.documents[at],
        )
        title = msg("How near the most alike “{word}” is", word=lines[at].hit)
        return Explanation(title, cosine, steps, (table,), (whole,))

    @property
    def _total(self) -> float:
        return max(float(self.variances.sum()), 1e-30)


def map_senses(
    model: ContextReader,
    corpus: Corpus,
    query: str,
    progress: Progress,
    groups: int | None = None,
    most: int = MOST,
) -> SenseMap:
    found = occurrences(corpus, query, most, progress.part(0, 0))
    progress.update(0, msg("Reading each sentence"))
    vectors = model.contextual_vectors(found.lines, progress).astype(np.float64)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
    left, spreads, _ = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    components = (left * spreads)[:, :_GROUPED_IN]
    farthest = np.abs(components).argmax(0)
    components *= np.sign(components[farthest, range(len(farthest))])  # a fixed choice of sign
    variances = spreads**2 / (len(vectors) - 1)
    plain = SenseMap(found, vectors, components, variances, _contexts(found.lines), np.zeros(0), [])
    return plain.grouped(groups)


def _contexts(lines: Sequence[Line]) -> list[set[str]]:
    before, after = (_READING.forms_of_each([line[side] for line in lines]) for side in (0, 2))
    return [
        {*left[-_NEARBY:], *right[:_NEARBY]} - STOP_WORDS - {line.hit.lower()}
        for line, left, right in zip(lines, before, after, strict=True)
    ]

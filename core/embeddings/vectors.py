"""Word vectors, apart from whatever trained them."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from core.embeddings.settings import EmbeddingSettings
from core.explanation import Explanation, Step, working
from core.messages import UserError, msg
from core.model import Record, imported_record
from core.text.forms import plain
from core.text.ranking import best
from core.text.reading import Reading
from core.text.settings import TokenSettings
from core.text.vocabulary import Vocabulary


class Neighbour(NamedTuple):
    id: int
    word: str
    similarity: float


@dataclass(frozen=True, eq=False)
class WordVectors:
    """A vocabulary, and a matrix with a row for each of its words."""

    vocabulary: Vocabulary
    matrix: np.ndarray

    @functools.cached_property
    def lengths(self) -> np.ndarray:
        """Never quite zero, so that a zero vector has cosine 0 with every word."""
        return np.maximum(np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix)), 1e-12)

    def find(self, word: str, reading: Reading | None = None) -> int:
        """The row of a word as typed, or else of its plain, lower-case or viewed form."""
        typed = word.strip(" ")
        for form in (typed, plain(typed), plain(typed).lower(), reading and reading.form(typed)):
            if form and form in self.vocabulary:
                return self.vocabulary.index[form]
        raise UserError(
            msg("“{word}” has no vector: the text lacks it, or it is too rare there.", word=typed)
        )

    def neighbours(self, row: int, top: int = 10) -> list[Neighbour]:
        cosines = self.matrix @ (self.matrix[row] / self.lengths[row]) / self.lengths
        nearest = [i for i in best(cosines, top + 1).tolist() if i != row][:top]
        return [Neighbour(i, self.vocabulary.usual[i], float(cosines[i])) for i in nearest]

    def explain(self, row: int, neighbour: Neighbour) -> Explanation:
        a, b = self.vocabulary.usual[row], neighbour.word
        dot = float(self.matrix[row] @ self.matrix[neighbour.id])
        lengths = self.lengths[[row, neighbour.id]].tolist()
        product = msg("Multiply the vectors place by place, and add the {dim} products up",
                      dim=self.matrix.shape[1])  # fmt: skip
        return Explanation(
            msg("Similarity of “{a}” and “{b}”", a=a, b=b),
            neighbour.similarity,
            (
                Step(product, "a · b = Σ aᵢ × bᵢ", "", dot),
                Step(msg("Length of the vector of “{word}”", word=a), "|a|", "", lengths[0]),
                Step(msg("Length of the vector of “{word}”", word=b), "|b|", "", lengths[1]),
                Step(
                    msg("The cosine of the angle between them"),
                    "a · b / (|a| × |b|)",
                    working("{} / ({} × {})", dot, *lengths),
                    neighbour.similarity,
                ),
            ),
            notes=(
                msg(
                    "Words that stand in like contexts get vectors that point the same way: 1 is "
                    "the same direction, and 0 is a right angle. As one-hot vectors, any two "
                    "words would have cosine 0."
                ),
            ),
        )


@dataclass(frozen=True, eq=False)
class EmbeddingModel:
    record: Record[EmbeddingSettings]
    vectors: WordVectors
    contexts: np.ndarray  # the second matrix: each word's vector when it is the one predicted

    @classmethod
    def imported(cls, vectors: WordVectors, name: str) -> Self:
        """Vectors from another program's file, which says nothing of how they were trained."""
        settings = EmbeddingSettings(dim=vectors.matrix.shape[1])
        record = imported_record(settings, TokenSettings(), name)
        return cls(record, vectors, np.zeros((0, settings.dim), np.float32))

    @property
    def reading(self) -> Reading:
        return Reading(self.record.tokens, self.record.settings.view)

    def arrays(self) -> dict[str, np.ndarray]:
        matrices = {"vectors": self.vectors.matrix, "contexts": self.contexts}
        return matrices | self.vectors.vocabulary.arrays()

    @classmethod
    def from_arrays(
        cls, record: Record[EmbeddingSettings], arrays: Mapping[str, np.ndarray]
    ) -> Self:
        vocabulary = Vocabulary.from_arrays(arrays)
        if arrays["vectors"].shape != (len(vocabulary), record.settings.dim):
            raise ValueError("the matrix does not fit the vocabulary")
        return cls(record, WordVectors(vocabulary, arrays["vectors"]), arrays["contexts"])

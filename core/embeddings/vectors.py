"""Word vectors, apart from whatever trained them."""

import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from core.embeddings.settings import EmbeddingSettings
from core.messages import UserError, msg
from core.model import Record, imported_record
from core.text.chinese import HAN
from core.text.forms import plain
from core.text.ranking import best
from core.text.reading import Reading
from core.text.settings import TokenSettings
from core.text.vocabulary import Vocabulary

Rows = Sequence[int] | np.ndarray
_TABLE = "table."


class Neighbour(NamedTuple):
    id: int
    word: str
    similarity: float


@dataclass(frozen=True, eq=False)
class WordVectors:
    """A vocabulary, and a matrix with a row for each of its words."""

    vocabulary: Vocabulary
    matrix: np.ndarray

    def __len__(self) -> int:
        return len(self.matrix)

    @functools.cached_property
    def lengths(self) -> np.ndarray:
        """Never quite zero, so that a zero vector has cosine 0 with every word."""
        return np.maximum(np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix)), 1e-12)

    @functools.cached_property
    def _any_case(self) -> dict[str, int]:
        """The first row for each word in lower case."""
        words = self.vocabulary.words
        return {words[row].lower(): row for row in reversed(range(len(words)))}

    def name(self, row: int) -> str:
        return self.vocabulary.usual[row]

    def look_up(self, word: str, reading: Reading | None = None) -> int | None:
        """The row of a word as typed, or else in its plain form, in another case, or as viewed."""
        typed, index = word.strip(" "), self.vocabulary.index
        simple = plain(typed).replace(" ", "_")
        for form in (typed, simple, simple.lower(), reading and reading.form(typed)):
            if form and form in index:
                return index[form]
        return self._any_case.get(simple.lower())

    def find(self, word: str, reading: Reading | None = None) -> int:
        if (row := self.look_up(word, reading)) is not None:
            return row
        word = word.strip(" ")
        reason = msg(
            "“{word}” has no vector: the text lacks it, or it is too rare there.", word=word
        )
        if reading and HAN.match(word) and len(parts := reading.forms(word)) > 1:
            reason = msg(
                "“{word}” has no vector: it is read as {parts}. To keep it whole, add it to the "
                "Chinese word list under Corpus → Tokens, and train again.",
                word=word,
                parts=" + ".join(parts),
            )
        raise UserError(reason)

    def units(self, rows: Rows | slice) -> np.ndarray:
        """Those vectors, scaled to length 1."""
        rows = rows if isinstance(rows, slice) else np.asarray(rows, np.intp)
        return self.matrix[rows] / self.lengths[rows, None]

    def nearest(self, direction: np.ndarray, top: int, without: Collection[int]) -> list[Neighbour]:
        cosines = self.matrix @ unit(direction) / self.lengths
        found = [i for i in best(cosines, top + len(without)).tolist() if i not in without][:top]
        return [Neighbour(i, self.name(i), float(cosines[i])) for i in found]

    def neighbours(self, row: int, top: int = 10) -> list[Neighbour]:
        return self.nearest(self.matrix[row], top, [row])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


@dataclass(frozen=True, eq=False)
class EmbeddingModel:
    """`contexts` has the output rows of a predicting model, and else the matrix's second factor.

    GloVe's `vectors` are the sum of its two factors. For the commonest words, `tables` has the
    `counts` of the counting methods, with GloVe's `biases`; or for SVD their `totals` and then
    that of all rows, the `singular_values`, and the sum of the `squares` of all cells.
    """

    record: Record[EmbeddingSettings]
    vectors: WordVectors
    contexts: np.ndarray
    tables: Mapping[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def imported(cls, vectors: WordVectors, name: str) -> Self:
        """Vectors from another program's file, which says nothing of how they were trained."""
        settings = EmbeddingSettings(dim=vectors.matrix.shape[1])
        record = imported_record(settings, TokenSettings(), name)
        return cls(record, vectors, np.zeros((0, settings.dim), np.float32))

    @property
    def reading(self) -> Reading:
        return Reading(self.record.tokens, self.record.settings.view)

    @property
    def predicts(self) -> bool:
        """Whether it is a network, with both its matrices."""
        return self.record.settings.predicts and len(self.contexts) > 0

    def of_contexts(self) -> EmbeddingModel:
        """The second matrix as vectors of their own."""
        if not len(self.contexts):
            raise UserError(msg("These vectors came without a second matrix."))
        if self.predicts and self.record.settings.objective == "hierarchical":
            raise UserError(
                msg("Under hierarchical softmax, the second matrix has forks, not words.")
            )
        vectors = WordVectors(self.vectors.vocabulary, self.contexts)
        return EmbeddingModel(self.record, vectors, self.contexts[:0])

    def find(self, word: str) -> int:
        return self.vectors.find(word, self.reading)

    def find_each(self, text: str) -> list[int]:
        """Words between commas, or else between spaces."""
        parts = text.translate(str.maketrans("，、；;\u3000", ",,,, ")).split(",")
        whole = (self.vectors.look_up(part, self.reading) is not None for part in parts)
        pieces = ([part] if ok else part.split() for part, ok in zip(parts, whole, strict=True))
        return [self.find(word) for words in pieces for word in words]

    def arrays(self) -> dict[str, np.ndarray]:
        tables = {_TABLE + name: table for name, table in self.tables.items()}
        matrices = {"vectors": self.vectors.matrix, "contexts": self.contexts}
        return matrices | tables | self.vectors.vocabulary.arrays()

    @classmethod
    def from_arrays(
        cls, record: Record[EmbeddingSettings], arrays: Mapping[str, np.ndarray]
    ) -> Self:
        vocabulary, contexts = Vocabulary.from_arrays(arrays), arrays["contexts"]
        shape = len(vocabulary), record.settings.dim
        if arrays["vectors"].shape != shape or contexts.shape not in (shape, (0, shape[1])):
            raise ValueError("a matrix does not fit the vocabulary")
        tables = {k.removeprefix(_TABLE): v for k, v in arrays.items() if k.startswith(_TABLE)}
        return cls(record, WordVectors(vocabulary, arrays["vectors"]), contexts, tables)

"""The matrix as it is shown and exported: a row for each document, or for each one-hot word."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.documents.weights import TermWeights
from core.documents.working import explain_weight
from core.explanation import Explanation, Step, working
from core.messages import UserError, msg
from core.progress import Progress
from core.storage.atomic import replacing
from core.storage.tables import Rows, write_table
from core.text.ranges import offsets_of
from core.text.vocabulary import pack

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_TABLES, _MOST_CELLS = (".csv", ".xlsx"), 2_000_000


@dataclass(frozen=True, eq=False)
class Grid:
    weights: TermWeights
    matrix: csr_array
    tokens: np.ndarray | None  # for one-hot words, each row's place in the corpus
    filled: int  # cells that are not 0
    largest: float  # in size

    @property
    def cells(self) -> int:
        return self.matrix.shape[0] * self.matrix.shape[1]

    @property
    def sparsity(self) -> float:
        return 1 - self.filled / self.cells

    def document(self, row: int) -> int:
        corpus = self.weights.corpus
        return row if self.tokens is None else int(corpus.documents_of(self.tokens[row]))

    def heaviest_row(self, column: int) -> int:
        """The first in which a term weighs most."""
        places = np.flatnonzero(self.matrix.indices == column)
        if not len(places):
            return 0
        heaviest = places[self.matrix.data[places].argmax()]
        return int(np.searchsorted(self.matrix.indptr, heaviest, "right")) - 1

    def row_name(self, row: int) -> str:
        """A document's title, or a word after its document's number."""
        corpus = self.weights.corpus
        if self.tokens is None:
            return corpus.title(row)
        return f"{self.document(row) + 1} · {corpus.types[corpus.ids[self.tokens[row]]]}"

    def block(self, rows: range, columns: range) -> np.ndarray:
        """Some cells, dense. Its cost does not grow with the matrix."""
        matrix, block = self.matrix, np.zeros((len(rows), len(columns)))
        edges = np.array([columns.start, columns.stop], matrix.indices.dtype)
        for at, row in enumerate(rows):
            first, end = matrix.indptr[row : row + 2]
            inside = slice(*(first + matrix.indices[first:end].searchsorted(edges)))
            block[at, matrix.indices[inside] - columns.start] = matrix.data[inside]
        return block

    def explain(self, row: int, column: int) -> Explanation:
        if self.tokens is None:
            return explain_weight(self.weights, row, column)
        value = int(self.block(range(row, row + 1), range(column, column + 1))[0, 0])
        names = {"word": self.row_name(row), "term": self.weights.terms.name(column)}
        label = msg("The word is this term") if value else msg("The word is not this term")
        note = msg(
            "Each word of the text is a vector with a 1 in its own term's place, and 0 in the "
            "others. A word that is no term has only zeros. So no two terms are at all alike."
        )
        title = msg("“{word}” in the place of “{term}”", **names)
        return Explanation(title, value, (Step(label, "w", "", value),), notes=(note,))

    def explain_sparsity(self) -> Explanation:
        steps = (
            Step(
                msg("Rows times columns"),
                "R × V",
                working("{} × {}", *self.matrix.shape),
                self.cells,
            ),
            Step(msg("Cells that are not 0"), "F", "", self.filled),
            Step(
                msg("The share of cells that are 0"),
                "1 − F / (R × V)",
                working("1 − {} / {}", self.filled, self.cells),
                self.sparsity,
            ),
        )
        note = msg("A sparse matrix stores only the cells that are not 0.")
        return Explanation(msg("Sparsity"), self.sparsity, steps, notes=(note,))

    def export(self, path: Path, progress: Progress) -> None:
        """Write the matrix for SciPy, and beside it the terms, one a line. Or write a table."""
        import scipy.sparse

        if path.suffix.lower() in _TABLES:
            write_table(path, self._table(), progress)
            return
        matrix = self.matrix
        if self.filled < matrix.nnz:
            matrix = matrix.copy()
            matrix.eliminate_zeros()
        with replacing(path) as matrix_file, replacing(terms_path(path)) as terms_file:
            with matrix_file.open("wb") as file:
                scipy.sparse.save_npz(file, matrix, compressed=False)
            with terms_file.open("wb") as file:
                for forms in self.weights.terms.forms():
                    progress.check()
                    file.write(pack(forms).data)

    def _table(self) -> Rows:
        rows, columns = map(range, self.matrix.shape)
        if self.cells > _MOST_CELLS:
            raise UserError(
                msg(
                    "A table holds at most {most:,} cells, and this matrix has {cells:,}. Export "
                    "it as .npz, or keep fewer terms.",
                    most=_MOST_CELLS,
                    cells=self.cells,
                )
            )
        yield ["", *map(self.weights.terms.name, columns)]
        for row in rows:
            yield [self.row_name(row), *self.block(range(row, row + 1), columns)[0].tolist()]


def terms_path(matrix_path: Path) -> Path:
    """A table names its terms itself."""
    table = matrix_path.suffix.lower() in _TABLES
    return matrix_path if table else matrix_path.with_suffix(".terms.txt")


def grid_of(weights: TermWeights) -> Grid:
    matrix, tokens = weights.matrix, None
    if weights.settings.weighting == "one-hot":
        words = weights.terms.words.of_type[weights.corpus.ids]
        tokens = np.flatnonzero(words >= 0)
        columns = weights.terms.of_word[words[tokens]]
        offsets = offsets_of(columns >= 0).astype(np.int32)
        arrays = np.ones(offsets[-1], np.float32), columns[columns >= 0], offsets
        matrix = type(matrix)(arrays, (len(tokens), len(weights.terms)))
    largest = max(matrix.data.max(initial=0), -matrix.data.min(initial=0))
    return Grid(weights, matrix, tokens, int(np.count_nonzero(matrix.data)), float(largest))

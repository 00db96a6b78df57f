"""The commonest words' corner of a co-occurrence matrix, and how well the vectors rebuild it."""

import functools
from dataclasses import dataclass

import numpy as np

from core.embeddings.vectors import EmbeddingModel
from core.explanation import Explanation, Step, working
from core.messages import Message, UserError, msg

# Kernels in other files compile these in: after a change, touch those files.
X_MAX, POWER = 3.0, 0.75  # GloVe weighs a cell by min(X / X_MAX, 1) ^ POWER
_TERMS_SHOWN = 3


def ppmi(counts: np.ndarray, rows: np.ndarray, columns: np.ndarray, total: float) -> np.ndarray:
    """Positive pointwise mutual information, from cells and the sums of their rows and columns."""
    return np.log(np.maximum(counts * total / np.maximum(rows * columns, 1), 1))


@dataclass(frozen=True, eq=False)
class Corner:
    """`view` is counts, cells (what is factored), rebuilt or error. SVD rebuilds at any `rank`."""

    model: EmbeddingModel
    view: str
    rank: int

    @staticmethod
    def views(model: EmbeddingModel) -> dict[str, Message]:
        settings, views = model.record.settings, {"counts": msg("Counts")}
        if settings.method == "glove" or settings.cells == "ppmi":
            views["cells"] = msg("ln of counts") if settings.method == "glove" else msg("PPMI")
        return views | {"rebuilt": msg("Rebuilt"), "error": msg("Difference")}

    @property
    def size(self) -> int:
        return len(self.model.tables["counts"])

    @property
    def _glove(self) -> bool:
        return self.model.record.settings.method == "glove"

    @functools.cached_property
    def _factors(self) -> tuple[np.ndarray, np.ndarray]:
        left, right = self.model.vectors.matrix[: self.size], self.model.contexts[: self.size]
        return (
            (left - right, right) if self._glove else (left[:, : self.rank], right[:, : self.rank])
        )

    @functools.cached_property
    def cells(self) -> np.ndarray:
        tables = self.model.tables
        counts = tables["counts"].astype(float)
        if self._glove:
            return np.log(np.where(counts > 0, counts, 1))
        if self.model.record.settings.cells == "counts":
            return counts
        totals = tables["totals"]
        return ppmi(counts, totals[:-1, None], totals[:-1], totals[-1])

    @functools.cached_property
    def rebuilt(self) -> np.ndarray:
        left, right = self._factors
        biases = self.model.tables["biases"] if self._glove else np.zeros((2, 1))
        return left.astype(float) @ right.T + biases[0][:, None] + biases[1]

    @functools.cached_property
    def values(self) -> np.ndarray:
        if self.view == "counts":
            return self.model.tables["counts"].astype(float)
        if self.view == "error":  # GloVe does not fit the empty cells
            fitted = (self.model.tables["counts"] > 0) | (not self._glove)
            return np.where(fitted, self.rebuilt - self.cells, 0)
        return self.cells if self.view == "cells" else self.rebuilt

    def block(self, rows: range, columns: range) -> np.ndarray:
        return self.values[rows.start : rows.stop, columns.start : columns.stop]

    def strongest(self, word: str) -> tuple[int, int]:
        """The cell of a word's row that is furthest from 0."""
        if (row := self.model.find(word)) >= self.size:
            raise UserError(msg("Only the {count:,} commonest words are shown.", count=self.size))
        return row, int(np.abs(self.values[row]).argmax())

    def explain(self, row: int, column: int) -> Explanation:
        names = {"a": self.model.vectors.name(row), "b": self.model.vectors.name(column)}
        count, reach = (
            float(self.model.tables["counts"][row, column]),
            self.model.record.settings.reach,
        )
        label = (
            msg(
                "Pairs up to {reach} words apart in a sentence, each counted as 1 / √distance",
                reach=reach,
            )
            if self._glove
            else msg("Pairs up to {reach} words apart in a sentence", reach=reach)
        )
        if self._glove and self.model.record.settings.subsample:
            label = msg("{label}, after subsampling", label=label)
        steps, notes = [Step(label, "X", "", int(count) if count.is_integer() else count)], []
        if self.view != "counts":
            steps += self._cell_steps(row, column, count)
        if self.view in ("rebuilt", "error"):
            steps.append(self._rebuilding(row, column))
        if self._glove and not count:
            notes.append(msg("GloVe fits only the pairs that occur."))
            steps += [Step(msg("It has no error"), "", "", 0)] * (self.view == "error")
        elif self.view == "error":
            both = float(self.rebuilt[row, column]), float(self.cells[row, column])
            label = msg("Rebuilt, less the true cell")
            steps.append(Step(label, "", working("{} − {}", *both), both[0] - both[1]))
        if self._glove and count:
            note = msg(
                "GloVe weighs its squared error by min(X / {most:g}, 1)^0.75 = {weight:.3g}.",
                most=X_MAX,
                weight=min(count / X_MAX, 1) ** POWER,
            )
            notes.append(note)
        value = float(self.values[row, column])
        return Explanation(msg("“{a}” with “{b}”", **names), value, tuple(steps), (), tuple(notes))

    def explain_rank(self) -> Explanation:
        tables = self.model.tables
        kept = float(np.square(tables["singular_values"][: self.rank], dtype=float).sum())
        whole = float(tables["squares"][0])
        steps = (
            Step(msg("{rank} singular values, squared", rank=self.rank), "Σ σ²", "", kept),
            Step(msg("All cells of the whole matrix, squared"), "Σ M²", "", whole),
            Step(msg("The share that they keep"), "Σ σ² / Σ M²", working("{} / {}", kept, whole),
                 kept / whole),
        )  # fmt: skip
        convention = (
            msg("In textbook mode, a word's vector is its row of U.")
            if self.model.record.settings.by_hand
            else msg("A word's vector is its row of U × sqrt(Σ). Textbook mode takes U alone.")
        )
        notes = msg("M ≈ U Σ Vᵀ. No other matrix of this rank comes closer."), convention
        return Explanation(
            msg("What rank {rank} keeps", rank=self.rank), kept / whole, steps, (), notes
        )

    def _cell_steps(self, row: int, column: int, count: float) -> list[Step]:
        cell = float(self.cells[row, column])
        if self._glove:
            arithmetic = working("ln({})", count) if count else ""
            return [Step(msg("What the vectors should give"), "ln X", arithmetic, cell)]
        if self.model.record.settings.cells == "counts":
            return []
        totals, steps = self.model.tables["totals"], []
        if count:
            parts = int(count), int(totals[-1]), int(totals[row]), int(totals[column])
            steps.append(
                Step(
                    msg("How much more often than by chance, as a natural logarithm"),
                    "PMI = ln(X × all / (row × column))",
                    working("ln({} × {} / ({} × {}))", *parts),
                    float(np.log(parts[0] * parts[1] / (parts[2] * parts[3]))),
                )
            )
        return [*steps, Step(msg("Below 0 it becomes 0"), "PPMI = max(PMI, 0)", "", cell)]

    def _rebuilding(self, row: int, column: int) -> Step:
        left, right = self._factors
        terms, value = (
            (left[row].astype(float) * right[column]).tolist(),
            float(self.rebuilt[row, column]),
        )
        if self._glove:
            biases = self.model.tables["biases"]
            parts = sum(terms), float(biases[0, row]), float(biases[1, column])
            label = msg("The centre vector times the context vector, and their two biases")
            return Step(label, "w · c + b + b′", working("{} + {} + {}", *parts), value)
        label = msg("A term for each of {rank} singular values", rank=self.rank)
        if len(terms) > _TERMS_SHOWN + 1:
            label = msg("{label}: the first three, and all others together", label=label)
            terms = [*terms[:_TERMS_SHOWN], sum(terms[_TERMS_SHOWN:])]
        arithmetic = working(" + ".join(["{}"] * len(terms)), *terms)
        return Step(label, "Σ U[a] × σ × V[b]", arithmetic, value)

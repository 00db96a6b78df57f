"""What a translator gives for one sentence, and how each of its numbers comes about."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.explanation import Explanation, Step, Table, working
from core.messages import msg

WIDTH = 5
_LAST_PIECES = 4
_PIECES = msg("▁ begins a word, and </s> ends the sentence. Logarithms are natural.")


class Candidate(NamedTuple):
    text: str
    pieces: list[str]
    ids: tuple[int, ...]
    log_probability: float

    @property
    def score(self) -> float:
        return self.log_probability / len(self.ids)

    @property
    def ending(self) -> str:
        words = "".join(self.pieces[-_LAST_PIECES:]).replace("▁", " ").strip()
        return "… " * (len(self.pieces) > _LAST_PIECES) + words


class Stage(NamedTuple):
    kept: list[Candidate]
    dropped: list[Candidate]


@dataclass(frozen=True)
class Translation:
    source: str
    unknown: list[str]
    candidates: list[Candidate]  # best first
    stages: list[Stage]

    def explain(self, at: int) -> Explanation:
        """The search step by step, with one candidate's own path picked out."""
        one = self.candidates[at]
        tables = tuple(self._table(number, one) for number in range(len(one.ids)))
        mean = working("{} / {}", one.log_probability, len(one.ids))
        steps = (
            Step(
                msg("By the chain rule"),
                "L = Σ ln P(yₜ | y₁ … yₜ₋₁, source)",
                "",
                one.log_probability,
            ),
            Step(
                msg("For each of its pieces, or the shortest would win"), "L / T", mean, one.score
            ),
        )
        note = msg(
            "Each step extends every open path by every piece, and keeps the likeliest. ✕ marks "
            "the best that were dropped. A path that ends keeps its place, so the beam narrows."
        )
        title = msg("Score of “{text}”", text=one.text)
        return Explanation(title, one.score, steps, tables, (note, _PIECES))

    def _table(self, step: int, chosen: Candidate) -> Table:
        kept, dropped = self.stages[step]
        rows = [(one.ending, one.log_probability) for one in kept]
        rows += [(f"✕ {one.ending}", one.log_probability) for one in dropped]
        own = [one.ids for one in kept].index(chosen.ids[: step + 1])
        caption = msg("Step {number}", number=step + 1)
        return Table(caption, (msg("Path"), "ln P"), tuple(rows), ((own, 0), (own, 1)))


@dataclass(frozen=True, eq=False)
class Followed:
    """A translator's pass over a given target."""

    source: list[str]  # pieces
    target: list[str]
    logits: np.ndarray  # of each piece of the target
    totals: np.ndarray  # ln Σ exp over all pieces, at each step
    spelling: np.ndarray  # ln P of spelling out each piece that the model lacks
    rivals: list[list[tuple[str, float]]]
    attention: np.ndarray | None  # target × source

    @property
    def log_probabilities(self) -> np.ndarray:
        return self.logits - self.totals + self.spelling

    def explain_piece(self, at: int) -> Explanation:
        z, total, piece = float(self.logits[at]), float(self.totals[at]), self.target[at]
        steps: tuple[Step, ...] = (
            Step(msg("Its score, given the source and the pieces before it"), "z", "", z),
            Step(msg("All pieces' scores together"), "Z = ln Σ exp(z)", "", total),
            Step(
                msg("The softmax"),
                "exp(z − Z)",
                working("exp({} − {})", z, total),
                math.exp(z - total),
            ),
        )
        if cost := float(self.spelling[at]):
            label = msg("It is outside the vocabulary, so its spelling is paid for")
            paid = working("{} × exp({})", steps[-1].value, cost)
            steps += (Step(label, "P × P(c₁ … cₙ)", paid, math.exp(z - total + cost)),)
        headers = msg("Piece"), "P"
        tables = [Table(msg("The likeliest here"), headers, tuple(self.rivals[at]))]
        if self.attention is not None:
            strongest = np.argsort(-self.attention[at])[:_LAST_PIECES].tolist()
            rows = tuple((self.source[i], float(self.attention[at, i])) for i in strongest)
            tables.append(Table(msg("What it attended to"), (msg("Piece"), msg("Weight")), rows))
        title = msg("Probability of “{word}”", word=piece)
        return Explanation(title, steps[-1].value, steps, tuple(tables), (_PIECES,))

    def explain_attention(self, row: int, column: int) -> Explanation:
        assert self.attention is not None
        weights, own = self.attention[row], float(self.attention[row, column])
        rest = float(weights.sum()) - own
        steps = (
            Step(msg("The weights of all other pieces of the source"), "", "", rest),
            Step(msg("A softmax makes the weights sum to one"), "", working("1 − {}", rest), own),
        )
        rows = tuple(zip(self.source, weights.tolist(), strict=True))
        table = Table(msg("The whole row"), (msg("Piece"), msg("Weight")), rows, ((column, 1),))
        note = msg(
            "Before it writes a piece, the decoder scores each piece of the source against its own "
            "state, and takes the weighted mean of their vectors. For a Transformer this is the "
            "mean over its layers and heads."
        )
        title = msg("Attention of “{a}” on “{b}”", a=self.target[row], b=self.source[column])
        return Explanation(title, own, steps, (table,), (note,))

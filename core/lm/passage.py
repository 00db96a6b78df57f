"""A short text as a model went through it: each piece, and how surprised the model was."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.explanation import Explanation, Step, Table, working
from core.lm.protocol import END, UNKNOWN, LanguageModel
from core.messages import msg
from core.text.reading import WORD_END, Character

_LONGEST_CHAIN = 12  # factors that are written out


class Piece(NamedTuple):
    word: str  # as written; or a `Character`, or END
    log_probability: float
    unknown: bool = False

    @property
    def name(self) -> str:
        return {END: "</s>", WORD_END: "␣"}.get(self.word, self.word)

    @property
    def bits(self) -> float:
        return -self.log_probability / math.log(2)


@dataclass(frozen=True)
class Passage:
    model: LanguageModel
    text: str
    pieces: Sequence[Piece]
    context: Sequence[str] = ()  # what the model had read before
    start: str = ""  # the same, as it was typed

    @property
    def log_probability(self) -> float:
        return sum(piece.log_probability for piece in self.pieces)

    def explain_piece(self, at: int) -> Explanation:
        """The chain rule, then how the model arrives at this one factor of it."""
        words = [UNKNOWN if piece.unknown else piece.word for piece in self.pieces[: at + 1]]
        state = self.model.advance(self.model.start(), [*self.context, *words[:-1]])
        explanation = self.model.explain(state, words[-1])
        label = msg(
            "The chain rule: the sentence's probability has a factor for each token. "
            "This is factor {number} of {count}",
            number=at + 1,
            count=len(self.pieces),
        )
        surprise = msg(
            "The surprise, which sets the colour, is −log₂ P = {bits:.1f} bits.",
            bits=self.pieces[at].bits + 0.0,
        )
        return dataclasses.replace(
            explanation,
            steps=(dataclasses.replace(self._chain(), label=label), *explanation.steps),
            notes=(surprise, *explanation.notes),
        )

    def explain_log_probability(self) -> Explanation:
        total = Step(msg("Its natural logarithm"), "ln P = Σ ln P(w | h)", "", self.log_probability)
        rows = tuple((p.name, math.exp(p.log_probability), p.log_probability) for p in self.pieces)
        table = Table(msg("The factors"), (msg("Token"), "P", "ln P"), rows)
        return Explanation(msg("Log-probability"), total.value, (self._chain(), total), (table,))

    def _chain(self) -> Step:
        factors = [math.exp(piece.log_probability) for piece in self.pieces]
        formula, numbers = "P(w₁ … wₙ) = Π P(wᵢ | w₁ … wᵢ₋₁)", ""
        if 0 < len(factors) <= _LONGEST_CHAIN:
            names = [piece.name for piece in self.pieces]
            space = "" if isinstance(self.pieces[0].word, Character) else " "
            given = [
                space.join(names[:i] if i < 3 else ["…", *names[i - 2 : i]])
                for i in range(len(names))
            ]
            start = "…" if self.context else "<s>" if self.model.predicts_ends else ""
            formula = " × ".join(
                f"P({name} | {before or start})" if before or start else f"P({name})"
                for name, before in zip(names, given, strict=True)
            )
            numbers = working(" × ".join(["{}"] * len(factors)), *factors)
        label = msg("The chain rule: the sentence's probability has a factor for each token")
        return Step(label, formula, numbers, math.exp(self.log_probability))


def pieces_of(model: LanguageModel, token: str) -> list[str]:
    """What the model predicts for a token: the token, its characters, or nothing."""
    symbols = model.reading.symbols(token)
    return [token] * len(symbols) if model.reading.unit == "word" else list(map(Character, symbols))

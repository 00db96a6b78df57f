"""How well a language model predicts a corpus."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.explanation import Explanation, Step, working
from core.lm.protocol import LanguageModel
from core.messages import Message, UserError, msg
from core.progress import Progress
from core.text.corpus import Corpus

NO_PERPLEXITY = msg("This model's scores do not sum to one, so it has no perplexity.")


def perplexity_of(log_probability: Any, tokens: Any) -> np.ndarray:
    with np.errstate(over="ignore"):
        return np.exp(-log_probability / tokens)


@dataclass(frozen=True)
class Perplexity:
    log_probability: float
    tokens: int  # predictions, sentence ends included
    unknown: int
    spelling_cost: float
    characters: int  # of the tokens as written, and one for each sentence end
    impossible: str = ""  # the first n-gram that has the probability 0
    ends: bool = True  # whether the ends of sentences were predicted

    @property
    def value(self) -> float:
        """As KenLM reports it: an unknown word is scored as the one unknown symbol."""
        return float(perplexity_of(self.log_probability, self.tokens))

    @property
    def notes(self) -> list[Message]:
        infinite = msg(
            "The perplexity is infinite, because the model gives “{ngram}” the probability 0.",
            ngram=self.impossible,
        )
        return [infinite] if self.impossible else []

    @property
    def unknown_rate(self) -> float:
        return self.unknown / self.tokens

    @property
    def bits_per_character(self) -> float:
        """Comparable across vocabularies and units, since unknown words are paid for."""
        return -(self.log_probability + self.spelling_cost) / (self.characters * math.log(2))

    def explain(self) -> Explanation:
        value = working("exp(−{} / {})", self.log_probability, self.tokens)
        meaning = msg(
            "On average the model is as unsure as if it chose among {value:,.0f} equally "
            "likely tokens. Lower is better.",
            value=self.value,
        )
        convention = msg(
            "Logarithms are natural. Each unknown word is scored as the one symbol <unk>, as "
            "in KenLM, so compare perplexities only between models with the same vocabulary."
        )
        if not self.ends:
            convention = msg(
                "Logarithms are natural. In textbook mode this is P(w₁ … wₙ)^(−1/n), with no "
                "sentence markers."
            )
        return _explanation(
            msg("Perplexity"),
            (*self._sums(), Step(msg("Perplexity"), "exp(−L / N)", value, self.value)),
            *(self.notes or [meaning]),
            convention,
        )

    def explain_unknown_rate(self) -> Explanation:
        rate = working("{} / {}", self.unknown, self.tokens)
        return _explanation(
            msg("Share of unknown tokens"),
            (
                Step(msg("Tokens outside the model's vocabulary"), "U", "", self.unknown),
                self._sums()[0],
                Step(msg("Their share"), "U / N", rate, self.unknown_rate),
            ),
        )

    def explain_bits(self) -> Explanation:
        numbers = self.log_probability, self.spelling_cost, self.characters
        bits = working("−({} + {}) / ({} × ln(2))", *numbers)
        return _explanation(
            msg("Bits per character"),
            (
                self._sums()[1],
                Step(msg("Log-probability of spelling the unknown words"), "S", "", numbers[1]),
                Step(msg("Characters, with one for each sentence end"), "C", "", self.characters),
                Step(msg("Bits for each"), "−(L + S) / (C × ln 2)", bits, self.bits_per_character),
            ),
            msg(
                "Unknown words are paid for here, so this figure is fair between vocabularies, "
                "and between words and characters. Spaces are not counted. Lower is better."
            ),
        )

    def _sums(self) -> tuple[Step, Step]:
        counted = msg("Predictions: every token and every sentence end")
        return (
            Step(counted if self.ends else msg("Predictions: every token"), "N", "", self.tokens),
            Step(
                msg("The sum of their log-probabilities"),
                "L = Σ ln P(w | h)",
                "",
                self.log_probability,
            ),
        )


def _explanation(title: Message, steps: tuple[Step, ...], *notes: Message) -> Explanation:
    return Explanation(title, steps[-1].value, steps, notes=notes)


def perplexity(model: LanguageModel, corpus: Corpus, progress: Progress) -> Perplexity:
    if not model.normalised:
        raise UserError(NO_PERPLEXITY)
    score = model.score_corpus(corpus, progress)
    return Perplexity(
        log_probability=float(score.log_probabilities.sum(dtype=np.float64)),
        tokens=len(score.log_probabilities),
        unknown=int(np.count_nonzero(score.unknown)),
        spelling_cost=score.spelling_cost,
        characters=score.characters,
        impossible=score.impossible,
        ends=model.predicts_ends,
    )

"""What the user chooses for an n-gram model."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Self

from core.lm.settings import UNITS, LanguageModelSettings
from core.messages import UserError, msg
from core.ngram.smoothing import METHODS
from core.settings import setting
from core.text.corpus import Corpus
from core.text.split import HeldOut

HIGHEST_ORDER = 6
LOWEST_K, HIGHEST_K = 1e-6, 100.0


@dataclass(frozen=True)
class NgramSettings(LanguageModelSettings):
    unit: str = setting(
        "automatic",
        msg("Unit"),
        msg("What the model predicts. Automatic takes characters for Chinese, and else words."),
        choices={"automatic": msg("Automatic"), **UNITS},
    )
    order: int | None = setting(
        None,
        msg("Order"),
        msg(
            "How many tokens an n-gram spans: 3 predicts each token from the two before it. "
            "Automatic is 3 words, 5 Chinese characters or 6 letters."
        ),
        range=(1, HIGHEST_ORDER),
        costly=True,
    )
    smoothing: str = setting(
        "kneser-ney",
        msg("Smoothing"),
        msg("How probability is set aside for n-grams that the training text lacks."),
        choices={name: method.label for name, method in METHODS.items()},
    )
    k: float | None = setting(
        None,
        msg("k"),
        msg("What add-k adds to every count. Automatic tunes it on the validation text."),
        range=(LOWEST_K, HIGHEST_K),
        when=("smoothing", "add-k"),
    )
    discount: float | None = setting(
        None,
        msg("Discount"),
        msg(
            "What absolute discounting takes from every count. "
            "Automatic estimates it, or in textbook mode takes 0.75."
        ),
        range=(0.01, 1.0),
        when=("smoothing", "absolute"),
    )
    weights: tuple[float, ...] = ()
    """Those of linear interpolation: of 1 / V, which may be left out, then of each order."""
    textbook: bool = setting(
        False,
        msg("Textbook mode"),
        msg(
            "Match a calculation by hand: no sentence markers, no unknown word, nothing held out, "
            "and count / N for the first word."
        ),
    )
    min_count: int = setting(
        1,
        msg("Minimum count"),
        msg("Rarer words are all counted as the unknown word."),
        range=(1, 1_000_000),
        advanced=True,
        when=("textbook", False),
    )
    max_words: int | None = setting(
        None,
        msg("Vocabulary limit"),
        msg("Beyond this many of the commonest words, all are unknown. Automatic keeps them all."),
        range=(1, 100_000_000),
        advanced=True,
        when=("textbook", False),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        weights, order = self.weights, self.order
        if weights and not (min(weights) >= 0 and math.isclose(sum(weights), 1, abs_tol=0.011)):
            raise UserError(msg("The interpolation weights must be 0 or more, and sum to 1."))
        if weights and order and len(weights) not in (order, order + 1):
            raise UserError(
                msg(
                    "Order {order} needs {order} weights, from the unigrams' up, or one more "
                    "before them for 1 / V. There are {count}.",
                    order=order,
                    count=len(weights),
                )
            )

    @property
    def chosen(self) -> tuple[float, ...]:
        """What the user has set for the smoothing method; nothing where it is automatic."""
        if self.smoothing == "interpolation" and self.weights:
            shares = [weight / sum(self.weights) for weight in self.weights]
            return (0.0, *shares) if len(shares) == self.order else tuple(shares)
        discount = self.discount or (0.75 if self.textbook else None)
        value = {"add-k": self.k, "absolute": discount}.get(self.smoothing)
        return (value,) if value else ()

    @property
    def cut(self) -> tuple[int, int | None]:
        """The arguments for `Vocabulary.cut`."""
        return (1, None) if self.textbook else (self.min_count, self.max_words)

    def automatic(self) -> Self:
        """With nothing of the smoothing set by hand."""
        return dataclasses.replace(self, k=None, discount=None, weights=())

    def counts_like(self, other: NgramSettings) -> bool:
        """Whether the two count the same n-grams, up to the lower of their orders."""
        return len({(s.unit, s.view, s.textbook, s.cut) for s in (self, other)}) == 1

    def held_out(self, held_out: HeldOut) -> HeldOut:
        """In textbook mode nothing is held out, though the user's own test text still counts."""
        nothing = held_out.settings.updated({"validation": 0, "test": 0})
        return dataclasses.replace(held_out, settings=nothing) if self.textbook else held_out

    def resolved(self, corpus: Corpus) -> Self:
        unit = self.unit
        if unit == "automatic":
            as_words = self.textbook or corpus.token_settings.pretokenized or not corpus.is_chinese
            unit = "word" if as_words else "character"
        usual = 3 if unit == "word" else 5 if corpus.is_chinese else 6
        order = self.order or min(len(self.weights), HIGHEST_ORDER) or usual
        return dataclasses.replace(self, unit=unit, order=order)

    def memory(self, tokens: int, types: int, letters: int) -> int:
        # The share of places that begin a new n-gram, by order, is below these on prose.
        places, new = tokens, (0, 0.4, 0.75, 0.9, 1.0, 1.0)
        if self.unit == "character":
            places, new = letters, (0, 0.05, 0.2, 0.3, 0.4, 0.5)
        per_node = 36 if METHODS[self.smoothing].needs_lower else 24
        return int(places * (20 + per_node * sum(new[: self.order])) + 300 * types)


@dataclass(frozen=True)
class ArpaSettings(LanguageModelSettings):
    """Of a model from an ARPA file, which says nothing of how it was trained."""

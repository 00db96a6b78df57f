"""What the user chooses for an n-gram model."""

from dataclasses import dataclass

from core.lm.settings import LanguageModelSettings
from core.messages import msg
from core.ngram.smoothing import METHODS
from core.settings import setting


@dataclass(frozen=True)
class NgramSettings(LanguageModelSettings):
    order: int = setting(
        3,
        msg("Order"),
        msg("How many tokens an n-gram spans: 3 predicts each token from the two before it."),
        range=(1, 6),
        costly=True,
    )
    smoothing: str = setting(
        "kneser-ney",
        msg("Smoothing"),
        msg("How probability is set aside for n-grams that the training text lacks."),
        choices={name: method.label for name, method in METHODS.items()},
    )
    min_count: int = setting(
        1,
        msg("Minimum count"),
        msg("Rarer words are all counted as the unknown word."),
        range=(1, 1_000_000),
        advanced=True,
    )

    def memory(self, tokens: int, types: int, letters: int) -> int:
        # The share of places that begin a new n-gram, by order, is below these on prose.
        if self.unit == "word":
            return int(
                tokens * (20 + 24 * sum((0, 0.4, 0.75, 0.9, 1, 1)[: self.order])) + 300 * types
            )
        return int(
            letters * (20 + 24 * sum((0, 0.05, 0.2, 0.3, 0.4, 0.5)[: self.order])) + 300 * types
        )

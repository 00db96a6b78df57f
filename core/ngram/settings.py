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

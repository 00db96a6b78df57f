"""What the user chooses for word vectors."""

import dataclasses
from dataclasses import dataclass

from core.messages import msg
from core.settings import Settings, setting
from core.text.settings import WORDS_ONLY, View

_TOKENS_TO_SEE = 25_000_000


@dataclass(frozen=True)
class EmbeddingSettings(Settings):
    method: str = setting(
        "skipgram",
        msg("Method"),
        msg("Skip-gram learns vectors by predicting which words stand near each other."),
        choices={"skipgram": msg("Skip-gram")},
    )
    dim: int = setting(
        100,
        msg("Dimensions"),
        msg("How many numbers make up each vector."),
        range=(2, 4096),
        costly=True,
    )
    window: int = setting(
        5,
        msg("Window"),
        msg("How many words on each side count as context. Nearer words count more often."),
        range=(1, 50),
    )
    epochs: int | None = setting(
        None,
        msg("Epochs"),
        msg("Passes over the text. Automatic makes more passes over a shorter text."),
        range=(1, 1000),
    )
    min_count: int | None = setting(
        None,
        msg("Minimum count"),
        msg("Rarer words get no vector. Automatic is 5, or less for a short text."),
        range=(1, 1_000_000),
        advanced=True,
    )
    negatives: int = setting(
        5,
        msg("Negative samples"),
        msg("Random words that each true pair is told apart from."),
        range=(1, 50),
        advanced=True,
    )
    subsample: float = setting(
        0.001,
        msg("Subsampling"),
        msg("Words with a greater share of the text than this are often skipped. 0 skips none."),
        range=(0.0, 1.0),
        advanced=True,
    )
    learning_rate: float = setting(
        0.025,
        msg("Learning rate"),
        msg("The size of the first steps. It falls to zero as training ends."),
        range=(0.0001, 0.2),
        advanced=True,
    )
    seed: int = setting(
        1,
        msg("Seed"),
        msg("With one thread, the same seed gives the same vectors."),
        range=(0, 999_999),
        advanced=True,
    )
    view: View = WORDS_ONLY

    def memory(self, tokens: int, types: int, letters: int) -> int:
        words = min(types, tokens // (self.fitted(tokens).min_count or 1))
        return 8 * tokens + 300 * types + 16 * words * self.dim + 40_000_000

    def fitted(self, tokens: int) -> "EmbeddingSettings":
        """With the automatic values chosen for a text of this length."""
        min_count = 1 if tokens < 2000 else 2 if tokens < 50_000 else 3 if tokens < 500_000 else 5
        return dataclasses.replace(
            self,
            epochs=self.epochs or min(max(round((_TOKENS_TO_SEE / tokens) ** 0.6 * 2.5), 3), 200),
            min_count=self.min_count or min_count,
        )

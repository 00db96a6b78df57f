"""What the user chooses for a neural language model."""

import dataclasses
import math
from dataclasses import dataclass

from core.lm.settings import LanguageModelSettings
from core.messages import msg
from core.settings import setting

_TOKENS_PER_MINUTE = 1_000_000  # on a laptop; used only to foresee how much the text is repeated
MOST_AUTOMATIC_EPOCHS = 30


@dataclass(frozen=True)
class NeuralSettings(LanguageModelSettings):
    arch: str = setting(
        "lstm",
        msg("Architecture"),
        msg("The kind of network."),
        choices={"lstm": msg("LSTM")},
    )
    minutes: float = setting(
        2.0,
        msg("Minutes"),
        msg("The time that training may take. A short text is done sooner."),
        range=(0.01, 10_000),
    )
    epochs: int | None = setting(
        None,
        msg("Epochs"),
        msg("A fixed number of passes over the text, in place of the time. It is repeatable."),
        range=(1, 1000),
        advanced=True,
    )
    size: int | None = setting(
        None,
        msg("Hidden size"),
        msg("The length of each word's vector, and of the network's memory."),
        range=(4, 2048),
        costly=True,
        advanced=True,
    )
    dropout: float | None = setting(
        None,
        msg("Dropout"),
        msg("The share of units silenced in each step, against learning the text by heart."),
        range=(0.0, 0.9),
        advanced=True,
    )
    learning_rate: float = setting(
        0.006,
        msg("Learning rate"),
        msg("The size of the largest steps. It falls to zero as training ends."),
        range=(0.00001, 1.0),
        advanced=True,
    )
    max_words: int = setting(
        30_000,
        msg("Vocabulary limit"),
        msg("Beyond this many of the commonest words, all count as the unknown word."),
        range=(1, 1_000_000),
        costly=True,
        advanced=True,
    )
    seed: int = setting(
        1,
        msg("Seed"),
        msg("Decides the first weights and the order of the text."),
        range=(0, 999_999),
        advanced=True,
    )

    def memory(self, tokens: int, types: int, letters: int) -> int:
        size = self.fitted(tokens).size or 0
        weights = min(types, self.max_words) * size + 8 * size**2
        places = tokens if self.unit == "word" else letters
        return 16 * places + 300 * types + 32 * weights + 400_000_000  # the last is torch's own

    def fitted(self, tokens: int) -> "NeuralSettings":
        """With the automatic values chosen for a text of this length."""
        passes = self.epochs or min(
            self.minutes * _TOKENS_PER_MINUTE / tokens, MOST_AUTOMATIC_EPOCHS
        )
        dropout = round(min(max(0.15 * math.log2(passes), 0.0), 0.5), 2)
        return dataclasses.replace(
            self,
            size=self.size or (128 if tokens < 100_000 else 256),
            dropout=dropout if self.dropout is None else self.dropout,
        )

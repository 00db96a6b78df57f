"""What the user chooses for a neural language model, and what follows from text and time."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Self

from core.lm.settings import UNITS, LanguageModelSettings
from core.messages import msg
from core.neural.architectures import ARCHITECTURES
from core.neural.training.settings import (
    MOST_AUTOMATIC_EPOCHS,
    PRODUCTS_PER_MINUTE,
    TrainingSettings,
    check_heads,
)
from core.settings import setting
from core.text.corpus import Corpus

SAMPLED_WORDS = 600
"""About how many words a step's softmax runs over, if the vocabulary has many more."""
_FEWEST_BATCHES = 25


@dataclass(frozen=True)
class _NetworkSettings(LanguageModelSettings):
    unit: str = setting(
        "automatic",
        msg("Unit"),
        msg("What the model predicts. Automatic takes characters for Chinese, and else words."),
        choices={"automatic": msg("Automatic"), **UNITS},
    )
    arch: str = setting(
        "lstm",
        msg("Architecture"),
        msg("The kind of network. The LSTM learns the most in a short time."),
        choices={name: one.label for name, one in ARCHITECTURES.items()},
    )
    size: int | None = setting(
        None,
        msg("Hidden size"),
        msg("The length of each token's vector, and of the network's summary of the text."),
        range=(4, 2048),
        costly=True,
        advanced=True,
    )
    layers: int | None = setting(
        None,
        msg("Layers"),
        msg("How many layers are stacked."),
        range=(1, 12),
        advanced=True,
        when=("arch", "rnn", "lstm", "transformer"),
    )
    window: int = setting(
        5,
        msg("Window"),
        msg("How many tokens before the next one the network sees."),
        range=(1, 32),
        advanced=True,
        when=("arch", "nnlm"),
    )
    direct: bool = setting(
        False,
        msg("Direct connections"),
        msg("Also score each token straight from the window's vectors, past the hidden layer."),
        advanced=True,
        when=("arch", "nnlm"),
    )
    heads: int = setting(
        4,
        msg("Heads"),
        msg("How many attentions each layer has. They share the hidden size out evenly."),
        range=(1, 32),
        advanced=True,
        when=("arch", "transformer"),
    )
    context: int = setting(
        48,
        msg("Context"),
        msg("How many tokens each layer can attend to."),
        range=(2, 1024),
        advanced=True,
        when=("arch", "transformer"),
    )
    tied: bool = setting(
        True,
        msg("Tied vectors"),
        msg("Use one table of vectors both to read tokens and to predict them."),
        advanced=True,
    )
    dropout: float | None = setting(
        None,
        msg("Dropout"),
        msg("The share of units silenced in each step, against learning the text by heart."),
        range=(0.0, 0.9),
        advanced=True,
    )
    batch: int | None = setting(
        None,
        msg("Batch size"),
        msg("In how many places the text is read at once."),
        range=(1, 4096),
        advanced=True,
    )
    span: int = setting(
        24,
        msg("Span"),
        msg("The tokens read at each place in a step. Gradients go back no further in time."),
        range=(1, 1024),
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


@dataclass(frozen=True)
class NeuralSettings(TrainingSettings, _NetworkSettings):
    def __post_init__(self) -> None:
        super().__post_init__()
        if self.arch == "transformer":
            check_heads(self.heads, self.size)

    def resolved(self, corpus: Corpus) -> Self:
        if self.unit != "automatic":
            return self
        as_words = corpus.token_settings.pretokenized or not corpus.is_chinese
        return dataclasses.replace(self, unit="word" if as_words else "character")

    def memory(self, tokens: int, types: int, letters: int) -> int:
        places, symbols = (tokens, types) if self.unit == "word" else (letters, min(types, 8000))
        s, symbols = self.fitted(places, symbols), min(symbols, self.max_words)
        assert s.size and s.batch and s.layers
        rows = s.size * (2 - s.tied) + s._direct_width
        views = s.heads * (s.context + s.span) * (s.arch == "transformer")
        per_token = s.layers * 4 * (ARCHITECTURES[s.arch].matrices * s.size + views)
        per_token += 4 * min(symbols, 2 * SAMPLED_WORDS) + 2 * s.window * s.size
        numbers = 7 * (symbols * rows + s._inner_weights) + s.batch * s.span * per_token
        return 16 * places + 300 * types + 4 * numbers + 400_000_000  # the last is torch's own

    def fitted(self, tokens: int, symbols: int, speed: float = 1.0) -> Self:
        """With the automatic values chosen. `speed` compares the hardware with a laptop's."""
        architecture = ARCHITECTURES[self.arch]
        work = PRODUCTS_PER_MINUTE * self.minutes * speed
        if self.epochs:  # the same on any machine
            work = 1e6 * self.epochs * tokens
        # More time buys a wider network, as far as the text can feed it.
        size = min(224 * (work / 2e12) ** 0.25, 14 * tokens**0.25) * architecture.width
        step = math.lcm(16, self.heads) if self.arch == "transformer" else 16
        shaped = dataclasses.replace(
            self,
            size=self.size or step * min(max(round(size / step), 2), 1024 // step),
            layers=self.layers or architecture.layers,
            batch=self.batch or min(max(tokens // (self.span * _FEWEST_BATCHES), 1), 40),
        )
        assert shaped.size and shaped.batch
        outputs = min(symbols, self.max_words, SAMPLED_WORDS) * (shaped.size + shaped._direct_width)
        passes = work / (shaped._inner_weights + outputs) / tokens
        passes = self.epochs or min(passes, MOST_AUTOMATIC_EPOCHS)
        dropout = architecture.dropout * min(max(0.125 * math.log2(passes) - 0.06, 0.0), 0.5)
        rate = self.learning_rate or architecture.learning_rate * (256 / shaped.size) ** 0.5
        # Left alone, a weight would fade within about two passes over the text.
        decay = min(shaped.batch * self.span / (2 * tokens * rate), 1.0)
        return dataclasses.replace(
            shaped,
            dropout=round(dropout, 2) if self.dropout is None else self.dropout,
            learning_rate=self.learning_rate or round(rate, 4),
            weight_decay=round(decay, 3) if self.weight_decay is None else self.weight_decay,
        )

    @property
    def _inner_weights(self) -> int:
        matrices = ARCHITECTURES[self.arch].matrices * (self.layers or 1)
        return (self.window if self.arch == "nnlm" else matrices) * (self.size or 0) ** 2

    @property
    def _direct_width(self) -> int:
        return self.window * (self.size or 0) * (self.arch == "nnlm" and self.direct)

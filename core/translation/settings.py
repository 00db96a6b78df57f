"""What the user chooses for a translator, and what follows from the pairs and the time."""

import dataclasses
import math
from dataclasses import dataclass
from typing import NamedTuple, Self

from core.messages import Message, msg
from core.neural.training.settings import (
    MOST_AUTOMATIC_EPOCHS,
    PRODUCTS_PER_MINUTE,
    TrainingSettings,
    check_heads,
)
from core.settings import Settings, setting

LONGEST = 160  # pieces of a sentence


class Architecture(NamedTuple):
    label: Message
    network: str
    matrices: int  # of hidden size × hidden size, for a token and a layer
    layers: int
    width: float  # the automatic hidden size, as a share of the Transformer's
    learning_rate: float  # at a hidden size of 256
    boost: float  # on that rate, for the tables of pieces


_NETWORKS = "core.translation.networks"
ARCHITECTURES = {
    "plain": Architecture(
        msg("Plain recurrent"), f"{_NETWORKS}.recurrent:Plain", 12, 1, 1.35, 0.003, 3
    ),
    "attention": Architecture(
        msg("With attention"), f"{_NETWORKS}.recurrent:Attending", 14, 1, 1.35, 0.003, 3
    ),
    "transformer": Architecture(
        msg("Transformer"), f"{_NETWORKS}.transformer:Transformer", 10, 3, 1.0, 0.0015, 3
    ),
}


@dataclass(frozen=True)
class _NetworkSettings(Settings):
    arch: str = setting(
        "attention",
        msg("Architecture"),
        msg(
            "A plain network must hold the whole source in one vector. With attention it can look "
            "back at each word. The Transformer is all attention, and needs the most pairs."
        ),
        choices={name: one.label for name, one in ARCHITECTURES.items()},
    )
    unit: str = setting(
        "automatic",
        msg("Unit"),
        msg(
            "Subwords keep common words whole and cut rare ones into pieces. Automatic takes "
            "characters for Chinese, and else subwords."
        ),
        choices={
            "automatic": msg("Automatic"),
            "subword": msg("Subwords"),
            "character": msg("Characters"),
        },
        advanced=True,
    )
    pieces: int | None = setting(
        None,
        msg("Subwords"),
        msg("How many pieces each language gets. Automatic gives more to more text."),
        range=(50, 100_000),
        advanced=True,
    )
    size: int | None = setting(
        None,
        msg("Hidden size"),
        msg("The length of each piece's vector, and of the network's summaries."),
        range=(4, 2048),
        costly=True,
        advanced=True,
    )
    layers: int | None = setting(
        None,
        msg("Layers"),
        msg("How many layers the encoder has, and the decoder too."),
        range=(1, 12),
        advanced=True,
        when=("arch", "transformer"),
    )
    heads: int = setting(
        4,
        msg("Heads"),
        msg("How many attentions each layer has. They share the hidden size out evenly."),
        range=(1, 32),
        advanced=True,
        when=("arch", "transformer"),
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
        msg("About how many pieces of the target a step learns from."),
        range=(LONGEST, 50_000),
        advanced=True,
    )


@dataclass(frozen=True)
class TranslatorSettings(TrainingSettings, _NetworkSettings):
    def __post_init__(self) -> None:
        super().__post_init__()
        if self.arch == "transformer":
            check_heads(self.heads, self.size)

    def memory(self, tokens: int, types: int, letters: int) -> int:
        s = self.fitted(tokens, types)
        assert s.size and s.batch
        numbers = 7 * 2 * (types * s.size + s._inner_weights)
        numbers += s.batch * (4 * types + 10 * s._inner_weights // s.size)
        return 24 * tokens + 4 * numbers + 400_000_000  # the last is torch's own

    def fitted(self, tokens: int, pieces: int, speed: float = 1.0) -> Self:
        """With the automatic values chosen, for targets of so many tokens and different pieces."""
        architecture = ARCHITECTURES[self.arch]
        work = PRODUCTS_PER_MINUTE * self.minutes * speed
        if self.epochs:  # the same on any machine
            work = 4e6 * self.epochs * tokens
        size = min(96 * (work / 2e12) ** 0.25, 8 * tokens**0.25) * architecture.width
        step = math.lcm(16, self.heads) if self.arch == "transformer" else 16
        shaped = dataclasses.replace(
            self,
            size=self.size or step * min(max(round(size / step), 2), 1024 // step),
            layers=(self.arch == "transformer" and self.layers) or architecture.layers,
            batch=self.batch or min(max(tokens // 100, LONGEST), 1000),
        )
        assert shaped.size and shaped.batch
        passes = work / (2 * shaped._inner_weights + pieces * shaped.size) / tokens
        passes = self.epochs or min(passes, MOST_AUTOMATIC_EPOCHS)
        dropout = min(max(0.07 * math.log2(passes), 0.0), 0.35)
        rate = self.learning_rate or architecture.learning_rate * (256 / shaped.size) ** 0.5
        # Left alone, a weight would fade within about five passes.
        decay = min(shaped.batch / (5 * tokens * rate), 0.5)
        return dataclasses.replace(
            shaped,
            dropout=round(dropout, 2) if self.dropout is None else self.dropout,
            learning_rate=self.learning_rate or round(rate, 4),
            weight_decay=round(decay, 3) if self.weight_decay is None else self.weight_decay,
        )

    @property
    def _inner_weights(self) -> int:
        """Of one side."""
        return ARCHITECTURES[self.arch].matrices * (self.layers or 1) * (self.size or 0) ** 2

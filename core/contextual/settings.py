"""What the user chooses for a forward and a backward network."""

from dataclasses import dataclass, replace
from typing import Any, Self

from core.neural.settings import NeuralSettings
from core.settings import Settings


@dataclass(frozen=True)
class TwoWaySettings(Settings):
    network: NeuralSettings = NeuralSettings()  # noqa: RUF009

    def resolved(self, corpus: Any) -> Self:
        return replace(self, network=self.network.resolved(corpus))

    def memory(self, tokens: int, types: int, letters: int) -> int:
        return self.network.memory(tokens, types, letters)

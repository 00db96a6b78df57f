"""The fixed-window network of Bengio, Ducharme, Vincent and Jauvin (2003)."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from core.messages import msg
from core.neural.layers import Layer, layer
from core.neural.networks.base import Memory, Network
from core.neural.settings import NeuralSettings
from core.neural.training.dropout import NO_DROPOUT, Dropout


class FixedWindow(Network):
    """y = b + W x + U tanh(d + H x), where x joins the vectors of the last n tokens.

    W is the direct connections, and U the output table. Its memory is the last n − 1 vectors.
    """

    def __init__(self, symbols: int, settings: NeuralSettings) -> None:
        super().__init__(symbols, settings)
        self.window = settings.window
        joined = self.window * self.size
        self.hidden = nn.Linear(joined, self.size)
        self.direct = nn.Parameter(torch.empty(symbols, joined)) if settings.direct else None

    def forward(
        self, vectors: Tensor, memory: Memory, drop: Dropout = NO_DROPOUT
    ) -> tuple[Tensor, Memory]:
        steps, batch, _ = vectors.shape
        (before,) = memory or (vectors.new_zeros(self.window - 1, batch, self.size),)
        text = torch.cat([before, vectors])  # (n − 1 + T) × B × H
        x = torch.cat([text[at : at + steps] for at in range(self.window)], 2)  # T × B × nH
        h = torch.tanh(self.hidden(x))  # T × B × H
        return h if self.direct is None else torch.cat([h, x], 2), (text[steps:],)

    def output_tables(self) -> list[Tensor]:
        return super().output_tables() + ([] if self.direct is None else [self.direct])

    def inner_layers(self) -> Iterable[Layer]:
        name = msg("Join the last {count} vectors", count=self.window)
        yield layer(name, "x = [x₋ₙ … x₋₁]", self.window * self.size)
        weights = {"H": self.hidden.weight, "d": self.hidden.bias}
        yield layer(msg("Hidden layer"), "h = tanh(H x + d)", self.size, **weights)

    def output_layer(self) -> Layer:
        plain = super().output_layer()
        if self.direct is None:
            return plain
        weights = (*plain.weights, ("W", tuple(self.direct.shape)))
        return plain._replace(formula=f"{plain.formula} + W x", weights=weights)

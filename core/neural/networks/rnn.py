"""The plain recurrent network of Elman (1990), as Mikolov et al. (2010) used it for language."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from core.messages import msg
from core.neural.layers import Layer, layer
from core.neural.networks.base import Memory, Network
from core.neural.settings import NeuralSettings
from core.neural.training.dropout import NO_DROPOUT, Dropout


class Rnn(Network):
    """h = tanh(W x + U h₋₁ + d). Its memory is each layer's last h."""

    def __init__(self, symbols: int, settings: NeuralSettings) -> None:
        super().__init__(symbols, settings)
        layers = range(settings.layers or 1)
        self.inputs = nn.ModuleList(nn.Linear(self.size, self.size) for _ in layers)  # W and d
        self.recurrent = nn.ParameterList(torch.empty(self.size, self.size) for _ in layers)  # U

    def forward(
        self, vectors: Tensor, memory: Memory, drop: Dropout = NO_DROPOUT
    ) -> tuple[Tensor, Memory]:
        (before,) = memory or (vectors.new_zeros(len(self.inputs), *vectors.shape[1:]),)
        after: list[Tensor] = []
        for h, inputs, recurrent in zip(before, self.inputs, self.recurrent, strict=True):
            u, states = drop(recurrent, 0.5), []
            for step in inputs(drop(vectors) if after else vectors):  # W x + d, B × H
                h = torch.tanh(torch.addmm(step, h, u.T))
                states.append(h)
            vectors = torch.stack(states)  # T × B × H
            after.append(h)
        return vectors, (torch.stack(after),)

    def inner_layers(self) -> Iterable[Layer]:
        for number, (inputs, u) in enumerate(zip(self.inputs, self.recurrent, strict=True), 1):
            name, (w, d) = msg("Recurrent layer {number}", number=number), inputs.parameters()
            yield layer(name, "h = tanh(W x + U h₋₁ + d)", self.size, W=w, U=u, d=d)

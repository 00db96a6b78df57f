"""The long short-term memory of Hochreiter and Schmidhuber (1997), with a forget gate."""

import warnings
from collections.abc import Iterable

import torch
from torch import Tensor, nn

from core.messages import msg
from core.neural.layers import Layer, layer
from core.neural.networks.base import Memory, Network
from core.neural.settings import NeuralSettings
from core.neural.training.dropout import NO_DROPOUT, Dropout

# cuDNN remarks on this at every step, since U is a new tensor each time that it is thinned.
warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous chunk")


class Lstm(Network):
    """Its memory is each layer's last h and c. torch's fused kernel computes, for each step:

    i, f, g, o = W x + U h₋₁ + d
    c = σ(f) c₋₁ + σ(i) tanh(g)
    h = σ(o) tanh(c)

    Dropout also thins U, with one mask for a batch (Merity, Keskar and Socher, 2018).
    """

    def __init__(self, symbols: int, settings: NeuralSettings) -> None:
        super().__init__(symbols, settings)
        self.cell = nn.LSTM(self.size, self.size, settings.layers or 1)  # holds the weights

    def forward(
        self, vectors: Tensor, memory: Memory, drop: Dropout = NO_DROPOUT
    ) -> tuple[Tensor, Memory]:
        h, c = memory or vectors.new_zeros(2, self.cell.num_layers, *vectors.shape[1:])
        after: list[list[Tensor]] = []
        for at, (w, u, *biases) in enumerate(self.cell.all_weights):
            vectors, *state = torch.lstm(
                drop(vectors) if at else vectors, (h[at : at + 1], c[at : at + 1]),
                [w, drop(u), *biases], has_biases=True, num_layers=1, dropout=0.0,
                train=torch.is_grad_enabled(), bidirectional=False, batch_first=False,
            )  # fmt: skip
            after.append(state)
        return vectors, tuple(map(torch.cat, zip(*after, strict=True)))

    def inner_layers(self) -> Iterable[Layer]:
        for number, (w, u, *biases) in enumerate(self.cell.all_weights, 1):
            name, d = msg("Gates of layer {number}", number=number), torch.stack([*biases])
            yield layer(name, "i, f, g, o = W x + U h₋₁ + d", 4 * self.size, W=w, U=u, d=d)
            yield layer(msg("Forget and write"), "c = σ(f) c₋₁ + σ(i) tanh(g)", self.size)
            yield layer(msg("Read the cell"), "h = σ(o) tanh(c)", self.size)

"""A GPT-style Transformer (Vaswani et al., 2017; Radford et al., 2019).

Each token attends to a sliding window of tokens, and position is a penalty on distance (Press,
Smith and Lewis, 2022). So keys and values stay valid however long the text grows, and are cached.
"""

from collections.abc import Iterable, Iterator

import torch
from torch import Tensor, nn

from core.messages import msg
from core.neural.layers import Layer, layer
from core.neural.networks.base import Memory, Network
from core.neural.settings import NeuralSettings
from core.neural.training.dropout import NO_DROPOUT, Dropout


class Block(nn.Module):
    """A is the heads, D = H / A, and S the tokens in view: those cached, then the T new ones."""

    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.before_attention, self.before_feeding = nn.LayerNorm(size), nn.LayerNorm(size)
        self.queries, self.keys_values = nn.Linear(size, size), nn.Linear(size, 2 * size)
        self.merge = nn.Linear(size, size)
        self.widen, self.narrow = nn.Linear(size, 4 * size), nn.Linear(4 * size, size)

    def forward(
        self, x: Tensor, cached: Tensor, penalty: Tensor, drop: Dropout
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The new x, the keys and values of all S tokens, and the attention."""
        normal = self.before_attention(x)  # T × B × H
        cached = torch.cat([cached, self.keys_values(normal)])  # S × B × 2H
        q, k, v = (
            part.unflatten(2, (self.heads, -1)).permute(1, 2, 0, 3)  # B × A × (T or S) × D
            for part in (self.queries(normal), *cached.chunk(2, 2))
        )
        attention = (q * q.shape[3] ** -0.5 @ k.mT + penalty).softmax(3)  # B × A × T × S
        gathered = (attention @ v).permute(2, 0, 1, 3).flatten(2)  # T × B × H
        x = x + drop(self.merge(gathered), 0.5)
        x = x + drop(self.narrow(nn.functional.gelu(self.widen(self.before_feeding(x)))), 0.5)
        return x, cached, attention

    def layers(self, number: int) -> Iterator[Layer]:
        size = self.merge.in_features
        yield layer(
            msg("Attention {number}, {heads} heads", number=number, heads=self.heads),
            "x + M softmax(Q Kᵀ / √d) V",
            size,
            Q=self.queries.weight,
            KV=self.keys_values.weight,
            M=self.merge.weight,
        )
        name = msg("Feed forward {number}", number=number)
        yield layer(name, "x + U gelu(W x)", size, W=self.widen.weight, U=self.narrow.weight)


class Transformer(Network):
    """Its memory is each block's keys and values for the last tokens."""

    def __init__(self, symbols: int, settings: NeuralSettings) -> None:
        super().__init__(symbols, settings)
        self.context, self.heads = settings.context, settings.heads
        self.blocks = nn.ModuleList(
            Block(self.size, self.heads) for _ in range(settings.layers or 1)
        )
        self.last = nn.LayerNorm(self.size)

    def reset(self, log_frequencies: Tensor, random: torch.Generator) -> None:
        super().reset(log_frequencies, random)
        with torch.no_grad():  # or tied vectors would start by predicting each token after itself
            self.last.weight.fill_(0.25)

    def forward(
        self, vectors: Tensor, memory: Memory, drop: Dropout = NO_DROPOUT
    ) -> tuple[Tensor, Memory]:
        return self.attend(vectors, memory, drop)[:2]

    def attend(
        self, vectors: Tensor, memory: Memory, drop: Dropout = NO_DROPOUT
    ) -> tuple[Tensor, Memory, list[Tensor]]:
        """As `forward`, and each block's attention too."""
        steps, batch, _ = vectors.shape
        memory = memory or (vectors.new_zeros(0, batch, 2 * self.size),) * len(self.blocks)
        penalty = self._penalty(len(memory[0]), steps, vectors.device)
        x, after, attentions = vectors * self.size**0.5, [], []
        for block, cached in zip(self.blocks, memory, strict=True):
            x, cached, attention = block(x, cached, penalty, drop)
            after.append(cached[1 - self.context :])
            attentions.append(attention)
        return self.last(x), tuple(after), attentions

    def inner_layers(self) -> Iterable[Layer]:
        for number, block in enumerate(self.blocks, 1):
            assert isinstance(block, Block)
            yield from block.layers(number)
        yield layer(msg("Normalise"), "h = g (x − mean) / sd", self.size, g=self.last.weight)

    def _penalty(self, cached: int, steps: int, device: torch.device) -> Tensor:
        """A × T × S. The first head looks closely, and the last far back. None sees ahead."""
        places = torch.arange(cached + steps, device=device)
        distance = places[cached:, None] - places  # T × S
        slopes = 2 ** -torch.linspace(0, 5, self.heads, device=device)[:, None, None]
        hidden = (distance < 0) | (distance >= self.context)
        return (-slopes * distance).masked_fill(hidden, -torch.inf)

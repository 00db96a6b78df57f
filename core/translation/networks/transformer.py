"""The Transformer of Vaswani et al. (2017), normalised before each part and not after it.

A is the heads, and D = H / A.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, gelu

from core.neural.training.dropout import NO_DROPOUT, Dropout
from core.translation.networks.base import EncoderDecoder, State
from core.translation.settings import TranslatorSettings


class Attention(nn.Module):
    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads, self.normal = heads, nn.LayerNorm(size)
        self.queries, self.keys_values = nn.Linear(size, size), nn.Linear(size, 2 * size)
        self.merge = nn.Linear(size, size)

    def forward(self, x: Tensor, keys_values: Tensor, seen: Tensor) -> tuple[Tensor, Tensor]:
        """B × T × H normalised vectors attend to those of B × S × 2H that a mask lets them see."""
        q, k, v = (
            part.unflatten(2, (self.heads, -1)).transpose(1, 2)  # B × A × (T or S) × D
            for part in (self.queries(x), *keys_values.chunk(2, 2))
        )
        scores = q * q.shape[3] ** -0.5 @ k.mT  # B × A × T × S
        weights = scores.masked_fill(~seen, -torch.inf).softmax(3)
        return self.merge((weights @ v).transpose(1, 2).flatten(2)), weights


class Layer(nn.Module):
    """An encoder's layer attends to its own side. A decoder's then attends to the source too."""

    def __init__(self, size: int, heads: int, crosses: bool) -> None:
        super().__init__()
        self.own, self.cross = Attention(size, heads), Attention(size, heads) if crosses else None
        self.normal = nn.LayerNorm(size)
        self.widen, self.narrow = nn.Linear(size, 2 * size), nn.Linear(2 * size, size)

    def attend(
        self, x: Tensor, cached: Tensor, seen: Tensor, drop: Dropout
    ) -> tuple[Tensor, Tensor]:
        normal = self.own.normal(x)
        cached = torch.cat([cached, self.own.keys_values(normal)], 1)
        return x + drop(self.own(normal, cached, seen)[0], 0.7), cached

    def feed(self, x: Tensor, drop: Dropout) -> Tensor:
        return x + drop(self.narrow(gelu(self.widen(self.normal(x)))), 0.7)


class Transformer(EncoderDecoder):
    """Its state is the source's mask, then each layer's keys and values of both sides."""

    def __init__(self, sources: int, targets: int, settings: TranslatorSettings) -> None:
        super().__init__(sources, targets, settings)
        self.encoder, self.decoder = (
            nn.ModuleList(Layer(self.size, settings.heads, x) for _ in range(settings.layers or 1))
            for x in (False, True)
        )
        self.encoded, self.decoded = nn.LayerNorm(self.size), nn.LayerNorm(self.size)

    def encode(self, ids: Tensor, real: Tensor, drop: Dropout = NO_DROPOUT) -> State:
        x, seen = drop(self._placed(ids, self.sources, 0), 0.7), real[:, None, None]
        nothing, layers = x.new_zeros(len(x), 0, 2 * self.size), self._layers(self.decoder)
        for layer in self._layers(self.encoder):
            x = layer.feed(layer.attend(x, nothing, seen, drop)[0], drop)
        x = self.encoded(x)
        sources = (layer.cross.keys_values(x) for layer in layers if layer.cross)
        return seen, *(part for source in sources for part in (source, nothing))

    def decode(
        self, ids: Tensor, state: State, drop: Dropout = NO_DROPOUT
    ) -> tuple[Tensor, Tensor | None, State]:
        """The attention is the mean over the layers and the heads."""
        seen, done = state[0], state[2].shape[1]
        x = drop(self._placed(ids, self.targets, done), 0.7)
        places = torch.arange(done + ids.shape[1], device=ids.device)
        earlier, after, attentions = places <= places[done:, None], [seen], []
        for layer, source, cached in zip(
            self._layers(self.decoder), state[1::2], state[2::2], strict=True
        ):
            assert layer.cross
            x, cached = layer.attend(x, cached, earlier, drop)
            gathered, weights = layer.cross(layer.cross.normal(x), source, seen)
            x = layer.feed(x + drop(gathered, 0.7), drop)
            after += source, cached
            attentions.append(weights.detach())
        return self.decoded(x), torch.cat(attentions, 1).mean(1), tuple(after)

    @staticmethod
    def _layers(stack: nn.ModuleList) -> list[Layer]:
        return [layer for layer in stack if isinstance(layer, Layer)]

    def _placed(self, ids: Tensor, table: Tensor, first: int) -> Tensor:
        """The pieces' vectors, plus waves of many lengths that tell each one's place."""
        steps, columns = (torch.arange(n, device=ids.device) for n in (ids.shape[1], self.size))
        angles = (first + steps[:, None]) / 1000 ** (columns // 2 * 2 / self.size)
        return embedding(ids, table) * self.size**0.5 + (angles + columns % 2 * torch.pi / 2).sin()

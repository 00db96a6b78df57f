"""Recurrent networks: plain (Sutskever et al., 2014), and attending (Luong et al., 2015)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from core.neural.training.dropout import NO_DROPOUT, Dropout
from core.translation.networks.base import EncoderDecoder, State
from core.translation.settings import TranslatorSettings


class Plain(EncoderDecoder):
    """The encoder reads both ways. All that the decoder gets of it is its own first state."""

    def __init__(self, sources: int, targets: int, settings: TranslatorSettings) -> None:
        super().__init__(sources, targets, settings)
        self.ahead, self.back, self.decoder = (
            nn.LSTM(self.size, self.size, batch_first=True) for _ in range(3)
        )
        self.bridge = nn.Linear(2 * self.size, 2 * self.size)

    def encode(self, ids: Tensor, real: Tensor, drop: Dropout = NO_DROPOUT) -> State:
        return self._read(ids, real, drop)[1:]

    def decode(
        self, ids: Tensor, state: State, drop: Dropout = NO_DROPOUT
    ) -> tuple[Tensor, Tensor | None, State]:
        h, c = (part[None].contiguous() for part in state)
        summaries, (h, c) = self.decoder(drop(embedding(ids, self.targets)), (h, c))
        return summaries, None, (h[0], c[0])

    def _read(self, ids: Tensor, real: Tensor, drop: Dropout) -> State:
        """A vector for each source piece, B × S × 2H; and the decoder's first h and c."""
        rows, last = torch.arange(len(ids), device=ids.device), real.sum(1) - 1
        places = torch.arange(ids.shape[1], device=ids.device)
        mirror = rows[:, None], torch.where(real, last[:, None] - places, places)  # padding stays
        x = drop(embedding(ids, self.sources))  # B × S × H
        ahead, back = self.ahead(x)[0], self.back(x[mirror])[0][mirror]
        h, c = self.bridge(torch.cat([ahead[rows, last], back[:, 0]], 1)).chunk(2, 1)
        return torch.cat([ahead, back], 2), h.tanh(), c


class Attending(Plain):
    """At each step the decoder also takes a weighted mean of the source's vectors."""

    def __init__(self, sources: int, targets: int, settings: TranslatorSettings) -> None:
        super().__init__(sources, targets, settings)
        self.query = nn.Linear(self.size, 2 * self.size, bias=False)
        self.merge = nn.Linear(3 * self.size, self.size)

    def encode(self, ids: Tensor, real: Tensor, drop: Dropout = NO_DROPOUT) -> State:
        return real, *self._read(ids, real, drop)

    def decode(
        self, ids: Tensor, state: State, drop: Dropout = NO_DROPOUT
    ) -> tuple[Tensor, Tensor | None, State]:
        real, source, *memory = state
        h, _, after = super().decode(ids, tuple(memory), drop)  # B × T × H
        scores = self.query(h) @ source.mT  # B × T × S
        attention = scores.masked_fill(~real[:, None], -torch.inf).softmax(2)
        summaries = self.merge(drop(torch.cat([attention @ source, h], 2), 0.5)).tanh()
        return summaries, attention, (real, source, *after)

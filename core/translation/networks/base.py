"""What the encoder-decoders share. B is the batch, S and T the lengths, and H the hidden size."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from core.neural.training.dropout import NO_DROPOUT, Dropout
from core.translation.settings import TranslatorSettings
from core.translation.units import END

State = tuple[Tensor, ...]
"""What the decoder has of the source and of its own output. Each part has the batch first."""


class EncoderDecoder(nn.Module):
    """The target's table of vectors also scores the output."""

    def __init__(self, sources: int, targets: int, settings: TranslatorSettings) -> None:
        super().__init__()
        assert settings.size
        self.size = settings.size
        self.sources = nn.Parameter(torch.empty(sources, self.size))
        self.targets = nn.Parameter(torch.empty(targets, self.size))
        self.bias = nn.Parameter(torch.empty(targets))

    def encode(self, ids: Tensor, real: Tensor, drop: Dropout = NO_DROPOUT) -> State:
        """B × S ids, and a mask of those that are not padding."""
        raise NotImplementedError

    def decode(
        self, ids: Tensor, state: State, drop: Dropout = NO_DROPOUT
    ) -> tuple[Tensor, Tensor | None, State]:
        """B × T ids in; B × T × H summaries, any B × T × S attention, and the new state out."""
        raise NotImplementedError

    def follow(
        self, source: tuple[Tensor, Tensor], targets: Tensor, drop: Dropout = NO_DROPOUT
    ) -> tuple[Tensor, Tensor | None]:
        """Teacher forcing: each piece of the targets is predicted from the true ones before it."""
        before = nn.functional.pad(targets[:, :-1], (1, 0), value=END)
        return self.decode(before, self.encode(*source, drop), drop)[:2]

    def logits(self, summaries: Tensor) -> Tensor:
        return nn.functional.linear(summaries, self.targets, self.bias)


def padded(runs: Sequence[Sequence[int] | np.ndarray]) -> tuple[Tensor, Tensor]:
    """Runs of ids as rows, and a mask of the real ones."""
    lengths = np.array(list(map(len, runs)))
    real = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(real.shape, END, np.int64)
    ids[real] = np.concatenate(runs)
    return torch.from_numpy(ids), torch.from_numpy(real)

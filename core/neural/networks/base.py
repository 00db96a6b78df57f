"""What the architectures share: a table of vectors going in, and a softmax coming out."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from core.messages import msg
from core.neural.layers import Layer, layer
from core.neural.settings import NeuralSettings
from core.neural.training.dropout import NO_DROPOUT, Dropout
from core.neural.training.start import start_weights

Memory = tuple[Tensor, ...]
"""What a network keeps of the text so far. Each part has the batch as its second dimension."""


class Network(nn.Module):
    """If tied, the table of input vectors also scores the output (Press and Wolf, 2017)."""

    def __init__(self, symbols: int, settings: NeuralSettings) -> None:
        super().__init__()
        assert settings.size
        self.size = settings.size
        self.embeddings = nn.Parameter(torch.empty(symbols, self.size))  # V × H
        self.outputs = None if settings.tied else nn.Parameter(torch.empty(symbols, self.size))
        self.bias = nn.Parameter(torch.empty(symbols))  # V

    def forward(
        self, vectors: Tensor, memory: Memory, drop: Dropout = NO_DROPOUT
    ) -> tuple[Tensor, Memory]:
        """T × B × H vectors in; a summary of the text up to each, and the memory, out.

        The memory is empty at the start of a text.
        """
        raise NotImplementedError

    def inner_layers(self) -> Iterable[Layer]:
        raise NotImplementedError

    def output_tables(self) -> list[Tensor]:
        """Side by side, they have a row for each symbol that is as wide as a summary."""
        return [self.embeddings if self.outputs is None else self.outputs]

    def reset(self, log_frequencies: Tensor, random: torch.Generator) -> None:
        start_weights(self, log_frequencies, random)

    def read(self, ids: Tensor, memory: Memory = ()) -> tuple[Tensor, Memory]:
        """As `forward`, from T × B ids."""
        return self(nn.functional.embedding(ids, self.embeddings), memory)

    def logits(self, summaries: Tensor) -> Tensor:
        first, *others = self.output_tables()
        logits = nn.functional.linear(summaries[..., : self.size], first, self.bias)  # … × V
        for table in others:
            logits += nn.functional.linear(summaries[..., self.size :], table)
        return logits

    def layers(self) -> list[Layer]:
        """From the token to the probabilities. Each array is listed once."""
        return [
            layer(msg("Look the token up"), "x = C[w]", self.size, C=self.embeddings),
            *self.inner_layers(),
            self.output_layer(),
            layer(msg("Softmax"), "P = exp(z) / Σ exp(z)", len(self.bias)),
        ]

    def output_layer(self) -> Layer:
        own = {} if self.outputs is None else {"O": self.outputs}
        formula = f"z = {'O' if own else 'C'} h + b"
        return layer(msg("Score every token"), formula, len(self.bias), **own, b=self.bias)

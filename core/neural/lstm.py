"""An LSTM language model whose input and output embeddings are one table (Press and Wolf, 2017)."""

import torch
from torch import Tensor, nn

Memory = tuple[Tensor, Tensor]


class Lstm(nn.Module):
    """B is the batch, T the time steps, V the symbols and H the hidden size."""

    def __init__(self, symbols: int, size: int) -> None:
        super().__init__()
        self.embeddings = nn.Parameter(torch.empty(symbols, size))  # V × H
        self.bias = nn.Parameter(torch.empty(symbols))  # V
        self.cell = nn.LSTM(size, size)

    def reset(self, log_frequencies: Tensor, random: torch.Generator) -> None:
        """Start as the unigram model, so that no step is spent on learning word frequencies."""
        with torch.no_grad():
            self.embeddings.uniform_(-0.1, 0.1, generator=random)
            self.bias.copy_(log_frequencies)
            bound = self.cell.hidden_size**-0.5
            for parameter in self.cell.parameters():
                parameter.uniform_(-bound, bound, generator=random)

    def forward(self, vectors: Tensor, memory: Memory | None) -> tuple[Tensor, Memory]:
        """T × B × H vectors in; T × B × H summaries of the text so far, and the memory, out."""
        return self.cell(vectors, memory)

    def logits(self, summaries: Tensor) -> Tensor:
        return nn.functional.linear(summaries, self.embeddings, self.bias)  # … × V

"""Gradient steps on a network: batches of running text, a sampled softmax and AdamW."""

import numpy as np
import torch
from torch import Tensor, nn

from core.neural.lstm import Lstm, Memory
from core.neural.settings import NeuralSettings

_STEPS, _ROWS = 24, 40  # the shape of a batch
_FEWEST_BATCHES = 25
_SAMPLED = 1000
_WEIGHT_DECAY = 0.05
_CLIP = 0.5


class Learner:
    """Reads the text as a ring, in several rows at once, and carries each row's memory along."""

    def __init__(self, ids: np.ndarray, counts: np.ndarray, settings: NeuralSettings) -> None:
        """`counts` holds how often each symbol occurs; the last but one is the unknown word."""
        assert settings.size and settings.dropout is not None
        self._random = torch.Generator().manual_seed(settings.seed)
        self._dropout = settings.dropout
        self._text = torch.from_numpy(ids[:-1])
        self._unknown = len(counts) - 2
        # A word seen once is often shown as the unknown word, which teaches the network about it.
        self._hidden = torch.from_numpy((counts == 1) * 0.5).float()
        self._hidden[self._unknown :] = 0
        expected = torch.from_numpy(counts).float()
        expected[self._unknown] += self._hidden.sum() + 0.1
        expected -= self._hidden

        rows = min(max(len(self._text) // (_STEPS * _FEWEST_BATCHES), 1), _ROWS)
        self.batch_tokens = rows * _STEPS
        self._places = torch.arange(_STEPS + 1)[:, None] + torch.arange(rows) * len(ids) // rows
        self._memory: Memory | None = None

        frequencies, noise = expected / expected.sum(), expected**0.5
        self._sampled = (noise * (_SAMPLED / noise.sum())).clamp(max=1)
        if len(counts) <= 2 * _SAMPLED:
            self._sampled[:] = 1
        left_out = (1 - self._sampled) * (1 - frequencies.double()) ** self.batch_tokens
        self._log_included = torch.log1p(-left_out).float()

        self.network = Lstm(len(counts), settings.size)
        self.network.reset(frequencies.log(), self._random)
        decayed = [p for p in self.network.parameters() if p.ndim > 1]
        others = [p for p in self.network.parameters() if p.ndim == 1]
        self._optimizer = torch.optim.AdamW(
            [
                {"params": decayed, "weight_decay": _WEIGHT_DECAY},
                {"params": others, "weight_decay": 0},
            ],
            betas=(0.9, 0.99),
            fused=True,
        )
        for table in (self.network.embeddings, self.network.bias):
            table.grad = torch.zeros_like(table)

    def step(self, rate: float) -> float:
        """Learn from the next batch, and return its loss.

        The softmax runs over the batch's own words and a random sample of the others. Each logit is
        corrected by the chance that its word is included (Jean et al., 2015).
        """
        batch = self._text[self._places % len(self._text)].long()  # (T + 1) × B
        self._places += _STEPS
        batch[self._chance(batch.shape) < self._hidden[batch]] = self._unknown
        included = self._chance(self._sampled.shape) < self._sampled
        included[batch] = True
        words = included.nonzero()[:, 0]
        batch = (included.cumsum(0) - 1)[batch]

        tables = self.network.embeddings, self.network.bias
        vectors, bias = (table.detach()[words].requires_grad_() for table in tables)
        inputs = self._drop(nn.functional.embedding(batch[:-1], vectors))
        summaries, memory = self.network(inputs, self._memory)
        self._memory = memory[0].detach(), memory[1].detach()
        corrected = bias - self._log_included[words]
        logits = nn.functional.linear(self._drop(summaries).flatten(0, 1), vectors, corrected)
        loss = nn.functional.cross_entropy(logits, batch[1:].flatten())

        self.network.cell.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_([vectors, bias, *self.network.cell.parameters()], _CLIP)
        gradients = [table.grad for table in tables]
        for gradient, rows in zip(gradients, (vectors, bias), strict=True):
            assert gradient is not None and rows.grad is not None
            gradient.index_copy_(0, words, rows.grad)
        for group in self._optimizer.param_groups:
            group["lr"] = rate
        self._optimizer.step()
        for gradient in gradients:
            assert gradient is not None
            gradient.index_fill_(0, words, 0)
        # Undoing the correction of the true words makes it an estimate of the full softmax's loss.
        return loss.item() - self._log_included[words][batch[1:]].mean().item()

    def _chance(self, shape: torch.Size) -> Tensor:
        return torch.rand(shape, generator=self._random)

    def _drop(self, values: Tensor) -> Tensor:
        """Dropout with one mask for all time steps of a row, from our own seeded generator."""
        if not self._dropout:
            return values
        return values * ((self._chance(values.shape[1:]) >= self._dropout) / (1 - self._dropout))

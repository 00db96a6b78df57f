"""The task of a language model: read on through a text, and predict each next token."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from core.neural.architectures import ARCHITECTURES
from core.neural.networks.base import Network
from core.neural.settings import NeuralSettings
from core.neural.softmax import SampledSoftmax, log_probabilities, rows_of
from core.neural.training.course import Course
from core.neural.training.dropout import Dropout
from core.neural.training.team import Team
from core.progress import Progress
from core.text.corpus import count_ids

_SAMPLE_STEPS, _SAMPLE_ROWS = 128, 32
_FRESH_EVERY = 32  # steps; so that the network also learns to start with nothing in mind


class RunningText(Course):
    """Reads the text as a ring, in several rows at once.

    Each row's memory is carried to the next step, but its gradient is not: this is truncated
    backpropagation through time.
    """

    network: Network

    def __init__(
        self,
        network: Network,
        ids: np.ndarray,
        sample: np.ndarray | None,
        settings: NeuralSettings,
        team: Team,
        write: Callable[[Network], str],
    ) -> None:
        """`ids` has a boundary at each end, and `sample` is from `validation_sample`."""
        super().__init__()
        assert settings.batch
        self.network, self._sample, self._write = network, sample, write
        self._text, self._settings, self._team = ids[:-1], settings, team
        symbols, rows = len(network.bias), settings.batch * team.size
        self.steps_per_epoch = len(self._text) / (rows * settings.span)
        self.guessing = math.log(symbols)
        # A word's vector is seldom moved, so it takes longer steps than the layers do.
        self.boosts = dict.fromkeys(("embeddings", "outputs"), ARCHITECTURES[settings.arch].boost)
        starts = (np.arange(rows) * len(self._text) // rows)[team.rank :: team.size]
        self._places = np.arange(settings.span + 1)[:, None] + starts

        # A word seen once is often shown as the unknown word, which teaches the network about it.
        counts, self._unknown = count_ids(self._text, symbols), symbols - 2
        self._hidden = (counts == 1) * 0.5
        self._hidden[self._unknown :] = 0
        expected = counts - self._hidden
        expected[self._unknown] += self._hidden.sum() + 0.1
        self._softmax = SampledSoftmax(expected)
        frequencies = torch.from_numpy(expected / expected.sum())
        network.reset(frequencies.log(), torch.Generator().manual_seed(settings.seed))

    def forward(self, step: int, random: np.random.Generator) -> Tensor:
        places = (self._places + step * self._settings.span) % len(self._text)
        batch = self._text[places].astype(np.int64)  # (T + 1) × B
        batch[random.random(batch.shape) < self._hidden[batch]] = self._unknown
        drop, shared = Dropout(self._settings.dropout or 0.0, random), self._team.size > 1
        ids = torch.from_numpy(batch[:-1]).to(self._team.device)
        vectors = rows_of(self.network.embeddings, ids.ravel(), shared).unflatten(0, ids.shape)
        memory = self.carried if step % _FRESH_EVERY else ()
        summaries, memory = self.network(drop(vectors), memory, drop)
        self.carried = tuple(part.detach() for part in memory)
        summaries = drop(summaries).flatten(0, 1)
        return self._softmax.loss(self.network, summaries, batch[1:].ravel(), random, shared)

    def check(self, progress: Progress) -> float | None:
        if self._sample is None:
            return None
        sample = torch.from_numpy(self._sample.T).long().to(self._team.device)  # (T + 1) × B
        summaries = self.network.read(sample[:-1])[0].flatten(0, 1)
        scores = log_probabilities(self.network, summaries, sample[1:].flatten(), progress)
        return -scores.mean().item()

    def example(self, network: nn.Module) -> str:
        assert isinstance(network, Network)
        return self._write(network)


def validation_sample(
    ids: np.ndarray, steps: int = _SAMPLE_STEPS, rows: int = _SAMPLE_ROWS
) -> np.ndarray:
    """Evenly spaced runs of a text as rows of `steps` + 1 ids, each from a sentence's start."""
    steps = min(len(ids) - 1, steps)
    openings = np.flatnonzero(ids[: len(ids) - steps] == ids[0])
    rows = min(math.ceil((len(ids) - 1) / steps), rows)
    starts = np.unique(openings[np.linspace(0, len(openings) - 1, rows).astype(np.int64)])
    return ids[starts[:, None] + np.arange(steps + 1)]

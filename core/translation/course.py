"""The task of a translator: predict each piece of a target from its source and those before."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from core.neural.training.course import Course
from core.neural.training.dropout import NO_DROPOUT, Dropout
from core.neural.training.start import start_weights
from core.neural.training.team import Team
from core.progress import Progress
from core.text.ranges import batches, offsets_of
from core.translation.networks.base import EncoderDecoder, padded
from core.translation.settings import ARCHITECTURES, TranslatorSettings
from core.translation.units import END, UNKNOWN

_SMOOTHING = 0.1  # the share of each answer that is spread over all pieces (Szegedy et al., 2016)
_CHECKED_AT_ONCE = 1500  # pieces


class Encoded(NamedTuple):
    sources: list[np.ndarray]
    targets: list[np.ndarray]

    @property
    def lengths(self) -> np.ndarray:
        return np.array([list(map(len, side)) for side in self])


class Translating(Course):
    network: EncoderDecoder

    def __init__(
        self,
        network: EncoderDecoder,
        pairs: Encoded,
        validation: Encoded,
        settings: TranslatorSettings,
        team: Team,
        write: Callable[[EncoderDecoder], str],
    ) -> None:
        super().__init__()
        assert settings.batch
        self.network, self._pairs, self._validation = network, pairs, validation
        self._settings, self._team, self._write = settings, team, write
        self._lengths = pairs.lengths
        self._batch_count = max(int(self._lengths[1].sum()) // settings.batch, 1)
        self.steps_per_epoch = self._batch_count / team.size
        self.guessing = math.log(len(network.bias))
        self.boosts = dict.fromkeys(("sources", "targets"), ARCHITECTURES[settings.arch].boost)
        self._batches = functools.lru_cache(1)(self._batches_of)

        # A piece seen once is often shown as the unknown one, which teaches the network about it.
        self._hidden = (np.bincount(np.concatenate(pairs.sources)) == 1) * 0.25
        self._hidden[END] = 0
        counts = np.bincount(np.concatenate(pairs.targets), minlength=len(network.bias)) + 1.0
        frequencies = torch.from_numpy(counts / counts.sum())
        start_weights(network, frequencies.log(), torch.Generator().manual_seed(settings.seed))

    def forward(self, step: int, random: np.random.Generator) -> Tensor:
        """Its gradient is the smoothed loss's, and its value the plain one's."""
        epoch, place = divmod(step * self._team.size + self._team.rank, self._batch_count)
        chosen = self._batches(epoch)[place].tolist()
        sources = [self._pairs.sources[i] for i in chosen]
        sources = [np.where(random.random(len(s)) < self._hidden[s], UNKNOWN, s) for s in sources]
        batch = Encoded(sources, [self._pairs.targets[i] for i in chosen])
        summaries, losses, scores = self._losses(
            batch, Dropout(self._settings.dropout or 0, random)
        )
        # The mean of ln P over all pieces needs no N × V array: it is the mean logit, less ln Σ.
        mean = summaries @ self.network.targets.mean(0) + self.network.bias.mean()
        extra = _SMOOTHING * (scores - mean).mean()
        return losses.mean() + extra - extra.detach()

    def check(self, progress: Progress) -> float | None:
        pairs = self._validation
        if not pairs.sources:
            return None
        order, total = np.argsort(lengths := pairs.lengths[1]), 0.0
        for first, end in batches(offsets_of(lengths[order]), _CHECKED_AT_ONCE):
            progress.check()
            some = Encoded(*([side[i] for i in order[first:end]] for side in pairs))
            total += self._losses(some, NO_DROPOUT)[1].sum().item()
        return total / int(lengths.sum())

    def example(self, network: nn.Module) -> str:
        assert isinstance(network, EncoderDecoder)
        return self._write(network)

    def _losses(self, batch: Encoded, drop: Dropout) -> tuple[Tensor, Tensor, Tensor]:
        """For each real piece of the targets: its summary, its −ln P and its logit."""
        network, device = self.network, self._team.device
        ids, real, targets, wanted = (t.to(device) for side in batch for t in padded(side))
        summaries = drop(network.follow((ids, real), targets, drop)[0][wanted])
        targets = targets[wanted]
        losses = nn.functional.cross_entropy(network.logits(summaries), targets, reduction="none")
        vectors = nn.functional.embedding(targets, network.targets)
        return summaries, losses, (summaries * vectors).sum(1) + network.bias[targets]

    def _batches_of(self, epoch: int) -> list[np.ndarray]:
        """Pairs of like lengths go together, so that little is padding."""
        random = np.random.default_rng([self._settings.seed, epoch])
        order = np.argsort(self._lengths.max(0) + 2 * random.random(self._lengths.shape[1]))
        ends = np.cumsum(self._lengths[1, order])
        cuts = np.searchsorted(ends, np.linspace(0, ends[-1], self._batch_count + 1)[1:-1], "right")
        parts = np.split(order, cuts)
        return [parts[at] for at in random.permutation(len(parts))]

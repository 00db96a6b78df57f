"""What the loop asks of a task."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np
from torch import Tensor, nn

from core.progress import Progress


class Course(nn.Module):
    """A network, with the batches that it learns from and the check that judges it."""

    network: nn.Module
    steps_per_epoch: float  # for the whole team
    guessing: float  # the loss of a blind guess
    boosts: Mapping[str, float] = MappingProxyType({})  # factors on named weights' learning rate
    carried: tuple[Tensor, ...] = ()  # what one step leaves for the next, beyond the weights

    def forward(self, step: int, random: np.random.Generator) -> Tensor:
        """The loss of this process's batch. All chance comes from `random`, so a run can resume."""
        raise NotImplementedError

    def check(self, progress: Progress) -> float | None:
        """The loss on validation data, if there is any."""
        raise NotImplementedError

    def example(self, network: nn.Module) -> str:
        """Something to read, made with a frozen copy of the network."""
        raise NotImplementedError

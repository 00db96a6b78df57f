"""Dropout from a run's own generator, so that nothing else in the process can disturb it."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor


@dataclass(frozen=True)
class Dropout:
    rate: float = 0.0
    random: np.random.Generator | None = None

    def __call__(self, values: Tensor, strength: float = 1.0) -> Tensor:
        """Silence a share `rate` × `strength` of the values, and scale the rest up to match."""
        level = min(round(256 * self.rate * strength), 255)
        if not level or not self.random:
            return values
        # One random byte a value takes a tenth of the time of torch's own draws.
        draws = self.random.bit_generator.random_raw(values.numel() // 8 + 1)
        kept = np.asarray(draws).view(np.uint8)[: values.numel()] >= level
        scales = torch.from_numpy(kept * np.float32(256 / (256 - level)))
        return values * scales.view(values.shape).to(values.device)


NO_DROPOUT = Dropout()

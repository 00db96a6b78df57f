"""A figure that is one sum over another, with its uncertainty by the bootstrap (Efron, 1979)."""

import functools
import math
from dataclasses import dataclass

import numpy as np

DRAWS = 1000
_FEWEST_GROUPS, _MOST_GROUPS = 10, 2000


@dataclass(frozen=True, eq=False)
class Ratio:
    """Each sentence or trial has a term in both sums."""

    above: np.ndarray
    below: np.ndarray

    @classmethod
    def share(cls, hits: list[bool]) -> Ratio:
        return cls(np.array(hits, np.int64), np.ones(len(hits), np.int64))

    @property
    def value(self) -> float:
        return float(self.above.sum() / self.below.sum())

    @property
    def has_interval(self) -> bool:
        return int(np.count_nonzero(self.below)) >= _FEWEST_GROUPS and math.isfinite(self.value)

    @functools.cached_property
    def draws(self) -> np.ndarray:
        """Its value on other texts drawn from this one. Ratios of one length get the same texts."""
        firsts = np.arange(0, len(self.above), -(-len(self.above) // _MOST_GROUPS))
        drawn = np.random.default_rng(0).integers(len(firsts), size=(DRAWS, len(firsts)))
        above, below = (np.add.reduceat(s, firsts)[drawn].sum(1) for s in (self.above, self.below))
        return above / np.maximum(below, 1)

    @property
    def interval(self) -> tuple[float, float]:
        return middle(self.draws)


def middle(draws: np.ndarray) -> tuple[float, float]:
    """The range of the middle 95%."""
    low, high = np.quantile(draws, [0.025, 0.975]).tolist()
    return low, high

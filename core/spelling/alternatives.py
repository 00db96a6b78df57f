"""For each right word or character, the others that it may have been typed for."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.text.ranges import offsets_of
from core.text.vocabulary import pack, unpack


@dataclass(frozen=True, eq=False)
class Alternatives:
    words: list[str]  # in their usual case
    offsets: np.ndarray  # word i may stand for the entries offsets[i] to offsets[i + 1]
    meant: np.ndarray
    log_channel: np.ndarray  # ln P(typed | meant)

    @classmethod
    def of(
        cls,
        words: Sequence[str],
        pairs: np.ndarray,
        log_channel: np.ndarray,
        promise: np.ndarray,
        most: int,
    ) -> Alternatives:
        """Of the pairs (typed, meant), each typed word keeps its `most` promising."""
        order = np.lexsort((-promise, pairs[:, 0]))
        typed = pairs[order, 0]
        order = order[np.arange(len(order)) - np.searchsorted(typed, typed) < most]
        used, ids = np.unique(pairs[order], return_inverse=True)
        typed, meant = ids.reshape(-1, 2).T
        offsets = offsets_of(np.bincount(typed, minlength=len(used)))
        tables = meant.astype(np.int32), log_channel[order].astype(np.float32)
        return cls([words[i] for i in used.tolist()], offsets, *tables)

    @functools.cached_property
    def rows(self) -> dict[str, int]:
        return {word.lower(): row for row, word in enumerate(self.words)}

    def arrays(self) -> dict[str, np.ndarray]:
        tables = {"offsets": self.offsets, "meant": self.meant, "log_channel": self.log_channel}
        return tables | {"words": pack(self.words)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Alternatives:
        return cls(
            unpack(arrays["words"]), arrays["offsets"], arrays["meant"], arrays["log_channel"]
        )

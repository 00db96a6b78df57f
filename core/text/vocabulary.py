"""The words that a model knows."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import batched
from typing import Self

import numpy as np

from core.messages import UserError, msg

_PACKED_AT_ONCE = 20_000  # words; no other thread runs meanwhile


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Words in their viewed forms, commonest first. A word's place is its id."""

    words: list[str]
    counts: np.ndarray
    usual: list[str]  # how each word is most often written: America for america

    @classmethod
    def uncounted(cls, words: list[str], usual: list[str] | None = None) -> Self:
        """Of words that came without a text, in the order given."""
        return cls(words, np.zeros(len(words), np.int64), usual or words)

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self.index

    @functools.cached_property
    def index(self) -> dict[str, int]:
        # A loop lets other threads run, where one call of `dict` would hold them all up.
        return {word: at for at, word in enumerate(self.words)}

    @functools.cached_property
    def _packed(self) -> tuple[np.ndarray, np.ndarray]:
        """The words' bytes, and where each begins."""
        data = pack(["", *self.words])
        return data, np.flatnonzero(data == ord("\n"))[:-1] + 1

    def starting_with(self, prefix: str) -> np.ndarray:
        """The ids of the words that begin with a prefix."""
        data, starts = self._packed
        ids = np.arange(len(self))
        for at, byte in enumerate(prefix.replace("\n", " ").encode()):
            ids = ids[data[starts[ids] + at] == byte]
        return ids

    def cut(self, min_count: int = 1, max_size: int | None = None) -> Vocabulary:
        """The commonest words, which keep their ids. It is an error if none is left."""
        size = min(size_at(self.counts, min_count), max_size or len(self))
        return Vocabulary(self.words[:size], self.counts[:size], self.usual[:size])

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            "vocabulary.words": pack(self.words),
            "vocabulary.counts": self.counts,
            "vocabulary.usual": pack(self.usual),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Vocabulary:
        packed, spelt = arrays["vocabulary.words"], arrays["vocabulary.usual"]
        words = unpack(packed)
        usual = words if np.array_equal(packed, spelt) else unpack(spelt)
        counts = arrays["vocabulary.counts"]
        if not len(words) == len(usual) == len(counts):
            raise ValueError("the vocabulary's lists differ in length")
        return cls(words, counts, usual)


def size_at(counts: np.ndarray, min_count: int) -> int:
    """How many words occur so often. It is an error if none does."""
    if size := int(np.count_nonzero(counts >= min_count)):
        return size
    raise UserError(
        msg(
            "No word occurs {wanted:,} times: the highest count is {highest:,}. "
            "Lower the minimum count.",
            wanted=min_count,
            highest=int(counts.max(initial=0)),
        )
    )


def pack(words: list[str]) -> np.ndarray:
    """Words as UTF-8, each followed by a line feed, which no word contains."""
    parts = batched(words, _PACKED_AT_ONCE, strict=False)
    return np.frombuffer(b"".join("\n".join([*part, ""]).encode() for part in parts), np.uint8)


def unpack(data: np.ndarray) -> list[str]:
    return data.tobytes().decode().split("\n")[:-1]

"""Sentence pairs in one direction, and their parts for training, validation and testing."""

import functools
import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from core.messages import Message, UserError, msg
from core.text.chinese import simplified
from core.text.pairs import Columns

_SHARE, _MOST_HELD_OUT, _FEWEST_TO_SPLIT = 0.05, 1000, 40


@dataclass(frozen=True, eq=False)
class Pairs:
    name: str
    sources: list[str]
    targets: list[str]

    def __len__(self) -> int:
        return len(self.sources)

    @functools.cached_property
    def fingerprint(self) -> str:
        text = "\n".join([*self.sources, *self.targets])
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]

    def select(self, mask: np.ndarray) -> Pairs:
        kept = np.flatnonzero(mask).tolist()
        return Pairs(self.name, [self.sources[i] for i in kept], [self.targets[i] for i in kept])


class Parts(NamedTuple):
    training: Pairs
    validation: Pairs
    test: Pairs


@dataclass(frozen=True)
class Direction:
    """Which column is translated into which."""

    columns: Columns
    source: str
    target: str

    @classmethod
    def of(cls, columns: Columns, source: str | None = None, target: str | None = None) -> Self:
        """A column that is not named is the likeliest of the rest."""
        named = [columns.named(one) if one else None for one in (source, target)]
        rest = (name for name in columns.likeliest if name not in named)
        source, target = (one or next(rest) for one in named)
        if source == target:
            raise UserError(msg("Choose two different columns."))
        return cls(columns, source, target)

    def turned(self, source: str, target: str) -> Self:
        """To put one side's column on the other side swaps them."""
        if source == target:
            source, target = self.target, self.source
        return type(self)(self.columns, source, target)

    @functools.cached_property
    def notes(self) -> list[Message]:
        sides = self.columns.cells[self.source], self.columns.cells[self.target]
        halves = sum(bool(a) != bool(b) for a, b in zip(*sides, strict=True))
        return [msg("Rows left out, with one side empty: {count:,}.", count=halves)] * bool(halves)

    @functools.cached_property
    def pairs(self) -> Pairs:
        """Without the rows in which a side is empty."""
        sides = self.columns.cells[self.source], self.columns.cells[self.target]
        filled = np.array(list(map(all, zip(*sides, strict=True))), bool)
        if not filled.any():
            raise UserError(msg("No row of {name} has text on both sides.", name=self.columns.name))
        return Pairs(self.columns.name, *sides).select(filled)

    @functools.cached_property
    def parts(self) -> Parts:
        return split(self.pairs)


def hashes_of(sentences: Sequence[str]) -> np.ndarray:
    """Case, spaces, punctuation and the form of Chinese characters make no difference."""
    lines = simplified("\n".join(sentences)).casefold().split("\n") if sentences else []
    return np.array(
        [zlib.crc32("".join(filter(str.isalnum, s)).encode()) for s in lines], np.uint32
    )


def split(pairs: Pairs, test: bool = True) -> Parts:
    """Pairs that share a sentence, on either side, stay together. The direction has no say."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    hashes, nodes = np.unique(hashes_of(pairs.sources + pairs.targets), return_inverse=True)
    links = coo_array((np.ones(len(pairs)), nodes.reshape(2, -1)), (len(hashes),) * 2)
    groups = connected_components(links, directed=False)[1]
    lowest = hashes[np.unique(groups, return_index=True)[1]].astype(np.uint64)
    groups = groups[nodes[: len(pairs)]]
    share = min(_SHARE, _MOST_HELD_OUT / len(pairs)) * (len(pairs) >= _FEWEST_TO_SPLIT)
    draws = (lowest * 0x9E3779B1 % 2**32 / 2**32)[groups]
    draws[np.bincount(groups)[groups] > share * len(pairs) / 2] = 1  # it would swamp its part
    validating, testing = draws < share, (share <= draws) & (draws < 2 * share) & test
    return Parts(*map(pairs.select, (~(validating | testing), validating, testing)))

"""Replacing each type by its pieces: a word by its viewed form, or by its characters."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from core.kernel import kernel
from core.text.ranges import offsets_of
from core.text.scan import intern
from core.text.vocabulary import pack


@kernel
def _expand(ids: np.ndarray, offsets: np.ndarray, values: np.ndarray) -> np.ndarray:
    size = 0
    for old in ids:
        size += offsets[old + 1] - offsets[old]
    expanded = np.empty(size, np.int32)
    at = 0
    for old in ids:
        for piece in range(offsets[old], offsets[old + 1]):
            expanded[at] = values[piece]
            at += 1
    return expanded


@kernel
def _totals(ids: np.ndarray, offsets: np.ndarray, groups: np.ndarray) -> np.ndarray:
    totals = np.zeros(len(groups), np.int64)
    for group in range(len(groups) - 1):
        total = totals[group]
        for at in range(groups[group], groups[group + 1]):
            total += offsets[ids[at] + 1] - offsets[ids[at]]
        totals[group + 1] = total
    return totals


@dataclass(frozen=True, eq=False)
class Pieces:
    """Old type t becomes the new types `ids[offsets[t]:offsets[t + 1]]`: none, one or several."""

    types: list[str]
    ids: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, pieces: Sequence[Sequence[str]]) -> Pieces:
        index: dict[str, int] = {}
        ids = [index.setdefault(piece, len(index)) for piece in chain.from_iterable(pieces)]
        return cls(list(index), np.array(ids, np.int32), offsets_of(list(map(len, pieces))))

    @classmethod
    def of_words(cls, words: list[str]) -> Pieces:
        """Each old type becomes one word, or nothing if that is empty."""
        text = pack(words).copy()  # writable, or the kernel would be compiled a second time
        ends = np.flatnonzero(text == 10).astype(np.uint32)
        starts = np.append(np.uint32(0), ends + 1)[:-1]
        kept = np.flatnonzero(starts < ends)
        ids, firsts = intern(text, starts[kept], ends[kept])
        types = list(map(words.__getitem__, kept[firsts].tolist()))
        return cls(types, ids, offsets_of(starts < ends))

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @functools.cached_property
    def single_ids(self) -> np.ndarray:
        """Where no type has several pieces: the new id of each old type, or -1 if it has none."""
        ids = np.full(len(self.offsets) - 1, -1, np.int32)
        ids[self.lengths > 0] = self.ids
        return ids

    def by_count(self, old_counts: np.ndarray) -> tuple[Pieces, np.ndarray]:
        """The same with the new types numbered commonest first, and their counts."""
        weights = np.repeat(old_counts, self.lengths)
        counts = np.bincount(self.ids, weights, len(self.types)).astype(np.int64)
        order = np.argsort(-counts, kind="stable")
        ranks = np.empty(len(order), np.int32)
        ranks[order] = np.arange(len(order))
        types = list(map(self.types.__getitem__, order.tolist()))
        return Pieces(types, ranks[self.ids], self.offsets), counts[order]

    def expand(self, tokens: np.ndarray) -> np.ndarray:
        """The new ids for a run of old ids."""
        return _expand(tokens, self.offsets, self.ids)

    def regroup(self, tokens: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Offsets into a run of old ids, as offsets into its expansion."""
        return _totals(tokens, self.offsets, groups)

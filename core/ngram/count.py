"""Counting: ids with boundaries go in, a trie comes out.

Places in the text are grouped by their word. Each order then refines the groups of the order
before by one more word. Groups with different first words never meet, so threads share them out.
"""

import numpy as np

from core.kernel import kernel
from core.ngram.trie import Trie
from core.progress import Progress
from core.text.corpus import count_ids
from core.text.ranges import batches, offsets_of

_PLACES_PER_BATCH = 200_000
_SHORT_RUN = 32


def count(ids: np.ndarray, symbols: int, order: int, progress: Progress) -> Trie:
    """`ids` begins and ends with the boundary, which is the last of the symbols."""
    # The text is read as a ring: its last boundary also starts its first sentence.
    ring = np.concatenate([ids, np.resize(ids[1:], order)])
    offsets = offsets_of(count_ids(ids[1:], symbols))
    places = _group_places(ids, offsets)

    def count_batch(span: tuple[int, int]) -> list[list[np.ndarray]]:
        groups = offsets[span[0] : span[1] + 1] - offsets[span[0]]
        windows = _windows(ring, places[offsets[span[0]] : offsets[span[1]]], order)
        rows = np.arange(len(windows))
        seen = np.full(symbols, -1, np.int32)
        words = np.arange(*span, dtype=np.int32)
        levels = []
        for n in range(1, order + 1):
            levels.append([words, np.diff(groups).astype(np.uint32)])
            if n < order:
                progress.check()
                continuations = _continuations(windows, rows, groups, seen)
                ended = words == (symbols - 1 if n > 1 else -1)
                rows, groups, words, children = _refine(windows, n + 1, rows, groups, ended)
                levels[-1] += [continuations, children]
        return levels

    parts = progress.part(0, 0.9).map(count_batch, batches(offsets, _PLACES_PER_BATCH))
    levels = offsets_of([1, *(sum(len(part[n][0]) for part in parts) for n in range(order))])

    def join(column: int, orders: int, *root: int) -> np.ndarray:
        """Join one column of all batches, and let go of the batches' own copies."""
        progress.check()
        pieces = [part[n].pop(column) for n in range(orders) for part in parts]
        return np.concatenate([np.array(root, np.uint32 if column else np.int32), *pieces])

    children = join(3, order - 1, 1, symbols)
    return Trie(
        levels=levels,
        children=np.cumsum(children, out=children),
        continuations=join(2, order - 1, 0),
        counts=join(1, order, len(places)),
        words=join(0, order, 0),
    )


@kernel
def _group_places(ids: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    places = np.empty(len(ids) - 1, np.uint32)
    free = offsets.copy()
    for place in range(1, len(ids)):
        places[free[ids[place]]] = place
        free[ids[place]] += 1
    return places


@kernel
def _windows(ring: np.ndarray, places: np.ndarray, order: int) -> np.ndarray:
    """For each place: the word before it, then the n-gram that starts there."""
    windows = np.empty((len(places), order + 1), np.int32)
    for row, place in enumerate(places):
        for column in range(order + 1):
            windows[row, column] = ring[place + column - 1]
    return windows


@kernel
def _continuations(
    windows: np.ndarray, rows: np.ndarray, groups: np.ndarray, seen: np.ndarray
) -> np.ndarray:
    """How many different words stand before each group's n-gram."""
    seen[:] = -1
    continuations = np.zeros(len(groups) - 1, np.uint32)
    for group in range(len(continuations)):
        for at in range(groups[group], groups[group + 1]):
            before = windows[rows[at], 0]
            continuations[group] += seen[before] != group
            seen[before] = group
    return continuations


@kernel
def _sort(keys: np.ndarray, first: int, end: int, spare: np.ndarray, tally: np.ndarray) -> None:
    """Sort a run of keys by their upper half: by insertion if short, else a byte at a time."""
    if end - first <= _SHORT_RUN:
        for i in range(first + 1, end):
            key, at = keys[i], i
            while at > first and keys[at - 1] > key:
                keys[at] = keys[at - 1]
                at -= 1
            keys[at] = key
        return
    largest, shift = 0, 32
    for i in range(first, end):
        largest |= keys[i]
    while shift < 64 and largest >> shift:
        tally[:] = 0
        for i in range(first, end):
            tally[(keys[i] >> shift) & 255] += 1
        at = first
        for byte in range(256):
            tally[byte], at = at, at + tally[byte]
        for i in range(first, end):
            byte = (keys[i] >> shift) & 255
            spare[tally[byte]] = keys[i]
            tally[byte] += 1
        for i in range(first, end):
            keys[i] = spare[i]
        shift += 8


@kernel
def _refine(
    windows: np.ndarray, column: int, rows: np.ndarray, groups: np.ndarray, ended: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Split each group by its next word, unless its sentence has ended.

    Returns the new rows, groups and words, and the number of new groups in each old one.
    """
    keys, spare = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
    tally = np.empty(256, np.int64)
    finer = np.empty(len(rows) + 1, np.int64)
    words = np.empty(len(rows), np.int32)
    children = np.zeros(len(groups) - 1, np.uint32)
    end = found = 0
    for group in range(len(children)):
        if ended[group]:
            continue
        first = end
        for at in range(groups[group], groups[group + 1]):
            keys[end] = np.int64(windows[rows[at], column]) << 32 | rows[at]
            end += 1
        if end - first > 1:
            _sort(keys, first, end, spare, tally)
        previous = -1
        for at in range(first, end):
            if keys[at] >> 32 != previous:
                previous = words[found] = keys[at] >> 32
                finer[found] = at
                found += 1
                children[group] += 1
            keys[at] &= 0xFFFFFFFF
    finer[found] = end
    return keys[:end], finer[: found + 1], words[:found].copy(), children

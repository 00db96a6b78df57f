"""Counting: ids with boundaries go in, a trie comes out.

Places in the text are grouped by their word. Each order then refines the groups of the order
before by one more word. Groups with different first words never meet, so threads share them out.
"""

from itertools import pairwise

import numpy as np

from core.kernel import kernel
from core.ngram.counts import Counts
from core.progress import Progress
from core.text.corpus import count_ids
from core.text.ranges import batches, offsets_of

_PLACES_PER_BATCH = 200_000
_SHORT_RUN = 32


def count(ids: np.ndarray, symbols: int, order: int, marks: bool, progress: Progress) -> Counts:
    """`ids` begins and ends with the boundary, the last symbol. It is counted only with `marks`."""
    boundary = symbols - 1
    skipped = -1 if marks else boundary
    offsets = offsets_of(count_ids(ids[1:], symbols))
    places = _group_places(ids, offsets)
    if not marks:
        offsets[-1] = offsets[-2]

    def count_batch(span: tuple[int, int]) -> list[list[np.ndarray]]:
        groups = offsets[span[0] : span[1] + 1] - offsets[span[0]]
        windows = _windows(ids, places[offsets[span[0]] : offsets[span[1]]], order)
        rows = np.arange(len(windows))
        seen = np.full(symbols, -1, np.int32)
        words = np.arange(*span, dtype=np.int32)
        levels = []
        for n in range(1, order + 1):
            levels.append([words, np.diff(groups).astype(np.uint32)])
            if n < order:
                progress.check()
                continuations = _continuations(windows, rows, groups, seen, skipped)
                ended = words == (boundary if n > 1 else -1)
                rows, groups, words, children = _refine(
                    windows, n + 1, rows, groups, ended, skipped
                )
                levels[-1] += [continuations, children]
        return levels

    # Each column has room for as many n-grams as there are places; unused pages cost no memory.
    room = max(len(places), symbols)
    columns = [[np.empty(room, np.uint32) for _ in range(order - lack)] for lack in (0, 0, 1, 1)]
    sizes = [0] * order
    for batch in progress.part(0, 0.9).stream(count_batch, batches(offsets, _PLACES_PER_BATCH)):
        for n, level in enumerate(batch):
            for column, part in zip(columns, level, strict=False):
                column[n][sizes[n] : sizes[n] + len(part)] = part
            sizes[n] += len(level[0])
    places, roots = np.zeros(0), ([0], [offsets[-1]], [0], [1, symbols])
    words, counts, continuations, children = progress.part(0.9, 1).map(
        lambda at: _joined(roots[at], columns[at], sizes), range(len(columns))
    )
    np.cumsum(children, out=children)
    return Counts(offsets_of([1, *sizes]), words.view(np.int32), children, counts, continuations)


def _joined(root: list[int], orders: list[np.ndarray], sizes: list[int]) -> np.ndarray:
    """The root's entries, then each order's, which is let go as soon as it has been copied."""
    edges = offsets_of([len(root), *sizes[: len(orders)]])
    joined = np.empty(edges[-1], np.uint32)
    joined[: len(root)] = root
    for first, end in pairwise(edges[1:]):
        joined[first:end] = orders.pop(0)[: end - first]
    return joined


@kernel
def _group_places(ids: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    places = np.empty(len(ids) - 1, np.uint32)
    free = offsets.copy()
    for place in range(1, len(ids)):
        places[free[ids[place]]] = place
        free[ids[place]] += 1
    return places


@kernel
def _windows(ids: np.ndarray, places: np.ndarray, order: int) -> np.ndarray:
    """For each place: the word before it, then the n-gram that starts there.

    The text is read as a ring: its last boundary also starts its first sentence.
    """
    windows = np.empty((len(places), order + 1), np.int32)
    for row, place in enumerate(places):
        for column in range(order + 1):
            at = place + column - 1
            windows[row, column] = ids[at if at < len(ids) else at % (len(ids) - 1)]
    return windows


@kernel
def _continuations(
    windows: np.ndarray, rows: np.ndarray, groups: np.ndarray, seen: np.ndarray, skipped: int
) -> np.ndarray:
    """How many different words stand before each group's n-gram."""
    seen[:] = -1
    continuations = np.zeros(len(groups) - 1, np.uint32)
    for group in range(len(continuations)):
        for at in range(groups[group], groups[group + 1]):
            before = windows[rows[at], 0]
            continuations[group] += (seen[before] != group) & (before != skipped)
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
    windows: np.ndarray,
    column: int,
    rows: np.ndarray,
    groups: np.ndarray,
    ended: np.ndarray,
    skipped: int,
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
            word = windows[rows[at], column]
            keys[end] = np.int64(word) << 32 | rows[at]
            end += word != skipped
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

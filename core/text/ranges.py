"""Arithmetic on offsets: arrays in which group i runs from offsets[i] to offsets[i + 1]."""

from itertools import pairwise

import numpy as np


def offsets_of(lengths: np.ndarray | list[int]) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def sum_groups(values: np.ndarray, offsets: np.ndarray, dtype: type = np.int64) -> np.ndarray:
    """The sum of each group; 0 for an empty one. The groups must cover `values`."""
    filled = offsets[:-1] < offsets[1:]
    sums: np.ndarray = np.zeros(len(filled), dtype)
    sums[filled] = np.add.reduceat(values, offsets[:-1][filled], dtype=dtype)
    return sums


def batches(offsets: np.ndarray, size: int) -> list[tuple[int, int]]:
    """Runs of whole groups, as (first, past the last), with about `size` items in each run."""
    marks = np.arange(int(offsets[0]) + size, int(offsets[-1]), size, dtype=offsets.dtype)
    return list(pairwise(sorted({0, *np.searchsorted(offsets, marks).tolist(), len(offsets) - 1})))

"""Splitting the lines of one section of an ARPA file into numbers and words."""

from typing import NamedTuple

import numpy as np

from core.kernel import kernel
from core.text.numerals import POWERS, parse_number

FINE, BAD_FIELDS, BAD_NUMBER, ABOVE_ONE = range(4)
_LOWEST, _HIGHEST = -300.0, 99.0  # powers of ten that a double holds, with room for products
_MINUS_INFINITY = tuple(b"-inf")


class Lines(NamedTuple):
    starts: np.ndarray  # of the words, `order` of them a line
    ends: np.ndarray
    probabilities: np.ndarray  # logarithms to base 10
    weights: np.ndarray
    fault: int
    place: int  # the byte at which the line with the fault begins


def split_lines(data: np.ndarray, first: int, order: int) -> Lines:
    """The lines from byte `first` on. The data ends in a line feed."""
    return Lines(*_split(data, first, order, POWERS))


@kernel
def _number(data: np.ndarray, first: int, end: int, powers: np.ndarray) -> float:
    """NaN if the bytes are no number."""
    value = parse_number(data, first, end, powers)
    if not np.isnan(value):
        return max(value, _LOWEST)
    for k in range(4):
        if first + k >= end or data[first + k] | 32 != _MINUS_INFINITY[k]:
            return np.nan
    return _LOWEST


@kernel
def _is_gap(byte: int) -> bool:
    return byte <= 32 and (byte == 32 or byte == 9 or byte == 10 or byte == 13)


@kernel
def _split(
    data: np.ndarray, at: int, order: int, powers: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, int, int]:
    most = (len(data) - at) // (2 * order + 2) + 1
    starts, ends = np.empty(most * order, np.uint32), np.empty(most * order, np.uint32)
    probabilities, weights = np.empty(most), np.empty(most)
    rows, fault, line = 0, FINE, at
    while at < len(data) and fault == FINE:
        line, fields, probability, weight = at, 0, 0.0, 0.0
        while data[np.uint64(at)] != 10:
            if _is_gap(data[np.uint64(at)]):
                at += 1
                continue
            first = at
            while not _is_gap(data[np.uint64(at)]):
                at += 1
            if fields == 0:
                probability = _number(data, first, at, powers)
            elif fields <= order:
                word = np.uint64(rows * order + fields - 1)
                starts[word], ends[word] = first, at
            else:
                weight = _number(data, first, at, powers)
            fields += 1
        at += 1
        if fields and not order < fields <= order + 2:
            fault = BAD_FIELDS
        elif np.isnan(probability) or not weight <= _HIGHEST:
            fault = BAD_NUMBER
        elif probability > 0:
            fault = ABOVE_ONE
        elif fields:
            probabilities[rows], weights[rows] = probability, weight
            rows += 1
    words = rows * order
    return starts[:words], ends[:words], probabilities[:rows], weights[:rows], fault, line

"""Splitting a run of a vector file's bytes into words and numbers."""

from typing import NamedTuple

import numpy as np

from core.kernel import kernel
from core.text.numerals import POWERS, parse_number

LONGEST_WORD = 10_000
_LARGEST = 1e17  # so that a vector's squared length is finite in 32 bits


class Rows(NamedTuple):
    words: np.ndarray  # their bytes, each followed by a line feed
    matrix: np.ndarray
    end: int  # the first byte that was not taken: of a faulty or an unfinished row, if any


def text_rows(data: bytes, dim: int) -> Rows:
    """For whole lines. A word is all that stands before a line's last `dim` fields."""
    return Rows(*_text_rows(np.frombuffer(data, np.uint8), dim, POWERS))


def binary_rows(data: bytes, dim: int) -> Rows:
    words, numbers, end = _binary_rows(np.frombuffer(data, np.uint8), 4 * dim)
    return Rows(words, numbers.view("<f4"), end)


def is_sound(matrix: np.ndarray) -> bool:
    return bool(matrix.max(initial=0) < _LARGEST and matrix.min(initial=0) > -_LARGEST)


@kernel
def _is_gap(byte: int) -> bool:
    return byte <= 32 and (byte == 32 or byte == 9 or byte == 13)


@kernel
def _text_rows(
    data: np.ndarray, dim: int, powers: np.ndarray
) -> tuple[np.ndarray, np.ndarray, int]:
    matrix = np.empty((len(data) // (2 * dim + 1) + 1, dim), np.float32)
    words, rows, size, line = np.empty(len(data), np.uint8), 0, 0, 0
    while line < len(data):
        end = line
        while data[np.uint64(end)] != 10:
            end += 1
        at, fields = end, 0
        while True:
            while at > line and _is_gap(data[np.uint64(at - 1)]):
                at -= 1
            last = at
            while at > line and not _is_gap(data[np.uint64(at - 1)]):
                at -= 1
            if at == line and fields < dim:
                break
            value = parse_number(data, at, last, powers) if at < last else np.nan
            if fields == dim or not abs(value) < _LARGEST:
                break
            matrix[rows, dim - 1 - fields], fields = value, fields + 1
        if fields == dim:
            first = line
            while first < last and _is_gap(data[first]):
                first += 1
            for k in range(at, last if at > first and not np.isnan(value) else at):
                fields += data[k] == ord(".")  # a number too many, not the end of a phrase
            if first == last:  # the word is itself a space
                last = first + (first < end and _is_gap(data[first]) and _is_gap(data[first + 1]))
                fields += first == last
            if fields > dim:
                break
            for k in range(first, last):
                words[size], size = data[k], size + 1
            words[size], size, rows = 10, size + 1, rows + 1
        elif fields or last > line:
            break
        line = end + 1
    return words[:size].copy(), matrix[:rows], line


@kernel
def _binary_rows(data: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray, int]:
    """A row is a word, a space and `width` bytes. A line feed may stand between rows."""
    numbers = np.empty((len(data) // (width + 1), width), np.uint8)
    words, rows, size, taken = np.empty(len(data), np.uint8), 0, 0, 0
    while True:
        first = taken
        while first < len(data) and (data[first] == 10 or data[first] == 13):
            first += 1
        at = first
        while at < len(data) and data[at] != 32 and data[at] != 10 and data[at] != 0:
            at += 1
        if at + 1 + width > len(data) or data[at] != 32:
            return words[:size].copy(), numbers[:rows], taken
        for k in range(first, at + (first == at)):
            words[size], size = data[k], size + 1
        source, target = data[at + 1 : at + 1 + width], numbers[rows]
        for k in range(width):
            target[k] = source[k]
        words[size], size, rows, taken = 10, size + 1, rows + 1, at + 1 + width

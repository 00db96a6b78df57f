"""The error model: P(typed | word), from learned edits of short strings (Brill and Moore, 2000).

Both words are cut into aligned pieces of up to three characters, such as ie → ei or ent$ → ant$,
and the likeliest way to cut them counts. `tools/learn_errors.py` learns the table.
"""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.kernel import kernel
from core.storage.arrays import load_arrays
from resources import FOLDER

TABLE = FOLDER / "tables" / "spelling-errors.safetensors"
ALPHABET = "abcdefghijklmnopqrstuvwxyz' ^$?"  # ^ and $ are the word's ends; ? is anything else
LONGEST_PIECE = 3
COST_UNIT = 0.125  # costs are −ln P, in bytes of this unit
ERROR_RATE = 0.03  # P(a word is misspelt at all); the table holds P(edit | it is)

_NEVER = 255
_UNSEEN_COST = round(9.5 / COST_UNIT)
_CODES = bytes((ALPHABET.find(chr(byte)) % len(ALPHABET)) + 1 for byte in range(256))


class Edit(NamedTuple):
    meant: str
    typed: str
    probability: float


def unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def piece_code(piece: str) -> int:
    """Five bits for each character, the first in the lowest."""
    return sum(code << 5 * i for i, code in enumerate(_codes(piece).tolist()))


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("ascii", "replace").translate(_CODES), np.uint8)


@dataclass(frozen=True, eq=False)
class Channel:
    rows: np.ndarray  # by the code of a typed piece: its row in `costs`, or 0 if it has none
    columns: np.ndarray  # the same for the piece that was meant
    costs: np.ndarray

    @classmethod
    def load(cls, path: Path = TABLE) -> "Channel":
        rules = load_arrays(path)[1]
        single = np.arange(32)  # nothing, or one character
        indices = []
        for codes in (rules["typed"], rules["meant"]):
            known = np.union1d(codes, single)
            indices.append(np.zeros(32**LONGEST_PIECE, np.int32))
            indices[-1][known] = np.arange(1, len(known) + 1)
        rows, columns = indices
        costs = np.full((rows.max() + 1, columns.max() + 1), _NEVER, np.uint8)
        costs[np.ix_(rows[single], columns[single])] = _UNSEEN_COST
        costs[rows[rules["typed"]], columns[rules["meant"]]] = rules["costs"]
        costs[rows[single], columns[single]] = 0
        return cls(rows, columns, costs)

    def log_probabilities(self, typed: str, words: Sequence[str]) -> np.ndarray:
        """ln P(typed | word) for each word. All are in lower case."""
        return math.log(ERROR_RATE) - COST_UNIT * self._align(typed, words)[0]

    def edits(self, typed: str, word: str) -> list[Edit]:
        """The changes along the likeliest way from a word to what was typed."""
        _, totals, moves = self._align(typed, [word])
        word, typed = f"^{unaccented(word)}$", f"^{unaccented(typed)}$"
        i, j, edits = len(word), len(typed), []
        while i or j:
            a, b = moves[i, j].tolist()
            if cost := totals[i, j] - totals[i - a, j - b]:
                edits.append(Edit(word[i - a : i], typed[j - b : j], math.exp(-COST_UNIT * cost)))
            i, j = i - a, j - b
        return edits[::-1]

    def _align(self, typed: str, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        joined = unaccented(f"^{'$^'.join(words)}$" if words else "")
        codes = _codes(joined)
        ends = np.flatnonzero(codes == _CODES[ord("$")]) + 1
        typed_codes = _codes(f"^{unaccented(typed)}$")
        return _align(self.rows, self.columns, self.costs, typed_codes, codes, ends)


@kernel
def _pieces(index: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """At [end, length]: the place in the cost table of the piece that ends there."""
    pieces = np.zeros((len(codes) + 1, LONGEST_PIECE + 1), np.int32)
    for end in range(len(codes) + 1):
        code = 0
        pieces[end, 0] = index[0]
        for length in range(1, min(end, LONGEST_PIECE) + 1):
            code = code << 5 | codes[end - length]
            pieces[end, length] = index[code]
    return pieces


@kernel
def _align(
    rows: np.ndarray,
    columns: np.ndarray,
    costs: np.ndarray,
    typed: np.ndarray,
    words: np.ndarray,
    ends: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word's least cost; and for the last word, the table of costs and the best moves."""
    typed_pieces, word_pieces = _pieces(rows, typed), _pieces(columns, words)
    longest = start = 0
    for end in ends:
        longest, start = max(longest, end - start), end
    totals = np.zeros((longest + 1, len(typed) + 1), np.int64)
    moves = np.zeros((longest + 1, len(typed) + 1, 2), np.int64)
    least = np.empty(len(ends))
    start = 0
    for number, end in enumerate(ends):
        for i in range(end - start + 1):
            for j in range(0 if i else 1, len(typed) + 1):
                lowest = 1 << 30
                for a in range(min(i, LONGEST_PIECE) + 1):
                    column = word_pieces[start + i, a]
                    for b in range(0 if a else 1, min(j, LONGEST_PIECE) + 1 if column else 0):
                        cost = costs[typed_pieces[j, b], column]
                        if cost != _NEVER and totals[i - a, j - b] + cost < lowest:
                            lowest = totals[i - a, j - b] + cost
                            moves[i, j, 0], moves[i, j, 1] = a, b
                totals[i, j] = lowest
        least[number], start = totals[end - start, len(typed)], end
    return least, totals, moves

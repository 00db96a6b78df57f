"""How likely a misspelling is, by learned edits of short strings (Brill and Moore, 2000).

Both words are cut into aligned pieces of up to three characters, such as ie → ei or ent$ → ant$,
and the likeliest way to cut them counts.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.kernel import kernel
from core.spelling.letters import letters_of, piece_code, piece_of, unaccented

LONGEST_PIECE = 3
COST_UNIT = 0.125  # costs are −ln P, in bytes of this unit

_NEVER = 255
_UNSEEN_COST = round(9 / COST_UNIT)
_BAND = 3  # how much further than their lengths differ the two words may drift apart


class Edit(NamedTuple):
    meant: str
    typed: str
    probability: float


@dataclass(frozen=True, eq=False)
class Edits:
    rows: np.ndarray  # by the code of a typed piece: its row in `costs`, or 0 if it has none
    columns: np.ndarray  # the same for the piece that was meant
    costs: np.ndarray

    @classmethod
    def from_rules(cls, rules: Mapping[str, np.ndarray]) -> Edits:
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
        return cls(rows, columns, costs)

    def log_probabilities(self, typed: Sequence[str], words: Sequence[str]) -> np.ndarray:
        """For each pair in lower case, the sum of ln P(edit | the word is misspelt)."""
        return -COST_UNIT * self._align(typed, words)[0]

    def changes(self, typed: str, word: str) -> list[Edit]:
        """Those along the likeliest way from a word to what was typed."""
        _, totals, moves = self._align([typed], [word])
        word, typed = f"^{unaccented(word)}$", f"^{unaccented(typed)}$"
        i, j, edits = len(word), len(typed), []
        while i or j:
            a, b = divmod(int(moves[i, j]), 4)
            if cost := totals[i, j] - totals[i - a, j - b]:
                edits.append(Edit(word[i - a : i], typed[j - b : j], math.exp(-COST_UNIT * cost)))
            i, j = i - a, j - b
        return edits[::-1]

    def draw(self, word: str, random: np.random.Generator) -> str:
        """A word of ASCII letters with one edit, each as often as misspellings have it."""
        text, codes = f"^{word}$", np.flatnonzero(self.rows)
        spans = [
            (a, b)
            for a in range(len(text))
            for b in range(a, min(a + LONGEST_PIECE, len(text)) + 1)
        ]
        columns = self.columns[[piece_code(text[a:b]) for a, b in spans]]
        costs = self.costs[np.ix_(self.rows[codes], columns)]
        chances = (np.exp(-COST_UNIT * costs) * (costs != _NEVER)).ravel()
        for drawn in random.choice(len(chances), 20, p=chances / chances.sum()).tolist():
            (a, b), piece = spans[drawn % len(spans)], piece_of(int(codes[drawn // len(spans)]))
            typed = re.fullmatch(r"\^([a-z']+)\$", text[:a] + piece + text[b:])
            if typed and typed[1] != word:
                return typed[1]
        return word

    def _align(self, typed: Sequence[str], words: Sequence[str]) -> tuple[np.ndarray, ...]:
        ours, theirs = letters_of(typed, edges=True), letters_of(words, edges=True)
        pieces = _pieces(self.rows, ours.codes), _pieces(self.columns, theirs.codes)
        return _align(
            self.costs, *pieces, ours.characters, ours.ends, theirs.characters, theirs.ends
        )


@kernel
def _pieces(index: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """At [end, length]: the place in the cost table of the piece that ends there."""
    pieces = np.zeros((len(codes) + 1, LONGEST_PIECE + 1), np.uint32)
    for end in range(len(codes) + 1):
        code = 0
        pieces[end, 0] = index[0]
        for length in range(1, min(end, LONGEST_PIECE) + 1):
            code = code << 5 | codes[end - length]
            pieces[end, length] = index[code]
    return pieces


@kernel
def _align(
    costs: np.ndarray,
    typed_pieces: np.ndarray,
    word_pieces: np.ndarray,
    typed: np.ndarray,
    typed_ends: np.ndarray,
    words: np.ndarray,
    word_ends: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair's least cost; and for the last pair, the table of costs and the best moves."""
    u, far, least = np.uint64, 1 << 24, np.empty(len(word_ends))
    totals, moves = np.zeros((0, 0), np.int64), np.zeros((0, 0), np.uint8)
    for pair in range(len(least)):
        t, w = (typed_ends[pair - 1] + 1, word_ends[pair - 1] + 1) if pair else (0, 0)
        m, n = typed_ends[pair] - t, word_ends[pair] - w
        if max(m, n) >= len(totals):
            size = 2 * max(m, n)
            totals, moves = np.zeros((size, size), np.int64), np.zeros((size, size), np.uint8)
        for i in range(n + 1):
            for j in range(0 if i else 1, m + 1):
                lowest = far << 4  # a cost, with its move in the four lowest bits
                if min(m - n, 0) - _BAND <= j - i <= max(m - n, 0) + _BAND:
                    if i and j and typed[u(t + j - 1)] == words[u(w + i - 1)]:
                        lowest = totals[u(i - 1), u(j - 1)] << 4 | 5
                    for a in range(min(i, LONGEST_PIECE) + 1):
                        column = word_pieces[u(w + i), u(a)]
                        for b in range(0 if a else 1, min(j, LONGEST_PIECE) + 1):
                            cost = np.int64(costs[typed_pieces[u(t + j), u(b)], column])
                            cost += totals[u(i - a), u(j - b)] + far * (cost == _NEVER)
                            lowest = min(lowest, cost << 4 | a << 2 | b)
                totals[u(i), u(j)], moves[u(i), u(j)] = lowest >> 4, lowest & 15
        least[pair] = totals[n, m]
    return least, totals, moves

"""How likely a spelling is by a word's sound: each phone is written with up to three letters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.kernel import kernel
from core.spelling.edits import COST_UNIT
from core.spelling.letters import letters_of

PHONES = """AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW
    B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH""".split()  # noqa: SIM905
VOWELS = 15  # they come first
CHUNKS = 32**3
FIRST_PHONE = ord("0")  # in text, a phone is this character plus its place
_LEAST = 1e-25

# How likely a chunk is that the table lacks, by its code: of no letters, one, two or three.
UNSEEN = np.repeat([1e-3, 1e-4, 1e-7, 1e-10], [1, 31, 32**2 - 32, CHUNKS - 32**2])


def as_text(phones: Sequence[str]) -> str:
    return "".join(chr(FIRST_PHONE + PHONES.index(phone)) for phone in phones)


def begins_with_vowel(phones: str) -> bool:
    return ord(phones[0]) - FIRST_PHONE < VOWELS


def rows_of(phones: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The table's row for each phone of each pronunciation, and where each ends.

    A word's last phone is spelt in its own ways, so it has a row of its own.
    """
    data = np.frombuffer("\n".join([*phones, ""]).encode(), np.uint8).astype(np.int64)
    ends = np.flatnonzero(data == ord("\n"))
    return 2 * (data - FIRST_PHONE) + (np.roll(data, -1) == ord("\n")), ends


@dataclass(frozen=True, eq=False)
class Sounds:
    table: np.ndarray  # at [row, chunk]: P(these letters | this phone)
    pronunciations: Mapping[str, str]  # of words in lower case; several are separated by spaces

    @classmethod
    def from_rules(cls, rules: Mapping[str, np.ndarray], said: Mapping[str, str]) -> Sounds:
        table = np.tile(UNSEEN.astype(np.float32), (2 * len(PHONES), 1))
        table[rules["phones"], rules["chunks"]] = np.exp(-COST_UNIT * rules["chunk_costs"])
        return cls(table, said)

    def log_probabilities(self, typed: Sequence[str], words: Sequence[str]) -> np.ndarray:
        """For each pair, ln P(typed | the word's sound); NaN if that is not known."""
        ways = [self.pronunciations.get(word, "").split() for word in words]
        pairs = np.repeat(np.arange(len(words)), list(map(len, ways)))
        spelt, phones = letters_of(typed), [way for several in ways for way in several]
        found = spell(
            self.table,
            *rows_of(phones),
            spelt.codes,
            spelt.starts[pairs],
            spelt.ends[pairs],
            _NO_TALLY,
            np.zeros(0),
        )
        best = np.full(len(words), np.nan)
        np.fmax.at(best, pairs, np.log(found + _LEAST))
        return best


_NO_TALLY = np.zeros((0, 0))


@kernel
def spell(
    table: np.ndarray,
    rows: np.ndarray,
    row_ends: np.ndarray,
    codes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    tally: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """P(spelling | phones) for each pair, summed over all ways to share out the letters.

    With `weights`, how often each phone took each chunk is added to `tally`, for learning.
    """
    found = np.zeros(len(row_ends))
    for pair in range(len(found)):
        phones = rows[row_ends[pair - 1] + 1 if pair else 0 : row_ends[pair]]
        n, m = len(phones), ends[pair] - starts[pair]
        chunks, ahead = np.zeros((m + 1, 4), np.uint64), np.zeros((2, n + 1, m + 1))
        for j in range(1, m + 1):
            for size in range(1, min(j, 3) + 1):
                chunks[j, size] = chunks[j, size - 1] << 5 | codes[starts[pair] + j - size]
        ahead[0, 0, 0] = ahead[1, n, m] = 1  # the sums from the start, and from the end
        for i in range(n):
            for j in range(m + 1):
                for size in range(min(j, 3) + 1):
                    ahead[0, i + 1, j] += ahead[0, i, j - size] * table[phones[i], chunks[j, size]]
        found[pair] = ahead[0, n, m]
        for i in range(n - 1 if len(weights) and found[pair] else -1, -1, -1):
            for j in range(m + 1):
                for size in range(min(j, 3) + 1):
                    rest = table[phones[i], chunks[j, size]] * ahead[1, i + 1, j]
                    ahead[1, i, j - size] += rest
                    share = ahead[0, i, j - size] * rest / found[pair]
                    tally[phones[i], chunks[j, size]] += weights[pair] * share
    return found

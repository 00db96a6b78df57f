"""The price of an unknown word: the probability of its spelling, the same for every model.

Without it, a model would look better for knowing fewer words. The spelling model is a trigram
model of symbols: each of a to z, and one symbol each for the digits, the Chinese characters, all
other characters and the word's edge. A second factor then picks the character within its symbol.
"""

import functools
import string
from collections.abc import Sequence

import numpy as np

from core.storage.arrays import load_arrays
from resources import FOLDER

TABLE = FOLDER / "tables" / "unknown-words.safetensors"
DIGIT, HAN, OTHER, EDGE = range(26, 30)
FIRST_HAN, PAST_HAN = 0x4E00, 0xA000

_CAPITAL = 0.05
_CODE_POINTS = 0x110000


def symbol_of(character: str) -> int:
    if character.isascii() and character.isalnum():
        return DIGIT if character.isdigit() else ord(character.lower()) - ord("a")
    return HAN if FIRST_HAN <= ord(character) < PAST_HAN else OTHER


@functools.cache
def _tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """ln P(symbol | the two before); and by code point, its symbol and ln P(it | that symbol)."""
    arrays = load_arrays(TABLE)[1]
    symbols, shares = np.full(_CODE_POINTS, OTHER), np.full(_CODE_POINTS, 0.1 / _CODE_POINTS)
    shares[:0x600] = 0.4 / 0x600  # Latin to Hebrew
    for characters, share in (
        (string.punctuation + " ", 0.5 / (len(string.punctuation) + 1)),
        (string.digits, 1 / 10),
        (string.ascii_lowercase, 1 - _CAPITAL),
        (string.ascii_uppercase, _CAPITAL),
    ):
        codes = list(characters.encode())
        symbols[codes], shares[codes] = list(map(symbol_of, characters)), share
    shares = np.log(shares)
    symbols[FIRST_HAN:PAST_HAN], shares[FIRST_HAN:PAST_HAN] = HAN, arrays["chinese"]
    symbols[ord("\n")], shares[ord("\n")] = EDGE, 0
    return arrays["trigrams"], symbols.astype(np.uint8), shares


def spelling_log_probabilities(words: Sequence[str]) -> np.ndarray:
    """ln P(spelling) of each. Over all strings, the probabilities sum to at most one."""
    trigrams, of_code, shares = _tables()
    codes = np.frombuffer("\n".join(["\n", *words, ""]).encode("utf-32-le"), np.uint32)
    symbols = of_code[codes]
    first = np.where(symbols[1:-1] == EDGE, EDGE, symbols[:-2])
    each = trigrams[first, symbols[1:-1], symbols[2:]] + shares[codes[2:]]
    return np.add.reduceat(each, np.flatnonzero(symbols[1:-1] == EDGE))


@functools.lru_cache(maxsize=65_536)
def spelling_log_probability(word: str) -> float:
    return float(spelling_log_probabilities([word])[0])

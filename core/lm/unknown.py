"""The price of an unknown word: the probability of its spelling, the same for every model.

Without it, a model would look better for knowing fewer words. The spelling model is a trigram
model of symbols: each of a to z, and one symbol each for the digits, the Chinese characters, all
other characters and the word's edge. A second factor then picks the character within its symbol.
"""

import functools
import math
import string

from core.storage.arrays import load_arrays
from resources import FOLDER

TABLE = FOLDER / "tables" / "unknown-words.safetensors"
DIGIT, HAN, OTHER, EDGE = range(26, 30)
FIRST_HAN, PAST_HAN = 0x4E00, 0xA000

_CAPITAL = 0.05
_CODE_POINTS = 0x110000
_PLAIN_SIGNS = frozenset(string.punctuation + " ")


def symbol_of(character: str) -> int:
    if character.isascii() and character.isalnum():
        return DIGIT if character.isdigit() else ord(character.lower()) - ord("a")
    return HAN if FIRST_HAN <= ord(character) < PAST_HAN else OTHER


@functools.cache
def _tables() -> tuple[list[list[list[float]]], list[float]]:
    arrays = load_arrays(TABLE)[1]
    return arrays["trigrams"].tolist(), arrays["chinese"].tolist()


@functools.lru_cache(maxsize=65_536)
def spelling_log_probability(word: str) -> float:
    """ln P(spelling). Over all strings, the probabilities sum to at most one."""
    trigrams, chinese = _tables()
    total, first, second = 0.0, EDGE, EDGE
    for character in word:
        symbol = symbol_of(character)
        total += trigrams[first][second][symbol]
        if symbol == HAN:
            total += chinese[ord(character) - FIRST_HAN]
        else:
            total += math.log(_share(character, symbol))
        first, second = second, symbol
    return total + trigrams[first][second][EDGE]


def _share(character: str, symbol: int) -> float:
    """P(character | its symbol)."""
    if symbol == DIGIT:
        return 1 / 10
    if symbol != OTHER:
        return _CAPITAL if character.isupper() else 1 - _CAPITAL
    if character in _PLAIN_SIGNS:
        return 0.5 / len(_PLAIN_SIGNS)
    return 0.4 / 0x600 if ord(character) < 0x600 else 0.1 / _CODE_POINTS  # Latin to Hebrew; rest

"""Lists of strings as arrays, for the kernels of the error model."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

ALPHABET = "abcdefghijklmnopqrstuvwxyz' ^$?"  # ^ and $ are a word's ends; ? is anything else

_CODES = np.array([ALPHABET.find(chr(byte)) % len(ALPHABET) + 1 for byte in range(128)], np.uint8)


class Letters(NamedTuple):
    characters: np.ndarray  # code points
    codes: np.ndarray  # 1 + the place in the alphabet
    starts: np.ndarray
    ends: np.ndarray


def letters_of(words: Sequence[str], edges: bool = False) -> Letters:
    """With `edges`, each word stands between ^ and $."""
    before, after = ("^", "$\n") if edges else ("", "\n")
    text = before + (after + before).join(words) + after if words else ""
    characters = np.frombuffer(bytearray(unaccented(text).encode("utf-32-le")), np.uint32)
    ends = np.flatnonzero(characters == ord("\n"))
    return Letters(
        characters, _CODES.take(characters, mode="clip"), np.append(0, ends + 1)[:-1], ends
    )


def piece_code(piece: str) -> int:
    """Five bits for each character, the first in the lowest."""
    return sum(int(_CODES[ord(character)]) << 5 * i for i, character in enumerate(piece))


def piece_of(code: int) -> str:
    return "".join(ALPHABET[(code >> at & 31) - 1] for at in range(0, code.bit_length(), 5))


def unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))

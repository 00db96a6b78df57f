"""What ARPA files are called, and what the symbols in them are called."""

import bz2
import functools
import gzip
import lzma
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from core.text.reading import WORD_END

START, END, UNKNOWN = "<s>", "</s>", ("<unk>", "<UNK>")
SPACE = "<space>"
READING = b"# Wordbench reading: "
"""Begins a comment before `\\data\\` that says how the model cuts and folds text."""

_RESERVED = re.compile(rf"\\*(?:{'|'.join((START, END, *UNKNOWN, SPACE))})")


class Compression(NamedTuple):
    magic: bytes
    open: Callable[..., Any]
    compress: Callable[[Any], bytes]  # its results may be joined into one file


COMPRESSIONS = {
    ".gz": Compression(b"\x1f\x8b", gzip.open, functools.partial(gzip.compress, compresslevel=3)),
    ".bz2": Compression(b"BZh", bz2.open, bz2.compress),
    ".xz": Compression(b"\xfd7zXZ", lzma.open, functools.partial(lzma.compress, preset=1)),
}


def is_arpa_name(path: Path) -> bool:
    return path.name.lower().endswith((".arpa", *(f".arpa{suffix}" for suffix in COMPRESSIONS)))


def escaped(word: str) -> str:
    """A word of the text that looks like a marker gets a backslash before it."""
    if word == WORD_END:
        return SPACE
    return f"\\{word}" if word[-1] == ">" and _RESERVED.fullmatch(word) else word


def unescaped(word: str) -> str:
    return word[1:] if word[0] == "\\" and _RESERVED.fullmatch(word) else word

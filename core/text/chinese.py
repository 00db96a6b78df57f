"""Cutting runs of Chinese characters into words, and folding traditional characters."""

import functools
import math
import re
from collections.abc import Sequence
from itertools import accumulate, compress, filterfalse, pairwise
from typing import Any

import numpy as np

from core.progress import Progress
from core.text.scan import HAN_RANGES

HAN = re.compile("[{}]".format("".join(f"{chr(a)}-{chr(b)}" for a, b in HAN_RANGES)))

_CHARACTERS_PER_CALL = 40_000  # the segmenter holds the interpreter lock, so calls stay short
_TRADITIONAL_SHARE = 0.03
_LONGEST_PHRASE = 12
_NAME_TAGS = frozenset({"nr", "nrt", "nrfg", "ns"})
_PHRASE_TAGS = frozenset({"i", "l"})
_LOG_TOTAL = math.log(60e6)  # the sum of the frequencies in the segmenter's dictionary
_SPACE = 32


@functools.cache
def _converter(name: str) -> Any:
    """Making one may take 0.1 s, in which no other thread runs."""
    import opencc

    return opencc.OpenCC(name)


@functools.cache
def _simplifier() -> np.ndarray:
    """Each code point's simplified form, by OpenCC. One character always gives one."""
    table = np.arange(0x110000, dtype=np.uint32)
    first, last = 0x3400, 0x9FFF
    converted = _converter("t2s").convert(" ".join(map(chr, range(first, last + 1))))
    table[first : last + 1] = [ord(character[0]) for character in converted.split(" ")]
    return table


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def _text(codes: np.ndarray) -> str:
    return codes.tobytes().decode("utf-32-le")


def simplified(text: str) -> str:
    return text if text.isascii() else _text(_simplifier()[_codes(text)])


def is_traditional(text: str) -> bool:
    codes = _codes(text)
    return bool(np.count_nonzero(_simplifier()[codes] != codes) > _TRADITIONAL_SHARE * len(codes))


def traditional(text: str) -> str:
    return _converter("s2tw").convert(text)


class Segmenter:
    """Jieba, with the whole phrases in its dictionary (今天天气) cut into their words."""

    def __init__(self, user_words: tuple[str, ...]) -> None:
        import rjieba

        # The module has one ready, which takes 50 MB. Words are added only to one of our own.
        self._jieba: Any = rjieba.Jieba() if user_words else rjieba
        # Each word that has been met, with spaces where it is cut again.
        self._finer = {form: form for word in user_words for form in (word, simplified(word))}
        for word in self._finer:
            self._jieba.add_word(word, 1_000_000, None)

    def spaced(self, lines: str, progress: Progress) -> str:
        """Runs of characters, a line each, with spaces between their words."""
        parts, at = [], 0
        while at < len(lines):
            progress.check()
            end = lines.rfind("\n", at, at + _CHARACTERS_PER_CALL) + 1 or at + _CHARACTERS_PER_CALL
            parts.append(self._space(lines[at:end]))
            at = end
        return " ".join(parts)

    def refined(self, words: list[str], progress: Progress) -> str:
        """The words, a line each, with spaces where a phrase is cut into shorter words.

        Names stay whole. Only a three-character set phrase may shed a single character, so
        麦克风 and most idioms stay whole too.
        """
        new = list(filterfalse(self._finer.__contains__, words))
        plain = simplified("\n".join(new)).split("\n")
        entries = list(compress(zip(new, plain, strict=False), map(self._jieba.has_word, plain)))
        tags = dict(self._jieba.tag("\n".join(entry for _, entry in entries), False))
        progress.check()
        finer = dict(zip(new, new, strict=True))
        for word, entry in entries:
            tag = tags.get(entry)
            if tag not in _NAME_TAGS and (len(word) > 3 or tag in _PHRASE_TAGS):
                pieces = self._refine(entry)
                if word != entry:
                    cuts = accumulate(map(len, pieces), initial=0)
                    pieces = [word[start:end] for start, end in pairwise(cuts)]
                finer[word] = " ".join(pieces) or word
        self._finer |= finer
        return "\n".join(map(self._finer.__getitem__, words))

    def _space(self, text: str) -> str:
        """The dictionary is simplified, so traditional text is cut where its simplified form is."""
        if not is_traditional(text):
            return " ".join(self._jieba.cut(text))
        restored = _codes(" ".join(self._jieba.cut(simplified(text)))).copy()
        restored[restored != _SPACE] = _codes(text)
        return _text(restored)

    def _refine(self, word: str) -> Sequence[str]:
        """The likeliest cut of an entry into shorter words; nothing if it is one word."""
        if len(word) > _LONGEST_PHRASE:
            return ()
        shortest = 1 if len(word) == 3 else 2
        if len(word) == 4:  # most phrases, and there is only one way to cut them
            halves = word[:2], word[2:]
            return halves if all(map(self._jieba.has_word, halves)) else ()
        best: dict[int, tuple[float, tuple[str, ...]]] = {0: (0.0, ())}
        for end in (*range(shortest, len(word) - shortest + 1), len(word)):
            cuts = [
                (score + math.log(self._jieba.suggest_freq(piece)) - _LOG_TOTAL, (*pieces, piece))
                for start, (score, pieces) in best.items()
                if shortest <= len(piece := word[start:end]) < len(word)
                and self._jieba.has_word(piece)
            ]
            if cuts:
                best[end] = max(cuts)
        pieces = best.get(len(word), (0.0, ()))[1]
        return pieces if len(pieces) < len(word) else ()


@functools.lru_cache(maxsize=4)
def segmenter(user_words: tuple[str, ...]) -> Segmenter:
    """One segmenter for each user word list, since loading its dictionary takes 0.2 s."""
    return Segmenter(user_words)

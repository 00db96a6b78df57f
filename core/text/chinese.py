"""Cutting runs of Chinese characters into words."""

import functools
import math
import re
from collections.abc import Sequence

from core.progress import Progress
from core.text.scan import HAN_RANGES

HAN = re.compile("[{}]".format("".join(f"{chr(a)}-{chr(b)}" for a, b in HAN_RANGES)))

_RUNS_PER_CALL = 1000  # the segmenter holds the interpreter lock, so calls stay short
_LONGEST_PHRASE = 12
_NAME_TAGS = frozenset({"nr", "nrt", "nrfg", "ns"})
_PHRASE_TAGS = frozenset({"i", "l"})
_LOG_TOTAL = math.log(60e6)  # the sum of the frequencies in the segmenter's dictionary


class Segmenter:
    """Jieba, with the whole phrases in its dictionary (今天天气) cut into their words."""

    def __init__(self, user_words: tuple[str, ...]) -> None:
        import rjieba

        self._jieba = rjieba.Jieba()
        self._finer: dict[str, Sequence[str]] = {word: (word,) for word in user_words}
        for word in user_words:
            self._jieba.add_word(word, 1_000_000, None)

    def cut(self, runs: Sequence[str], progress: Progress) -> list[list[str]]:
        """The words of each run."""
        words: list[list[str]] = [[]]
        for first in range(0, len(runs), _RUNS_PER_CALL):
            progress.update(first / len(runs))
            for word in self._jieba.cut("\n".join(runs[first : first + _RUNS_PER_CALL]) + "\n"):
                if word == "\n":
                    words.append([])
                elif len(word) < 3:
                    words[-1].append(word)
                else:
                    if word not in self._finer:
                        self._finer[word] = self._refine(word)
                    words[-1] += self._finer[word]
        return words[:-1]

    def _refine(self, word: str) -> Sequence[str]:
        """The likeliest cut of an entry into shorter words, or the entry if it is one word.

        Names stay whole. Only a three-character set phrase may shed a single character, so
        麦克风 and most idioms stay whole too.
        """
        if len(word) > _LONGEST_PHRASE or not self._jieba.has_word(word):
            return (word,)
        tag = self._jieba.tag(word, False)[0][1]
        if tag in _NAME_TAGS:
            return (word,)
        shortest = 1 if len(word) == 3 and tag in _PHRASE_TAGS else 2
        best: dict[int, tuple[float, tuple[str, ...]]] = {0: (0.0, ())}
        for end in range(shortest, len(word) + 1):
            cuts = [
                (score + math.log(self._jieba.suggest_freq(piece)) - _LOG_TOTAL, (*pieces, piece))
                for start, (score, pieces) in best.items()
                if shortest <= len(piece := word[start:end]) < len(word)
                and self._jieba.has_word(piece)
            ]
            if cuts:
                best[end] = max(cuts)
        pieces = best.get(len(word), (0.0, ()))[1]
        return pieces if 0 < len(pieces) < len(word) else (word,)


@functools.lru_cache(maxsize=4)
def segmenter(user_words: tuple[str, ...]) -> Segmenter:
    """One segmenter for each user word list, since loading its dictionary takes 0.2 s."""
    return Segmenter(user_words)

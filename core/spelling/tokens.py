"""A text as the checker sees it: words, signs and single Chinese characters, in sentences."""

import functools
import re
from dataclasses import dataclass

import numpy as np

from core.lm.protocol import END
from core.spelling.markup import CLEAR, OPAQUE
from core.text.chinese import HAN, simplified
from core.text.forms import is_word, plain
from core.text.pieces import Pieces
from core.text.ranges import offsets_of
from core.text.tokenizer import corpus_of

_JOINED = re.compile(rf"(?:{CLEAR}{{1,3}}|[\[\]´‘`])[A-Za-z]")
_CLOSING = frozenset(".!?。！？…”\"’'")


@dataclass(frozen=True, eq=False)
class Tokens:
    """END stands before, between and after the sentences."""

    text: str
    words: list[str]  # the types, in plain spelling and simplified characters; END is the last
    sizes: np.ndarray  # of each type as it is written
    ids: np.ndarray
    starts: np.ndarray  # in code points
    firsts: np.ndarray  # for each token, the first that may be its context
    limits: np.ndarray  # and the first after it that may not

    @classmethod
    def of(cls, text: str) -> Tokens:
        """Only a blank line, and no other line break, ends a sentence."""
        corpus = corpus_of(text.replace("\n", " ").replace("\0", "\n"))
        pieces = Pieces.of([word if HAN.match(word) else (word,) for word in corpus.types])
        counts = pieces.lengths[corpus.ids]
        places = np.cumsum(corpus.text & 0xC0 != 0x80)[corpus.starts] - 1
        starts = np.repeat(places - offsets_of(counts)[:-1], counts) + np.arange(counts.sum())
        edges, end = pieces.regroup(corpus.ids, corpus.sentence_offsets), len(pieces.types)
        ids = np.insert(pieces.expand(corpus.ids), edges, end)
        words = [*(simplified(plain(word) or word) for word in pieces.types), END]

        at, ends = np.arange(len(ids)), ids == end
        opaque = np.array([word.startswith(OPAQUE) for word in words])[ids]
        closed = np.roll(np.array([word[0] in _CLOSING for word in words])[ids], 1)
        firsts = np.maximum.accumulate(np.where(ends | opaque, at + opaque, 0))
        limits = np.where(ends | opaque, at + (ends & closed), len(ids))
        return cls(
            text,
            words,
            np.array([*map(len, pieces.types), 0]),
            ids,
            np.insert(starts, edges, 0),
            firsts,
            np.minimum.accumulate(limits[::-1])[::-1],
        )

    @functools.cached_property
    def openings(self) -> np.ndarray:
        """A mask of the first word of each sentence."""
        words = np.cumsum(np.array(list(map(is_word, self.words)))[self.ids])
        before = np.maximum.accumulate(np.where(self.ids == len(self.words) - 1, words, 0))
        return (words == before + 1) & (np.diff(words, prepend=0) > 0)

    def word(self, at: int) -> str:
        return self.words[self.ids[at]]

    def span(self, first: int, end: int) -> tuple[int, int]:
        return int(self.starts[first]), int(self.starts[end - 1] + self.sizes[self.ids[end - 1]])

    def gap(self, at: int) -> str:
        """What stands between a token and the next."""
        return self.text[self.span(at, at + 1)[1] : self.starts[at + 1]]

    def is_part(self, start: int, end: int) -> bool:
        """Whether markup or an odd apostrophe joins a span to more letters: un**believ**able."""
        sides = self.text[max(start - 4, 0) : start][::-1], self.text[end : end + 4]
        return any(map(_JOINED.match, sides))

    def before(self, at: int, count: int) -> tuple[str, ...]:
        ids = self.ids[max(at - count, self.firsts[at]) : at]
        return tuple(map(self.words.__getitem__, ids.tolist()))

    def after(self, at: int, count: int) -> tuple[str, ...]:
        """The end of a sentence counts only if its punctuation shows that it has ended."""
        ids = self.ids[at + 1 : min(at + 1 + count, self.limits[at])]
        return tuple(map(self.words.__getitem__, ids.tolist()))

    def windows(self, places: np.ndarray, reach: int) -> np.ndarray:
        """For `LanguageModel.score_windows`: each place, with so many tokens on both sides."""
        around = places[:, None] + np.arange(-reach, reach + 1)
        inside = (around >= self.firsts[places, None]) & (around < self.limits[places, None])
        return np.where(inside, self.ids.take(around, mode="clip"), -1)

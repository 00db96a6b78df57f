"""Whole words and sentence ends, for a model that predicts pieces.

A word is more than its pieces: the next piece must not go on with it, or “the” would also be paid
for “theory”. So

    P(word | h) = P(its pieces | h) × P(a word ends | h, its pieces) / P(a word ends | h).

The model has no end of sentence either. After a full stop, that is a capital or a line break next.
Elsewhere it is a line break.
"""

import enum
import functools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from core.lm.completion import is_wide
from core.lm.protocol import END, UNKNOWN
from core.lm.unknown import spelling_log_probability
from core.pretrained.pieces import UNREADABLE, Pieces
from core.text.forms import is_spaced, is_word, plain
from core.text.reading import Fragment
from core.text.settings import TokenSettings
from core.text.tokenizer import tokenize

Ids = tuple[int, ...]

JOINS, BREAKS, OPENS, OTHER = SORTS = range(4)
"""A piece goes on with a word, ends the line or the text, could open a sentence, or none."""


class After(enum.Enum):
    """What was read last. For each sort of piece: whether it may come next, and how sure it is
    then that the sentence has ended."""

    SENTENCE = (1, 0, 1, 1), (0, 0, 0, 0)
    WORD = (0, 1, 1, 1), (0, 1, 0, 0)
    SIGN = (1, 1, 1, 1), (0, 1, 0, 0)
    STOP = (1, 1, 1, 1), (0, 1, 0.98, 0)

    def __init__(self, allowed: tuple[float, ...], ending: tuple[float, ...]) -> None:
        self.allowed = np.array(allowed, float)
        self.ending = self.allowed * ending
        self.going_on = self.allowed - self.ending


class Place(NamedTuple):
    """The state of a causal model."""

    ids: Ids
    after: After = After.SENTENCE
    joined: bool = True  # whether the next word needs no space
    quoted: bool = False


class Move(NamedTuple):
    """One prediction."""

    ids: Ids
    before: After
    after: After
    cost: float = 0.0  # ln P of spelling an unknown word
    unknown: bool = False

    @property
    def ends(self) -> bool:
        return self.after is After.SENTENCE


class Run(NamedTuple):
    """Predictions that one pass of the network gives."""

    context: Ids
    moves: list[Move]

    @property
    def ids(self) -> Ids:
        return (*self.context, *(piece for move in self.moves for piece in move.ids))


_STOPS, _CLOSERS = ".!?…。！？", "\"')]”’」』）"
_NO_SPACE_BEFORE, _NO_SPACE_AFTER = ".,;:!?…)]}%'/-–—", "([{$£€#/-–—"
_STOPPED = re.compile(f"[{_STOPS}][{re.escape(_CLOSERS)}]*$")


class Words:
    def __init__(self, pieces: Pieces, longest: int) -> None:
        """The network reads `longest` pieces at most."""
        self.pieces, self._longest, self._longest_word = pieces, longest, longest // 8
        tokenizer = pieces.tokenizer
        markers = tokenizer.bos_token_id, tokenizer.cls_token_id, tokenizer.eos_token_id
        closings = tokenizer.eos_token_id, tokenizer.sep_token_id
        self._closings = [one for one in closings if one is not None]
        line_break = pieces.cut("a\n")[0][len(pieces.cut("a")[0]) :]
        self._break = (*line_break, *self._closings)[:1]
        self.start = Place((*(one for one in markers if one is not None), *self._break)[:1])

    @functools.cached_property
    def sorts(self) -> np.ndarray:
        sorts = np.array(list(map(_sort_of, self.pieces.texts)))
        sorts[[*self._closings, *self._break]] = BREAKS
        return sorts

    @functools.cached_property
    def fragments(self) -> dict[str, int]:
        """The pieces that can be written out."""
        texts = enumerate(self.pieces.texts)
        return {
            Fragment(text): piece
            for piece, text in texts
            if UNREADABLE not in text and "\n" not in text and text != UNKNOWN
        }

    def space(self, place: Place, word: str) -> str:
        """Tokens come without their spaces, so those are put back as a writer would."""
        if word == '"':
            return " " * (not place.joined and not _closes_quote(place))
        sign = not any(map(is_word, word)) and word[0] in _NO_SPACE_BEFORE
        return " " * (not (place.joined or sign or is_wide(word)))

    def step(self, place: Place, word: str) -> tuple[Move, Place]:
        """The place's ids are not cut to the network's length here."""
        if word == END:
            stopped = place.after in (After.STOP, After.SENTENCE)
            move = Move(() if stopped else self._break, place.after, After.SENTENCE)
            return move, Place(place.ids + move.ids, joined=place.joined or not stopped)
        if isinstance(word, Fragment):
            ids: Ids = (self.fragments[word],)
            after = After.STOP if self._has_stopped(place.ids + ids) else After.SIGN
            return Move(ids, place.after, after), Place(place.ids + ids, after, False)
        word = plain(word, fold_width=False)
        space = self.space(place, word)
        ids, cost = self.pieces.encode(space + word), 0.0
        if unknown := word == UNKNOWN or not self.spells(ids):
            ids = self.pieces.encode(space + UNREADABLE) or (self.pieces.tokenizer.unk_token_id,)
            cost = 0.0 if word == UNKNOWN else spelling_log_probability(word)
        stop = word[0] in _STOPS or (word in _CLOSERS and place.after is After.STOP)
        after = After.WORD if is_spaced(word) else After.STOP if stop else After.SIGN
        opens_quote = word == '"' and not _closes_quote(place)
        sign = not any(map(is_word, word)) and word[-1] in _NO_SPACE_AFTER
        joined = opens_quote or sign or is_wide(word[-1])
        quoted = opens_quote if word == '"' else place.quoted
        move = Move(ids, place.after, after, cost, unknown)
        return move, Place(place.ids + ids, after, joined, quoted)

    def spells(self, ids: Ids) -> bool:
        return self.pieces.knows(ids) and len(ids) <= self._longest_word

    def advance(self, place: Place, words: Iterable[str]) -> Place:
        for word in filter(plain, words):
            place = self._with_room(self.step(place, word)[1])
        return place

    def runs(self, place: Place, words: Iterable[str]) -> Iterator[Run]:
        run = Run(place.ids, [])
        for word in filter(plain, words):
            move, grown = self.step(place, word)
            run.moves.append(move)
            if (place := self._with_room(grown)) is not grown:
                yield run
                run = Run(place.ids, [])
        if run.moves:
            yield run

    def _with_room(self, place: Place) -> Place:
        """When the next word might not fit, only the last quarter stays as its context."""
        if len(place.ids) + self._longest_word <= self._longest:
            return place
        return place._replace(ids=self.start.ids + place.ids[-(self._longest // 4) :])

    def _has_stopped(self, ids: Ids) -> bool:
        """Our own tokeniser tells a full stop from that of “Mr.”."""
        tail = "".join(self.pieces.texts[piece] for piece in ids[-6:])
        return bool(_STOPPED.search(tail)) and len(tokenize(f"{tail} Aa", TokenSettings())[-1]) == 1


def _closes_quote(place: Place) -> bool:
    return place.quoted or place.after is After.STOP


def _sort_of(text: str) -> int:
    if text.isspace():
        return BREAKS if "\n" in text else OTHER
    if is_spaced(text) or (text[0] in "'’" and text[1:2].isalpha()):
        return JOINS
    return OPENS if (text[0] == " " and not text[1].islower()) or is_word(text) else OTHER

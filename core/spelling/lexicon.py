"""Which strings are words, how common they are, and which words lie near a string."""

import re
from collections.abc import Mapping, Sequence

import jellyfish
import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from core.spelling.channel import unaccented
from core.text.ranges import offsets_of
from core.text.ranking import best
from core.text.vocabulary import pack, unpack

_COST_OF_AN_EDIT = 2.5  # a rough −ln P, good enough to draw up a shortlist
_SHORTLIST = 120
_CLITIC = re.compile(r"'s$|(?<=n't)'ve$|(?<='d)'ve$", re.IGNORECASE)


def sound_of(word: str) -> str:
    return jellyfish.metaphone(word)


class _Index:
    """Finds the strings within a few edits. Most fail a test of their letters, at no cost."""

    def __init__(self, strings: list[str]) -> None:
        self.strings = np.array(strings, object)
        lengths = np.fromiter(map(len, strings), np.int64, len(strings))
        self._order = np.argsort(lengths, kind="stable")
        self._lengths = lengths[self._order]
        self._letters = self._letters_of(strings)[self._order]

    def within(self, query: str, limit: int) -> np.ndarray:
        first, end = np.searchsorted(self._lengths, [len(query) - limit, len(query) + limit + 1])
        ours, theirs = self._letters_of([query])[0], self._letters[first:end]
        lacking, extra = np.bitwise_count(ours & ~theirs), np.bitwise_count(theirs & ~ours)
        rows = self._order[first:end][np.maximum(lacking, extra) <= limit]
        return rows[self.distances(query, rows) <= limit]

    def distances(self, query: str, rows: np.ndarray) -> np.ndarray:
        return cdist([query], self.strings[rows].tolist(), scorer=OSA.distance)[0]

    @staticmethod
    def _letters_of(strings: list[str]) -> np.ndarray:
        """For each string, a bit for each letter in it."""
        codes = np.frombuffer(
            "".join(f"{s} " for s in strings).encode("ascii", "replace"), np.uint8
        )
        starts = offsets_of([len(string) + 1 for string in strings])[:-1]
        return np.bitwise_or.reduceat(np.uint32(1) << (codes & 31), starts)


class Lexicon:
    """The accepted spellings, and those that may be suggested."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        accepted = unpack(arrays["accepted"])
        self._accepted = frozenset(accepted)
        self._shouted = frozenset(word.upper() for word in accepted if not word.islower())
        self.words = unpack(arrays["words"])
        self.log_frequencies = arrays["log_frequencies"]
        self._rows = {word.lower(): row for row, word in enumerate(self.words)}
        self._spellings = _Index([word.lower() for word in self.words])
        self._sounds = _Index(unpack(arrays["sounds"]))

    @staticmethod
    def arrays(accepted: Sequence[str], suggested: Mapping[str, float]) -> dict[str, np.ndarray]:
        """What the constructor takes. `suggested` maps words to their shares of running text."""
        return {
            "accepted": pack(list(accepted)),
            "words": pack(list(suggested)),
            "sounds": pack([sound_of(word) for word in suggested]),
            "log_frequencies": np.log(list(suggested.values())),
        }

    def __contains__(self, word: str) -> bool:
        """A word may gain a capital or an accent, be in capitals throughout, or take 's or 've."""
        word = unaccented(word)
        return any(
            form in self._accepted
            or form[:1].lower() + form[1:] in self._accepted
            or (form.isupper() and (form.lower() in self._accepted or form in self._shouted))
            for form in (word, _CLITIC.sub("", word))
        )

    def row(self, word: str) -> int | None:
        """The place in `words` of a word in lower case."""
        return self._rows.get(word)

    def near(self, typed: str) -> np.ndarray:
        """The rows of the most promising words that are spelt or sound like a lower-case string."""
        typed = unaccented(typed)
        by_spelling = self._spellings.within(typed, 2 if len(typed) < 6 else 3)
        sound = sound_of(typed)
        rows = np.union1d(by_spelling, self._sounds.within(sound, 1))
        edits = self._spellings.distances(typed, rows) + 0.5 * self._sounds.distances(sound, rows)
        return rows[best(0.7 * self.log_frequencies[rows] - _COST_OF_AN_EDIT * edits, _SHORTLIST)]

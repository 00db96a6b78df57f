"""Words that may be suggested, and which of them lie near a string by spelling or by sound."""

import functools
from collections.abc import Sequence

import jellyfish
import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from core.kernel import kernel
from core.spelling.letters import Letters, letters_of, unaccented
from core.text.ranking import best

# A rough score, good enough to draw up a shortlist: so much for ln P(word), less so much for each
# edit of the spelling and of the sound key.
_PRIOR, _SPELLING, _SOUND = 0.4, 2.0, 1.3
_MEASURED = 900
_SHORTLIST = 48
_LEVELS = 256


def sound_of(word: str) -> str:
    return jellyfish.metaphone(word)


def letter_masks(letters: Letters) -> np.ndarray:
    """For each word, a bit for each letter in it, and another if the letter comes again."""
    return _masks(letters.characters, letters.starts, letters.ends)


class Lexicon:
    def __init__(
        self, words: list[str], log_priors: np.ndarray, sounds: Sequence[str] | None = None
    ) -> None:
        """`words` are in their usual case, and differ in lower case too."""
        self.words, self.log_priors = words, log_priors.astype(np.float32)
        self.keys = [word.lower() for word in words]
        self.sounds = list(map(sound_of, self.keys)) if sounds is None else sounds

    @functools.cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    @functools.cached_property
    def _index(self) -> list[tuple[np.ndarray, np.ndarray]]:
        both = self.keys, self.sounds
        return [(np.array(one, object), letter_masks(letters_of(one))) for one in both]

    def near(self, typed: str) -> np.ndarray:
        """The rows of the most promising words for a string in lower case, at any distance."""
        queries = typed, sound_of(unaccented(typed))
        (_, spellings), (_, sounds) = self._index
        ours = letter_masks(letters_of(queries))
        rows = _hopeful(self.log_priors, spellings, sounds, ours[0], ours[1])
        spelling, sound = (
            cdist([query], strings[rows].tolist(), scorer=OSA.distance)[0]
            for query, (strings, _) in zip(queries, self._index, strict=True)
        )
        scores = _PRIOR * self.log_priors[rows] - _SPELLING * spelling - _SOUND * sound
        return rows[best(scores, _SHORTLIST)]


@kernel
def _masks(characters: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    masks = np.zeros(len(starts), np.uint64)
    for word in range(len(masks)):
        for at in range(starts[word], ends[word]):
            bit = np.uint64(1) << np.uint64(characters[at] & 31)
            masks[word] |= bit | (masks[word] & bit) << np.uint64(32)
    return masks


@kernel
def _bits(x: np.uint64) -> int:
    """The compiler knows this pattern, and makes it one instruction."""
    u = np.uint64
    x -= (x >> u(1)) & u(0x5555555555555555)
    x = (x & u(0x3333333333333333)) + ((x >> u(2)) & u(0x3333333333333333))
    return int((((x + (x >> u(4))) & u(0x0F0F0F0F0F0F0F0F)) * u(0x0101010101010101)) >> u(56))


@kernel
def _hopeful(
    priors: np.ndarray,
    spellings: np.ndarray,
    sounds: np.ndarray,
    spelling: np.uint64,
    sound: np.uint64,
) -> np.ndarray:
    """The words whose rough score could be highest. Each letter that one lacks needs an edit."""
    levels, f = np.empty(len(priors), np.uint8), np.float32
    for i in range(len(priors)):
        edits = max(_bits(spelling & ~spellings[i]), _bits(spellings[i] & ~spelling))
        sound_edits = max(_bits(sound & ~sounds[i]), _bits(sounds[i] & ~sound))
        cost = f(_SPELLING) * f(edits) + f(_SOUND) * f(sound_edits) - f(_PRIOR) * priors[i]
        levels[i] = min(f(4) * cost, f(_LEVELS - 1))
    tally, step = np.zeros(_LEVELS, np.int64), 1 + len(priors) // 20_000
    for i in range(0, len(levels), step):
        tally[levels[i]] += step
    highest, rows, found = (
        np.searchsorted(np.cumsum(tally), _MEASURED),
        np.empty(len(levels), np.int32),
        0,
    )
    for i in range(len(levels)):
        if levels[i] <= highest:
            rows[found] = i
            found += 1
    return rows[:found]

"""The error model for Chinese: P(typed character | the one that was meant).

It counts the confusions of real learners, and smooths them towards the characters of the same or
a near sound. `tools/learn_characters.py` learns the counts.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from core.spelling.alternatives import Alternatives
from core.spelling.chinese.readings import Readings, blurred
from resources import FOLDER

TABLE = FOLDER / "tables" / "chinese-errors.safetensors"
SAME_SOUND, NEAR_SOUND = 0.008, 0.002  # P(a character is written as another of such a sound)
_PRIOR_COUNT = 60
_DISCOUNT = 0.5
_MAIN_READING = 0.02
_RAREST_MEANT = 2e-6
_PRONOUNS = frozenset("他她它牠祂你妳")  # which is right cannot be told from the words around
_PRONOUN_DOUBT = -4.0  # ln; even a masked model sees only one sentence
_MOST, _MOST_FOR_RERANKING = 24, 120
_TRUST = 0.35  # learners err more often than most writers do, and a false mark costs more


def confusions(
    readings: Readings, learned: Mapping[str, np.ndarray]
) -> tuple[Alternatives, Alternatives]:
    """A few for each character; and many, pronouns too, for a model that can tell them apart."""
    shares = {character: sum(ways.values()) for character, ways in readings.items()}
    chances: Counter[tuple[str, str]] = Counter()
    for rate, key in ((SAME_SOUND, str), (NEAR_SOUND, blurred)):
        for group in _by_sound(readings, shares, key):
            total = sum(shares[character] ** 0.7 for character in group)
            for meant in (one for one in group if shares[one] > _RAREST_MEANT):
                for typed in group - {meant}:
                    chances[typed, meant] += rate * shares[typed] ** 0.7 / total
    seen = dict(zip(map(chr, learned["characters"]), learned["times"].tolist(), strict=True))
    counts = {pair: _PRIOR_COUNT * chance for pair, chance in chances.items()}
    for typed, meant, count in learned["pairs"].tolist():
        if (pair := (chr(typed), chr(meant)))[0] in shares and pair[1] in shares:
            counts[pair] = counts.get(pair, 0) + count - _DISCOUNT
    index = {character: place for place, character in enumerate(shares)}
    pairs = np.array([(index[typed], index[meant]) for typed, meant in counts])
    totals = np.array([seen.get(character, 0) + _PRIOR_COUNT for character in shares])
    channel = np.log(_TRUST * np.array(list(counts.values())) / totals[pairs[:, 1]])
    priors = np.log(list(shares.values()))[pairs[:, 1]]
    channel -= 0.2 * (priors + 7)  # the models already favour common characters too much
    promise = channel + 0.9 * priors
    plain = np.array([not _PRONOUNS.issuperset(pair) for pair in counts])
    return (
        Alternatives.of(list(shares), pairs[plain], channel[plain], promise[plain], _MOST),
        Alternatives.of(
            list(shares), pairs, channel + _PRONOUN_DOUBT * ~plain, promise, _MOST_FOR_RERANKING
        ),
    )


def _by_sound(
    readings: Readings, shares: Mapping[str, float], key: Callable[[str], str]
) -> list[set[str]]:
    groups = defaultdict(set)
    for character, ways in readings.items():
        for syllable, share in ways.items():
            if share > _MAIN_READING * shares[character]:
                groups[key(syllable)].add(character)
    return list(groups.values())

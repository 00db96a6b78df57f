"""Which real words are typed for which, and how often: those one edit apart, or alike in sound."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import OSA

from core.progress import Progress
from core.spelling.alternatives import Alternatives
from core.spelling.channel import Channel
from core.spelling.english.words import american_forms
from core.spelling.lexicon import Lexicon
from core.spelling.sounds import PHONES, VOWELS, as_text

_RAREST_MEANT = -13.5  # ln P(word)
_RARE = -10.5
_LEAST_PROMISE = -8.5
_HIGHEST = -1.5  # ln P(typed | word)
_MOST = 7
_PAIRS_PER_BATCH = 5000
_ENDING = re.compile(r"(?:'?s|s'|d|r|n)$")
_UNVOICED = str.maketrans(as_text(["Z", "V", "DH", "ZH"]), as_text(["S", "F", "TH", "SH"]))
_WEAK_START = re.compile(f"^[{re.escape(as_text(['AE', 'AH', 'EH', 'IH']))}](?=....)")
_NO_VOWELS = str.maketrans(
    dict.fromkeys(as_text(PHONES[:VOWELS]), "~") | {as_text(["ER"]): "~" + as_text(["R"])}
)


def confusions(lexicon: Lexicon, channel: Channel, progress: Progress) -> Alternatives:
    words, priors, said = lexicon.keys, lexicon.log_priors, channel.sounds.pronunciations
    # Writers do not hear the voice of a hiss, nor which weak vowel begins a long word.
    ways = [
        [_WEAK_START.sub("~", way) for way in said.get(word, "").translate(_UNVOICED).split()]
        for word in words
    ]
    outlines = [{way.translate(_NO_VOWELS) for way in some} for some in ways]

    def keys(row: int) -> Iterator[str]:
        """Two words share one if they are about an edit apart, or sound alike."""
        yield from (words[row][:at] + words[row][at + 1 :] for at in range(len(words[row]) + 1))
        yield from outlines[row]

    by_key, found = defaultdict(list), []
    for row in np.flatnonzero(priors > _RAREST_MEANT).tolist():
        for key in keys(row) if _is_plain(lexicon.words[row]) else ():
            by_key[key].append(row)
    for row, word in enumerate(words):
        progress.update(0.4 * row / len(words))
        if _is_plain(lexicon.words[row]):
            for other in {other for key in keys(row) for other in by_key.get(key, ())} - {row}:
                same = not set(ways[row]).isdisjoint(ways[other])
                alike = not outlines[row].isdisjoint(outlines[other])
                if _may_confuse(word, words[other], same, alike):
                    found.append((row, other, same, alike))

    def score(first: int) -> np.ndarray:
        return _log_channel(lexicon, channel, pairs[first : first + _PAIRS_PER_BATCH])

    pairs = np.array(sorted(found))
    scores = np.concatenate(
        progress.part(0.4, 1).map(score, range(0, len(pairs), _PAIRS_PER_BATCH))
    )
    promise = scores + 0.6 * (priors[pairs[:, 1]] - priors[pairs[:, 0]])
    kept = promise > _LEAST_PROMISE
    return Alternatives.of(lexicon.words, pairs[kept, :2], scores[kept], promise[kept], _MOST)


def _log_channel(lexicon: Lexicon, channel: Channel, pairs: np.ndarray) -> np.ndarray:
    """ln P(typed | meant). The weights were fitted on held-out text with confusions put into it.

    Writers slip into words that they know well, so a rare word is seldom an accident. Short words
    have so many neighbours that each of those is unlikely.
    """
    typed, meant = ([lexicon.keys[row] for row in side] for side in pairs.T[:2].tolist())
    typed_prior, meant_prior = lexicon.log_priors[pairs.T[:2]]
    same_sound, same_outline = pairs.T[2:]
    both = list(zip(typed, meant, strict=True))
    scores = (
        0.33 * channel.log_probabilities(typed, meant) * (1 - same_sound)
        + 1.1 * same_outline
        + 0.8 * np.array([lexicon.sounds[a] == lexicon.sounds[b] for a, b in pairs[:, :2].tolist()])
        + 1.8 * np.array([sorted(a) == sorted(b) for a, b in both])
        + 1.0 * np.array([min(len(a), len(b), 6) for a, b in both])
        + (0.73 * typed_prior + 1.0 * np.minimum(typed_prior - _RARE, 0))
        + (-0.2 * meant_prior + 0.6 * np.minimum(meant_prior - _RARE, 0))
    )
    return np.minimum(scores - 5.75, _HIGHEST)


def _is_plain(word: str) -> bool:
    """No name, and no single letter."""
    return word in ("a", "I") or word.startswith("I'") or (word.islower() and len(word) > 1)


def _may_confuse(typed: str, meant: str, same_sound: bool, alike: bool) -> bool:
    """British spelling is no error, and a wrong ending is grammar, which n-grams judge badly."""
    if not same_sound and OSA.distance(typed, meant) > 1 + (alike and len(typed) > 4):
        return False
    shorter, longer = sorted((typed, meant), key=len)
    endings = _ENDING.sub("", typed) == _ENDING.sub("", meant) or (
        longer[:-1] == shorter and bool(_ENDING.search(longer))
    )
    if endings and len(longer) > (4 if same_sound else 3):
        return False
    return meant not in american_forms(typed) and typed not in american_forms(meant)

"""How Chinese characters are read: toneless pinyin, with v for ü."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from core.progress import Progress
from core.text.chinese import HAN

Readings = dict[str, dict[str, float]]
"""For each character, the share of running text in which it has each syllable."""

_WORDS_READ = 40_000
_RARE_READING = 0.002
_NEAR = [
    (re.compile(pattern), other)
    for pattern, other in (
        (r"^([zcs])h", r"\1"), (r"ng$", "n"), (r"^[nr]", "l"), (r"^f", "h"), (r"v", "u"),
        (r"^[jq]", "x"), (r"^c", "z"), (r"^t", "d"), (r"^p", "b"), (r"^k", "g"),
    )
]  # fmt: skip


def blurred(syllable: str) -> str:
    """The same for syllables that speakers and learners mix up, such as zhang and zan."""
    for pattern, other in _NEAR:
        syllable = pattern.sub(other, syllable)
    return syllable


def chinese_words() -> dict[str, float]:
    """wordfreq's words of Chinese characters alone, commonest first, with their shares."""
    import wordfreq

    words = wordfreq.get_frequency_dict("zh", "large")
    return {word: share for word, share in words.items() if all(map(HAN.match, word))}


def readings_of(words: Mapping[str, float], progress: Progress) -> Readings:
    """By reading common words, in which a character's reading is settled."""
    from pypinyin import Style, lazy_pinyin, pinyin

    shares: Counter[str] = Counter()
    read: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for done, (word, share) in enumerate(words.items()):
        for character in word:
            shares[character] += share  # type: ignore[assignment]
        if done < _WORDS_READ:
            progress.update(done / _WORDS_READ)
            for character, syllable in zip(word, lazy_pinyin(word), strict=False):
                read[character][syllable] += share  # type: ignore[assignment]
    readings: Readings = {}
    for character, share in shares.items():
        listed = pinyin(character, Style.NORMAL, heteronym=True, errors="ignore")
        if known := [one for ways in listed for one in ways if one.isascii()]:
            counts = read[character] or {known[0]: 1}
            total = sum(counts.values())
            readings[character] = {
                one: share * (counts.get(one, 0) / total or _RARE_READING) for one in known
            }
    return readings

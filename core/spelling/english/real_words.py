"""Finding English words that are right by themselves, but wrong where they stand."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.lm.mixture import Member
from core.spelling.context import as_typed, convincing, in_context, suspects
from core.spelling.english.general import English
from core.spelling.findings import Candidate, Cause, Finding, Kind
from core.spelling.sounds import begins_with_vowel
from core.spelling.tokens import Tokens

_MARKED_FROM = 0.16  # the posterior that earns a mark
ADDED_SPACE = -10.0  # ln P of these slips
_DOUBLING = -2.0
_MEANT_TWICE = frozenset({"had", "that", "very", "so", "no", "ha", "bye", "really", "many", "far"})
_WRONG_ARTICLE = -4.0
_LITTLE_WORD = -6.6  # ln P; before a word as common as “and”, “a” is a letter or a variable


def wrong_in_context(
    english: English, tokens: Tokens, members: Sequence[Member], least: float = _MARKED_FROM
) -> list[Finding]:
    """`members` are the general models, then any others. A mark needs the posterior `least`."""
    lexicon = english.lexicon
    known = np.array([word.lower() in lexicon.rows for word in tokens.words])[tokens.ids]
    lower = np.array([word.islower() for word in tokens.words])[tokens.ids]
    title = np.array([word[1:].islower() or word == "A" for word in tokens.words])[tokens.ids]
    plain = known & (lower | (title & tokens.openings))  # no name, and no acronym
    ends = tokens.starts + tokens.sizes[tokens.ids]
    touching = np.append(ends[:-1] == tokens.starts[1:], False)
    joiner = np.array([word in ("-", "'") for word in tokens.words])[tokens.ids] & touching
    plain &= ~np.roll(joiner & np.roll(touching, 1), 1) & ~(touching & np.roll(joiner, -1))
    pairs = np.flatnonzero(plain & np.roll(known, -1) & ~touching).tolist()

    articles = dict(_articles(english, tokens, pairs))
    plain[list(articles)] = False
    found = list(filter(None, articles.values()))
    found += suspects(tokens, plain, english.confusions, english.members[:2], Kind.CONTEXT)
    found += _split(english, tokens, pairs)
    found += _doubled(tokens, pairs)
    whole = [one for one in found if not tokens.is_part(one.start, one.end)]
    return convincing(in_context(members, whole, 1.0), least)


def _articles(
    english: English, tokens: Tokens, pairs: list[int]
) -> Iterator[tuple[int, Finding | None]]:
    """Each “a” or “an” that the next word's sound settles, with a finding if it is wrong."""
    articles = np.array([word.lower() in ("a", "an") for word in tokens.words])
    for at in np.array(pairs, int)[articles[tokens.ids[pairs]]].tolist():
        typed, following = tokens.word(at).lower(), tokens.word(at + 1)
        key = following.lower()
        ways = english.channel.sounds.pronunciations.get(key, "").split()
        vowels = set(map(begins_with_vowel, ways))
        little = english.lexicon.log_priors[english.lexicon.rows[key]] > _LITTLE_WORD
        historic = typed == "an" and key.startswith("h")
        if len(vowels) != 1 or little or historic or not following[1:].islower():
            continue
        right = Candidate(("an" if vowels.pop() else "a",), Cause.ARTICLE, 0.0)
        wrong = as_typed(tokens, at, at + 1, _WRONG_ARTICLE)
        yield (
            at,
            None
            if right.words == (typed,)
            else Finding.at(tokens, at, at + 1, Kind.CONTEXT, wrong, right),
        )


def _doubled(tokens: Tokens, pairs: list[int]) -> Iterator[Finding]:
    folded = np.unique([word.lower()[:40] for word in tokens.words], return_inverse=True)[1][
        tokens.ids
    ]
    for at in np.array(pairs, int)[folded[pairs] == np.roll(folded, -1)[pairs]].tolist():
        word = tokens.word(at + 1)
        if word.islower() and tokens.gap(at).isspace() and word not in _MEANT_TWICE:
            once = Candidate((word,), Cause.DOUBLING, _DOUBLING)
            yield Finding.at(tokens, at, at + 2, Kind.DOUBLED, as_typed(tokens, at, at + 2), once)


def _split(english: English, tokens: Tokens, pairs: list[int]) -> Iterator[Finding]:
    lexicon, ids = english.lexicon, tokens.ids.tolist()
    lowered = [word.lower() for word in tokens.words]
    for at in pairs:
        row = lexicon.rows.get(lowered[ids[at]] + tokens.words[ids[at + 1]])
        if row is not None and lexicon.words[row].islower() and tokens.gap(at) == " ":
            joined = Candidate((lexicon.words[row],), Cause.SPACE, ADDED_SPACE)
            yield Finding.at(tokens, at, at + 2, Kind.SPLIT, as_typed(tokens, at, at + 2), joined)

"""A second look at English findings, by a masked model that reads the whole sentence."""

import dataclasses
import re
from collections.abc import Sequence

from core.lm.mixture import Member
from core.pretrained.encoder import Encoder, Gap
from core.progress import Progress
from core.spelling.context import apart_from, convincing, in_context, reranked
from core.spelling.english.real_words import wrong_in_context
from core.spelling.findings import Candidate, Cause, Finding, Kind, Powers, apply
from core.spelling.markup import CLEAR, OPAQUE
from core.spelling.non_words import POWER, NonWords
from core.spelling.tokens import Tokens
from core.text.forms import plain

# These were fitted on JFLEG's development set.
_NON_WORD_POWERS = Powers(context=0.2, masked=1.0)
_REAL_WORD_POWERS = Powers(context=0.45, masked=0.7)
_SUSPECT_FROM, _MARKED_FROM = 0.02, 0.2  # posteriors, before the second look and after it
_PROPOSED, _ADDED = 300, 4  # of the model's own words for a gap
_LONG_FROM = (
    0.005  # a candidate of several pieces costs a pass for each, so it needs this posterior
)
_MOST_LONG = 3
_STRAY_SPACE = re.compile(r" (?=[.,;:!?)](?!\w)|(?:n't|'s|'re|'ve|'ll|'m|'d)\b)")  # it has met few


def reranked_words(
    model: Encoder,
    non_words: NonWords,
    members: Sequence[Member],
    tokens: Tokens,
    found: list[Finding],
    progress: Progress,
) -> list[Finding]:
    """It may add candidates for a non-word, and add or take away the mark of a real word."""
    red = non_words.correct([one for one in found if one.kind is Kind.NON_WORD], members)
    doubted = apart_from(red, wrong_in_context(non_words.english, tokens, members, _SUSPECT_FROM))
    blue = list(filter(_is_confusion, doubted))
    settled = [one for one in found if one.kind is not Kind.NON_WORD and not _is_confusion(one)]
    blue = apart_from(settled, blue)
    settled += [one for one in red if one.alone]
    red = [one for one in red if not one.alone]

    gaps = model.gaps([_around(one, tokens.text, red) for one in red + blue], progress)
    wider = [_widened(one, gap, non_words) for one, gap in zip(red, gaps, strict=False)]
    scored = _scored(model, in_context(members, wider, POWER) + blue, gaps, progress)
    red = [reranked(one, model.name, _NON_WORD_POWERS) for one in scored[: len(red)]]
    blue = [reranked(one, model.name, _REAL_WORD_POWERS) for one in scored[len(red) :]]
    return [
        *settled,
        *(dataclasses.replace(one, safe=non_words.is_safe(one)) for one in red),
        *convincing(blue, _MARKED_FROM),
    ]


def _is_confusion(finding: Finding) -> bool:
    return any(one.cause is Cause.CONFUSION for one in finding.candidates or ())


def _around(finding: Finding, text: str, red: list[Finding]) -> list[str]:
    """Its sentence, before it and after it, with the first suggestion for every other non-word."""
    first, end = text.rfind("\0", 0, finding.start) + 1, f"{text}\0".index("\0", finding.end)
    sides = []
    for a, b in ((first, finding.start), (finding.end, end)):
        fixes = (f.moved(-a, safe=True) for f in red if a <= f.start < b and f.suggestions)
        mended = plain(apply(text[a:b], fixes), fold_width=False).replace(CLEAR, "")
        sides.append(_STRAY_SPACE.sub("", re.sub(r"\s+", " ", re.sub(f"{OPAQUE}+", "X", mended))))
    return sides


def _widened(finding: Finding, gap: Gap, non_words: NonWords) -> Finding:
    """With the words that fit the gap well and could have been typed so, however far they are."""
    listed = finding.candidates or ()
    known = {" ".join(one.words).lower() for one in listed}
    proposed = {word: gap.score(word) or 0 for word in gap.likeliest(_PROPOSED) if word.isalpha()}
    fits = {word.lower(): score for word, score in reversed(proposed.items())}
    others = non_words.slips(plain(finding.word), (w for w in proposed if w.lower() not in known))
    others.sort(key=lambda one: -one.log_channel - fits[one.words[0].lower()])
    return dataclasses.replace(finding, candidates=(*listed, *others[:_ADDED]))


def _scored(
    model: Encoder, findings: list[Finding], gaps: list[Gap], progress: Progress
) -> list[Finding]:
    def worth_it(finding: Finding, gap: Gap) -> list[Candidate]:
        candidates = finding.candidates or ()
        long = [one for one in candidates if gap.score(finding.text_of(one)) is None]
        needed = [one for one in long[:_MOST_LONG] if one.posterior >= _LONG_FROM]
        kept = (*needed, *finding.suggestions[:1])
        return [c for c in candidates if c not in long or c in kept or c.cause is Cause.NONE]

    chosen = list(map(worth_it, findings, gaps, strict=True))
    fillings = [
        (gap, finding.text_of(one))
        for finding, gap, some in zip(findings, gaps, chosen, strict=True)
        for one in some
    ]
    scores = iter(model.score(fillings, progress))
    return [
        dataclasses.replace(
            finding, candidates=tuple(one._replace(log_masked=next(scores)) for one in some)
        )
        for finding, some in zip(findings, chosen, strict=True)
    ]

"""Weighing candidates by their context: P(typed | word) × P(word | context)."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from core.lm.mixture import Member, mixed_scores, windows_of
from core.spelling.alternatives import Alternatives
from core.spelling.findings import NEAR_CERTAIN, Candidate, Cause, Finding, Kind, Powers
from core.spelling.tokens import Tokens
from core.text.ranges import offsets_of

_SCREEN_REACH = 2
_MARGIN = 4.0


def in_context(
    members: Sequence[Member], findings: Sequence[Finding], power: float
) -> list[Finding]:
    """The findings, with their candidates ranked by the models."""
    rows = [(one.before, c.words, one.after) for one in findings for c in one.candidates or ()]
    if not rows:
        return list(findings)
    scores = iter(mixed_scores(members, *windows_of(*zip(*rows, strict=True))).tolist())
    return [
        ranked(one, [c._replace(log_context=next(scores)) for c in one.candidates or ()], power)
        for one in findings
    ]


def ranked(finding: Finding, candidates: Sequence[Candidate], power: float) -> Finding:
    return _ranked(finding, candidates, Powers(power))


def reranked(finding: Finding, model: str, powers: Powers) -> Finding:
    """For one whose candidates a masked model has scored."""
    return _ranked(dataclasses.replace(finding, reranker=model), finding.candidates or (), powers)


def _ranked(finding: Finding, candidates: Sequence[Candidate], powers: Powers) -> Finding:
    scores = np.array(list(map(powers.score, candidates)))
    shares = np.exp(scores - scores.max(initial=-np.inf))
    weighed = (
        c._replace(posterior=p)
        for c, p in zip(candidates, (shares / shares.sum()).tolist(), strict=True)
    )
    best_first = tuple(sorted(weighed, key=lambda one: -one.posterior))
    return dataclasses.replace(finding, candidates=best_first, powers=powers)


def suspects(
    tokens: Tokens,
    eligible: np.ndarray,
    alternatives: Alternatives,
    screen: Sequence[Member],
    kind: Kind,
) -> Iterator[Finding]:
    """The places where some alternative is not far behind, each with those as candidates.

    This first look is in bulk, with few models and little context, since it sees every token.
    """
    rows = np.array([alternatives.rows.get(word.lower(), -1) for word in tokens.words])[tokens.ids]
    counts = np.diff(alternatives.offsets)[rows] * (eligible & (rows >= 0))
    places = np.flatnonzero(counts)
    if not len(places):
        return
    sites = np.repeat(np.arange(len(places)), counts[places])
    entries = (alternatives.offsets[rows[places]] - offsets_of(counts[places])[:-1])[sites]
    entries += np.arange(len(sites))
    typed = tokens.windows(places, _SCREEN_REACH)
    others = typed[sites]
    others[:, _SCREEN_REACH] = len(tokens.words) + alternatives.meant[entries]
    words, windows = tokens.words + alternatives.words, np.vstack([typed, others])
    scores = mixed_scores(screen, words, windows, _SCREEN_REACH)
    odds = alternatives.log_channel[entries] + scores[len(places) :] - scores[sites]
    kept = odds > -_MARGIN
    chosen, firsts = np.unique(sites[kept], return_index=True)
    groups = np.split(entries[kept], firsts[1:])
    cause = Cause.CHARACTER if kind is Kind.CHARACTER else Cause.CONFUSION
    for at, group in zip(places[chosen].tolist(), groups, strict=False):
        rivals = zip(
            alternatives.meant[group].tolist(),
            alternatives.log_channel[group].tolist(),
            strict=True,
        )
        options = (Candidate((alternatives.words[word],), cause, p) for word, p in rivals)
        yield Finding.at(tokens, at, at + 1, kind, as_typed(tokens, at, at + 1), *options)


def as_typed(tokens: Tokens, first: int, end: int, log_channel: float = 0.0) -> Candidate:
    return Candidate(tuple(map(tokens.word, range(first, end))), Cause.NONE, log_channel)


def apart_from(red: Sequence[Finding], blue: Sequence[Finding]) -> list[Finding]:
    """Those of `blue` that touch none of `red`, beside which any word looks wrong."""
    taken = {place for one in red for place in range(one.start - 1, one.end + 2)}
    return [one for one in blue if one.start not in taken and one.end not in taken]


def convincing(
    findings: Sequence[Finding], least: float, side_by_side: bool = False
) -> list[Finding]:
    """Those with a change whose posterior is at least so high. Of two side by side, the surer.

    One wrong word makes its neighbours look wrong too, unless the model allows `side_by_side`.
    """

    def sureness(finding: Finding) -> float:
        return finding.suggestions[0].posterior

    kept: list[Finding] = []
    for finding in sorted((f for f in findings if sureness(f) >= least), key=lambda f: f.start):
        if kept and not side_by_side and finding.start - kept[-1].end <= 1:
            kept[-1] = max(kept[-1], finding, key=sureness)
        else:
            kept.append(finding)
    return [dataclasses.replace(one, safe=sureness(one) >= NEAR_CERTAIN) for one in kept]

"""A second look at Chinese, by a masked model that has a piece for each character.

To mask every character in turn would take a pass of the network for each. So it first reads each
sentence once as it stands, and only the characters that it or the n-grams doubt are then masked.
The weights were fitted on SIGHAN training essays that the error model had not seen.
"""

import dataclasses
import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from core.lm.mixture import Member
from core.pretrained.encoder import Encoder, Gap
from core.progress import Progress
from core.spelling.alternatives import Alternatives
from core.spelling.chinese.characters import in_the_writers_script
from core.spelling.chinese.general import Chinese
from core.spelling.context import as_typed, convincing, in_context, reranked
from core.spelling.findings import Candidate, Cause, Finding, Kind, Powers
from core.spelling.tokens import Tokens
from core.text.chinese import HAN, simplified
from core.text.ranking import best

_POWERS = Powers(channel=0.5, context=0.05, masked=0.5)
_MARKED_FROM = 0.3  # the posterior that earns a mark

# The first reading gives a rival's odds as such a product too, up to a constant.
_FIRST = Powers(channel=0.38, context=0.35, masked=0.36)
_LEAST_WITHOUT_CONTEXT, _LEAST = -12.0, -7.0  # ln of those products
_RIVALS = 8
_ANY_OTHER = -20.0  # ln P(typed | meant) where they are not known to be confused
_REACH = 20  # characters on each side of a mask
# These are right in Taiwan, though the model would put the mainland's forms.
_REGIONAL = re.compile("网路|甚么|想像|身分|部份|纪录|连络|[妳牠祂]")


def reranked_characters(
    model: Encoder, chinese: Chinese, members: Sequence[Member], tokens: Tokens, progress: Progress
) -> list[Finding]:
    text = simplified(tokens.text)
    if not (parts := [one for one in re.finditer("[^\0]+", text) if HAN.search(one[0])]):
        return []
    readings = model.as_read([part[0] for part in parts], _REACH, progress.part(0, 0.4))
    regional = {at for one in _REGIONAL.finditer(text) for at in range(*one.span())}
    read = {
        part.start() + at: gap
        for part, gaps in zip(parts, readings, strict=True)
        for at, gap in gaps.items()
        if part.start() + at not in regional
    }
    doubted = _doubted(model, tokens, chinese.all_confusions, read)
    found = list(filter(_is_suspect, in_context(members, list(doubted), 1.0)))
    gaps = model.gaps_between([read[one.start].sides for one in found], progress.part(0.4, 1))
    final = [
        reranked(_with_mask(one, gap), model.name, _POWERS)
        for one, gap in zip(found, gaps, strict=True)
    ]
    marked = convincing(final, _MARKED_FROM, side_by_side=True)
    return [in_the_writers_script(one, tokens.text) for one in marked]


def _doubted(
    model: Encoder, tokens: Tokens, confusions: Alternatives, read: dict[int, Gap]
) -> Iterator[Finding]:
    """Until they are masked, its candidates have the first reading's ln P as `log_masked`."""
    pieces = model.network.pieces.whole(confusions.words)
    for at, start in enumerate(tokens.starts.tolist()):
        row, gap = confusions.rows.get(tokens.word(at)), read.get(start)
        if row is None or gap is None or pieces[row] < 0:
            continue
        entries = slice(*confusions.offsets[row : row + 2])
        channel = np.full(len(pieces), _ANY_OTHER)
        channel[confusions.meant[entries]] = confusions.log_channel[entries]
        fits = np.where(pieces >= 0, gap.log_probabilities[pieces], -math.inf)
        odds = _FIRST.channel * channel + _FIRST.masked * fits
        odds[row] = -math.inf
        rivals = [
            Candidate((confusions.words[i],), Cause.CHARACTER, channel[i], log_masked=fits[i])
            for i in best(odds, _RIVALS).tolist()
            if odds[i] > _LEAST_WITHOUT_CONTEXT
        ]
        if rivals:
            yield Finding.at(
                tokens, at, at + 1, Kind.CHARACTER, as_typed(tokens, at, at + 1), *rivals
            )


def _is_suspect(finding: Finding) -> bool:
    candidates = finding.candidates or ()
    typed = next(one for one in candidates if one.cause is Cause.NONE)
    return any(
        _FIRST.score(one) - _FIRST.score(typed) > _LEAST for one in candidates if one is not typed
    )


def _with_mask(finding: Finding, gap: Gap) -> Finding:
    scored = (c._replace(log_masked=gap.score(c.words[0]) or 0) for c in finding.candidates or ())
    return dataclasses.replace(finding, candidates=tuple(scored))

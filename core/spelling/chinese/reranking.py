"""A second look at Chinese, by a masked model that has a piece for each character.

To mask every character in turn would take a pass of the network for each. So it first reads each
sentence once as it stands, and only the characters that it or the n-grams doubt are then masked.
"""

import dataclasses
import re
from collections.abc import Iterator, Sequence

import numpy as np

from core.lm.mixture import Member
from core.pretrained.encoder import Encoder, Gap
from core.progress import Progress
from core.spelling.alternatives import Alternatives
from core.spelling.chinese.characters import in_the_writers_script
from core.spelling.chinese.general import Chinese
from core.spelling.context import convincing, in_context, ranked, suspect
from core.spelling.findings import Finding, Kind, Reranking
from core.spelling.tokens import Tokens
from core.text.chinese import HAN, simplified
from core.text.ranking import best

# The powers of the n-grams' probability, of the model's with a mask, and of its own without one.
_FIRST_POWERS = 0.6, 0.0, 0.4
_POWERS = 0.3, 0.5, 0.2
_RIVALS = 5
_LEAST_ODDS = -12.0  # ln, by the error model and the first reading alone
_SUSPECT_FROM, _MARKED_FROM = 0.003, 0.2  # posteriors, before the mask and with it


def reranked_characters(
    model: Encoder, chinese: Chinese, members: Sequence[Member], tokens: Tokens, progress: Progress
) -> list[Finding]:
    parts = [one for one in re.finditer("[^\0]+", tokens.text) if HAN.search(one[0])]
    readings = model.as_read([simplified(part[0]) for part in parts], progress.part(0, 0.5))
    read = {
        part.start() + at: gap
        for part, gaps in zip(parts, readings, strict=True)
        for at, gap in gaps.items()
    }
    doubted = in_context(members, list(_doubted(tokens, chinese.all_confusions, read)), 1.0)
    first = [_ranked(_with(one, "log_unmasked", read[one.start]), model, *_FIRST_POWERS) for one in doubted]
    found = [one for one in first if one.suggestions[0].posterior >= _SUSPECT_FROM]
    gaps = model.gaps_between([read[one.start].sides for one in found], progress.part(0.5, 1))
    final = [
        _ranked(_with(one, "log_masked", gap), model, *_POWERS)
        for one, gap in zip(found, gaps, strict=True)
    ]
    return [in_the_writers_script(one, tokens.text) for one in convincing(final, _MARKED_FROM)]


def _doubted(tokens: Tokens, confusions: Alternatives, read: dict[int, Gap]) -> Iterator[Finding]:
    for at, start in enumerate(tokens.starts.tolist()):
        row, gap = confusions.rows.get(tokens.word(at)), read.get(start)
        if row is None or gap is None or (typed := gap.score(tokens.word(at))) is None:
            continue
        entries = np.arange(*confusions.offsets[row : row + 2])
        rivals = (gap.score(confusions.words[i]) for i in confusions.meant[entries].tolist())
        fits = np.array([-np.inf if one is None else one - typed for one in rivals])
        odds = confusions.log_channel[entries] + _FIRST_POWERS[2] * fits
        chosen = best(odds, _RIVALS)
        if len(chosen := chosen[odds[chosen] > _LEAST_ODDS]):
            yield suspect(tokens, at, Kind.CHARACTER, confusions, entries[chosen])


def _with(finding: Finding, field: str, gap: Gap) -> Finding:
    scored = (c._replace(**{field: gap.score(c.words[0])}) for c in finding.candidates or ())
    return dataclasses.replace(finding, candidates=tuple(scored))


def _ranked(finding: Finding, model: Encoder, power: float, *others: float) -> Finding:
    finding = dataclasses.replace(finding, reranking=Reranking(model.name, *others))
    return ranked(finding, finding.candidates or (), power)

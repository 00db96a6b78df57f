"""Finding Chinese characters that are wrong where they stand."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from core.lm.mixture import Member
from core.spelling.chinese.general import Chinese
from core.spelling.context import convincing, in_context, suspects
from core.spelling.findings import Finding, Kind
from core.spelling.tokens import Tokens
from core.text.chinese import HAN, is_traditional

MARKED_FROM = 0.13  # the posterior that earns a mark
_NEIGHBOURHOOD = 40  # characters on each side that tell whether the text is traditional


def wrong_characters(chinese: Chinese, tokens: Tokens, members: Sequence[Member]) -> list[Finding]:
    eligible = np.array([bool(HAN.match(word)) for word in tokens.words])[tokens.ids]
    found = list(
        suspects(tokens, eligible, chinese.confusions, chinese.members[:2], Kind.CHARACTER)
    )
    return [
        in_the_writers_script(one, tokens.text)
        for one in convincing(in_context(members, found, 1.0), MARKED_FROM)
    ]


def in_the_writers_script(finding: Finding, text: str) -> Finding:
    before = text[max(finding.start - _NEIGHBOURHOOD, 0) : finding.start].rpartition("\0")[2]
    after = text[finding.start : finding.start + _NEIGHBOURHOOD].partition("\0")[0]
    return dataclasses.replace(finding, traditional=is_traditional(before + after))

"""Findings as rows, for a person to read through."""

import bisect
import re
from collections.abc import Sequence
from typing import NamedTuple

from core.messages import Message
from core.spelling.findings import Finding

_AROUND = 40
_CUT_START = re.compile(rf"^(?=.{{{_AROUND}}})[A-Za-z]*")
_CUT_END = re.compile(rf"[A-Za-z]+$(?<=.{{{_AROUND}}})|(?<![A-Za-z])$(?<=.{{{_AROUND}}})")


class Row(NamedTuple):
    line: int
    before: str
    typed: str
    fix: str
    after: str
    others: str
    kind: Message


def rows_of(text: str, findings: Sequence[Finding]) -> list[Row]:
    breaks = [found.start() for found in re.finditer("\n", text)]
    return [
        Row(
            bisect.bisect_left(breaks, one.start) + 1,
            _CUT_START.sub("…", text[max(one.start - _AROUND, 0) : one.start].rpartition("\n")[2]),
            " ".join(one.word.split()),
            one.fix,
            _CUT_END.sub("…", text[one.end : one.end + _AROUND].partition("\n")[0]),
            ", ".join(map(one.text_of, one.suggestions[1:4])),
            one.kind.value,
        )
        for one in findings
    ]

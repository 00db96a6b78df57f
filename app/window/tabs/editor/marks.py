"""Findings as places in a text field. Findings count code points, and Qt counts UTF-16 units."""

import bisect
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtGui import QTextCursor, QTextDocument

from core.spelling.findings import Finding

_WIDE = re.compile("[\U00010000-\U0010ffff]")


class Marked(NamedTuple):
    finding: Finding
    cursor: QTextCursor  # selects the word, and follows it through edits

    @property
    def intact(self) -> bool:
        return self.cursor.selectedText().replace("\u2029", "\n") == self.finding.word


@dataclass(frozen=True)
class Checked:
    """Findings, with the very text that they are about."""

    text: str = ""
    findings: Sequence[Finding] = ()
    offset: int = 0  # where that text begins in the document
    _wide: list[int] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        if not self.text.isascii():
            self._wide.extend(found.start() for found in _WIDE.finditer(self.text))

    def position(self, point: int) -> int:
        return self.offset + point + bisect.bisect_left(self._wide, point)

    def point(self, position: int) -> int:
        return bisect.bisect_left(range(len(self.text)), position, key=self.position)

    def index(self, position: int) -> int:
        """That of the first finding that ends at or after a position."""
        return bisect.bisect_left(self.findings, self.point(position), key=lambda one: one.end)

    def cursor(self, start: int, end: int, document: QTextDocument) -> QTextCursor:
        cursor = QTextCursor(document)
        cursor.setPosition(self.position(start))
        cursor.setPosition(self.position(end), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def marked(self, finding: Finding, document: QTextDocument) -> Marked:
        return Marked(finding, self.cursor(finding.start, finding.end, document))

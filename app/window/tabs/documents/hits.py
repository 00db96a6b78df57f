"""The list of hits: each is a title, a highlighted snippet, and its terms' shares of the score."""

from collections.abc import Collection

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.i18n import shown, tr
from app.window.theme import colours, tint
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column, Index
from app.window.widgets.viewer import shade
from core.documents.listing import Entry

_PADDING, _SNIPPET_LINES, _BAR_WIDTH = 8, 2, 56
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _shares(entry: Entry) -> str:
    return " · ".join(
        f"{shown(name)} {share:.0%}" for name, share in entry.shares if abs(share) >= 0.005
    )


def _units(text: str) -> int:
    """Qt counts UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


class HitList(DataTable):
    """Only its first column is drawn. The others are there to be copied and exported."""

    def __init__(self) -> None:
        super().__init__(tr("Hits"))
        self.entries: list[Entry] = []
        self.asked: Collection[int] = ()
        self._cards = _Cards(self)
        self.setItemDelegate(self._cards)
        self.horizontalHeader().hide()
        self.setVerticalScrollMode(DataTable.ScrollMode.ScrollPerPixel)

    def row_height(self) -> int:
        return (_SNIPPET_LINES + 2) * (self.fontMetrics().height() + 2) + 2 * _PADDING

    def show_hits(self, entries: list[Entry], asked: Collection[int], empty: str = "") -> None:
        self.entries, self.asked, self.empty = entries, asked, empty
        columns = (
            Column(tr("Document"), [entry.title for entry in entries]),
            Column(tr("Score"), [entry.hit.score for entry in entries], ".3f"),
            Column(tr("Shares"), list(map(_shares, entries))),
            Column(tr("Snippet"), [entry.snippet.text for entry in entries]),
        )
        self.fill(len(entries), *columns)
        for column in range(1, len(columns)):
            self.hideColumn(column)


class _Cards(QStyledItemDelegate):
    def __init__(self, hits: HitList) -> None:
        super().__init__(hits)
        self._hits = hits

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, c, whole = self._hits.entries[index.row()], colours(), option.rect
        painter.save()
        painter.setClipRect(whole)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(whole, tint(c.selected, 0.6))
        painter.fillRect(QRect(whole.left(), whole.bottom(), whole.width(), 1), QColor(c.border))
        line = whole.adjusted(_PADDING, _PADDING, -_PADDING, 0)
        line.setHeight((whole.height() - 2 * _PADDING) // (_SNIPPET_LINES + 2))

        score = f"{entry.hit.score:.3f}"
        painter.setFont(option.font)
        painter.setPen(c.accent)
        painter.drawText(line, _RIGHT, score)
        painter.setPen(c.text)
        self._draw_snippet(painter, line.translated(0, line.height()), entry)
        self._draw_shares(painter, line.translated(0, (_SNIPPET_LINES + 1) * line.height()), entry)
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setFont(bold)
        painter.setPen(c.text)
        taken = option.fontMetrics.horizontalAdvance(score) + _PADDING
        _draw_elided(painter, line.adjusted(0, 0, -taken, 0), entry.title)
        painter.restore()

    def _draw_snippet(self, painter: QPainter, line: QRect, entry: Entry) -> None:
        text, ranges = entry.snippet.text, []
        for mark in entry.snippet.marks:
            one = QTextLayout.FormatRange()
            one.start, one.length = _units(text[: mark.start]), _units(text[mark.start : mark.end])
            style = QTextCharFormat()
            style.setBackground(shade(mark, self._hits.asked))
            one.format = style
            ranges.append(one)
        layout = QTextLayout(text, painter.font())
        layout.setFormats(ranges)
        layout.beginLayout()
        for number in range(_SNIPPET_LINES):
            if (part := layout.createLine()).isValid():
                part.setLineWidth(line.width())
                top = (number + 0.5) * line.height() - part.height() / 2
                part.setPosition(QPointF(0, top))
        layout.endLayout()
        layout.draw(painter, QPointF(line.topLeft()))

    def _draw_shares(self, painter: QPainter, line: QRect, entry: Entry) -> None:
        c, left = colours(), float(line.left())
        positive = [(name, share) for name, share in entry.shares if share >= 0.005]
        total = sum(share for _, share in positive)
        for name, share in positive:
            width = _BAR_WIDTH * share / total
            part = QRect(round(left), line.center().y() - 2, max(round(width) - 1, 1), 7)
            painter.fillRect(part, tint(c.second if isinstance(name, str) else c.accent, 0.7))
            left += width
        painter.setPen(c.muted)
        _draw_elided(painter, line.adjusted(_BAR_WIDTH + _PADDING, 0, 0, 0), _shares(entry))


def _draw_elided(painter: QPainter, area: QRect, text: str) -> None:
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, _LEFT, text)

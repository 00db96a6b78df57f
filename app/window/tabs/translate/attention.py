"""A translator's attention as a heat map. Pointing at a word lights up what it attended to."""

import numpy as np
from PySide6.QtCore import QEvent, QRect, QSize
from PySide6.QtGui import QMouseEvent, QPainter

from app.i18n import tr
from app.window.theme import colours, tint
from app.window.widgets.heat_map import COLOURS, Cells, HeatMap
from core.translation.results import Followed


class AttentionMap(HeatMap):
    """A row for each piece of the translation, and a column for each of the source."""

    margins = 6, 4

    def __init__(self) -> None:
        super().__init__(tr("Attention"))
        self.weights = np.zeros((0, 0))
        self.pointed: int | None = None
        self.set_zoom(COLOURS)

    def show_attention(self, followed: Followed | None) -> None:
        self.pointed, self.current = None, (0, 0)
        if followed is None or followed.attention is None:
            self.show_cells(None)
            return
        weights = self.weights = followed.attention.round(2)
        rows, columns = ([_name(p) for p in side] for side in (followed.target, followed.source))
        self.show_cells(
            Cells(
                weights.shape,
                lambda *at: weights[np.ix_(*at)],
                rows.__getitem__,
                columns.__getitem__,
                1.0,
            )
        )

    @property
    def lit(self) -> int:
        """The row whose attention shows on the source's names."""
        return self.current[0] if self.pointed is None else self.pointed

    def cell_size(self) -> QSize:
        """As large as fits, within reason."""
        least, (rows, columns) = super().cell_size().width(), np.maximum(self.weights.shape, 1)
        room = self.viewport().size() - QSize(self.origin().x() + 4, self.origin().y() + 4)
        width = min(max(room.width() // int(columns), least), 2 * least)
        return QSize(width, min(max(room.height() // int(rows), least), width))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.pointed = cell[0] if (cell := self.cell_at(event)) else None
        self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed = None
        self.viewport().update()

    def draw_behind(self, painter: QPainter, rows: range, columns: range) -> None:
        if self.lit in rows:
            cell = self.cell_rect(self.lit, columns[0])
            painter.fillRect(
                QRect(0, cell.top(), cell.left() - 2, cell.height()), tint(colours().second, 0.6)
            )
        for column in columns:
            cell, weight = self.cell_rect(rows[0], column), self.weights[self.lit, column]
            shade = tint(colours().second, 0.8 * weight**0.7)
            painter.fillRect(QRect(cell.left(), 0, cell.width() - 1, cell.top() - 2), shade)


def _name(piece: str) -> str:
    """A hyphen marks the rest of a word."""
    return f"-{piece}" if piece.islower() and piece.isalpha() else piece.removeprefix("▁") or "␣"

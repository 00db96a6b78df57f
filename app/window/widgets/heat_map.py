"""A matrix of any size as a scrolling heat map. Only the cells in view are ever fetched."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QGuiApplication,
    QImage,
    QKeyEvent,
    QKeySequence,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea

from app.i18n import tr
from app.window.theme import colours, tint
from app.window.widgets.choice import Choice
from app.window.widgets.picture import save_picture
from app.window.widgets.tip import Tip
from core.explanation import number
from core.storage.tables import tab_separated
from core.text.chinese import HAN

NUMBERS, COLOURS, OVERVIEW = range(3)  # sizes of cell
_FAINTEST, _STRONGEST = 0.15, 0.85  # opacities
_Align = Qt.AlignmentFlag
_MOVES = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


class Cells(NamedTuple):
    shape: tuple[int, int]
    block: Callable[[range, range], np.ndarray]
    row_name: Callable[[int], str]
    column_name: Callable[[int], str]
    largest: float


def _short(value: float) -> str:
    if value.is_integer():
        return number(int(value))
    digits = 3 if abs(value) < 100 else 1
    return f"{value:.{digits}f}".replace("-", "−")


class HeatMap(QAbstractScrollArea):
    cell_selected = Signal(int, int)
    row_activated = Signal(int)
    margins = 10, 6  # the room for the names of rows and of columns, in lines

    def __init__(self, name: str) -> None:
        super().__init__()
        self.cells: Cells | None = None
        self.current, self.zoom = (0, 0), NUMBERS
        self.tip = Tip(self.viewport())
        self.setAccessibleName(name)
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.viewport().setMouseTracking(True)
        copy, save = (
            QAction(tr("Copy the cells in view"), self),
            QAction(tr("Save as picture…"), self),
        )
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy)
        save.triggered.connect(self.save)
        self.addActions([copy, save])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_cells(self, cells: Cells | None) -> None:
        """The view stays where it is, as far as the new cells reach."""
        self.cells = cells
        self._fit()

    def set_zoom(self, zoom: int) -> None:
        self.zoom = zoom
        self._fit()

    def select(self, row: int, column: int) -> None:
        """The nearest cell that there is, which is scrolled into view."""
        if not self.cells:
            return
        rows, columns = self.cells.shape
        self.current = min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
        bars = self.verticalScrollBar(), self.horizontalScrollBar()
        for bar, place in zip(bars, self.current, strict=True):
            bar.setValue(min(max(bar.value(), place - bar.pageStep() + 1), place))
        self.viewport().update()
        self.cell_selected.emit(*self.current)

    def cell_rect(self, row: int, column: int) -> QRect:
        size, origin = self.cell_size(), self.origin()
        x = origin.x() + (column - self.horizontalScrollBar().value()) * size.width()
        y = origin.y() + (row - self.verticalScrollBar().value()) * size.height()
        return QRect(QPoint(x, y), size)

    def copy(self) -> None:
        if cells := self.cells:
            rows, columns = self._in_view()
            block = zip(map(cells.row_name, rows), cells.block(rows, columns).tolist(), strict=True)
            table = [["", *map(cells.column_name, columns)], *([name, *row] for name, row in block)]
            QGuiApplication.clipboard().setText(tab_separated(table))

    def save(self) -> None:
        save_picture(self, self.viewport().size(), self._draw)

    def draw_behind(self, painter: QPainter, rows: range, columns: range) -> None:
        """Whatever belongs under the cells in view and their names."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self._draw(painter)
            if self.cells:
                painter.setClipRect(QRect(self.origin(), self.viewport().size()))
                rows, columns = self._in_view()
                if self.current[0] in rows and self.current[1] in columns:
                    painter.setPen(QPen(QColor(colours().text), 2))
                    painter.drawRect(self.cell_rect(*self.current).adjusted(1, 1, -1, -1))
            painter.setClipping(False)
            painter.setPen(colours().border)
            painter.drawRect(self.viewport().rect().adjusted(0, 0, -1, -1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.tip.hide()
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (cell := self.cell_at(event)):
            self.select(*cell)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if cell := self.cell_at(event):
            self.row_activated.emit(cell[0])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.tip.hide()
        if (cells := self.cells) and (cell := self.cell_at(event)):
            row, column = cell
            value = cells.block(range(row, row + 1), range(column, column + 1)).item()
            names = cells.row_name(row)[:40], cells.column_name(column)[:40], _short(value)
            self.tip.show_at(event.position().toPoint(), " · ".join(names))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := _MOVES.get(Qt.Key(event.key())):
            self.select(self.current[0] + move[0], self.current[1] + move[1])
        elif self.cells and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.row_activated.emit(self.current[0])
        else:
            super().keyPressEvent(event)

    def cell_size(self) -> QSize:
        line = self.fontMetrics().height()
        wide = self.fontMetrics().horizontalAdvance("−00.000") + 12
        return (QSize(wide, line + 9), QSize(line + 2, line + 2), QSize(3, 3))[self.zoom]

    def origin(self) -> QPoint:
        """Of the first cell. The names lie to its left and above it."""
        em = self.fontMetrics().height()
        left, top = (em * lines for lines in self.margins)
        return (QPoint(left, 2 * em + 6), QPoint(left, top), QPoint(1, 1))[self.zoom]

    def _fit(self) -> None:
        if self.cells:
            size, origin, room = self.cell_size(), self.origin(), self.viewport().size()
            fitting = (
                (room.height() - origin.y()) // size.height(),
                (room.width() - origin.x()) // size.width(),
            )
            bars = self.verticalScrollBar(), self.horizontalScrollBar()
            for bar, count, fit in zip(bars, self.cells.shape, fitting, strict=True):
                bar.setPageStep(max(fit, 1))
                bar.setSingleStep(5 if self.zoom == OVERVIEW else 1)
                bar.setRange(0, max(count - bar.pageStep(), 0))
        self.viewport().update()

    def _in_view(self) -> tuple[range, range]:
        assert self.cells
        bars = self.verticalScrollBar(), self.horizontalScrollBar()
        rows, columns = (
            range(bar.value(), min(bar.value() + bar.pageStep() + 1, count))
            for bar, count in zip(bars, self.cells.shape, strict=True)
        )
        return rows, columns

    def cell_at(self, event: QMouseEvent) -> tuple[int, int] | None:
        """Over a name, it is the first cell in view of that row or column."""
        if not self.cells:
            return None
        place, size = event.position().toPoint() - self.origin(), self.cell_size()
        rows, columns = self._in_view()
        row, column = max(place.y(), 0) // size.height(), max(place.x(), 0) // size.width()
        inside = row < len(rows) and column < len(columns) and max(place.x(), place.y()) >= 0
        return (rows[row], columns[column]) if inside else None

    def _draw(self, painter: QPainter) -> None:
        c = colours()
        painter.fillRect(self.viewport().rect(), QColor(c.base))
        if not self.cells:
            return
        painter.setFont(self.font())
        rows, columns = self._in_view()
        self.draw_behind(painter, rows, columns)
        block = self.cells.block(rows, columns)
        sizes = np.abs(block) / (self.cells.largest or 1)
        opacities = np.maximum(_STRONGEST * np.sqrt(sizes), _FAINTEST)  # so that small ones show
        painter.drawImage(self.origin(), self._picture(np.sign(block).astype(int), opacities))
        for (y, x), value in np.ndenumerate(block) if self.zoom == NUMBERS else ():
            painter.setPen(c.on_accent if opacities[y, x] > 0.72 else c.text if value else c.muted)
            painter.drawText(self.cell_rect(rows[y], columns[x]), _Align.AlignCenter, _short(value))
        if self.zoom != OVERVIEW:
            self._draw_names(painter, self.cells, rows, columns)
            self._draw_key(painter, self.cells.largest)

    def _picture(self, signs: np.ndarray, opacities: np.ndarray) -> QImage:
        """Blue for a positive cell, and orange for a negative one."""
        c, size, lined = colours(), self.cell_size(), self.zoom != OVERVIEW
        palette = np.array([QColor(one).rgb() & 0xFFFFFF for one in (c.window, c.accent, c.second)])
        alphas = (255 * np.where(signs, opacities, 0.6 * lined)).astype(int)
        cells = (alphas << 24 | palette[signs]).astype(np.uint32)
        pixels = cells.repeat(size.width(), axis=1).repeat(size.height(), axis=0)
        if lined:
            pixels[size.height() - 1 :: size.height()] = 0
            pixels[:, size.width() - 1 :: size.width()] = 0
        height, width = pixels.shape
        return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32).copy()

    def _draw_names(self, painter: QPainter, cells: Cells, rows: range, columns: range) -> None:
        def write(area: QRect, name: str, side: Qt.AlignmentFlag) -> None:
            text = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, side | _Align.AlignVCenter, text)

        origin, line = self.origin(), self.fontMetrics().height()
        painter.setPen(colours().text)
        for row in rows:
            cell = self.cell_rect(row, columns[0])
            write(
                QRect(8, cell.top(), origin.x() - 14, cell.height()),
                cells.row_name(row),
                _Align.AlignLeft,
            )
        for column in columns:
            cell, name = self.cell_rect(rows[0], column), cells.column_name(column)
            above = QRect(cell.left(), 2, cell.width() - 1, origin.y() - 6)
            if self.zoom == NUMBERS:
                write(above.adjusted(0, line, 0, 0), name, _Align.AlignHCenter)
            elif HAN.match(name):  # stands upright
                stacked = "\n".join(name if len(name) <= 5 else name[:4] + "⋮")
                painter.drawText(above, _Align.AlignHCenter | _Align.AlignBottom, stacked)
            else:
                painter.save()
                painter.translate(above.bottomLeft())
                painter.rotate(-90)
                write(QRect(0, 0, above.height(), above.width()), name, _Align.AlignLeft)
                painter.restore()

    def _draw_key(self, painter: QPainter, largest: float) -> None:
        """In the corner: the colours from 0 to the largest value."""
        c, origin, line = colours(), self.origin(), self.fontMetrics().height()
        bar = QRect(8, origin.y() - 14, origin.x() - 24, 6)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for share in np.linspace(0, 1, 6):
            gradient.setColorAt(share**2, tint(c.accent, _STRONGEST * share))
        painter.fillRect(bar, gradient)
        painter.setPen(c.muted)
        above = QRect(bar.left(), bar.top() - line - 1, bar.width(), line)
        painter.drawText(above, _Align.AlignLeft, "0")
        painter.drawText(above, _Align.AlignRight, _short(largest))


def zoom_choice(heat_map: HeatMap) -> Choice:
    choice = Choice(tr("Size of the cells"))
    choice.offer([(tr("Numbers"), NUMBERS), (tr("Colours"), COLOURS), (tr("Overview"), OVERVIEW)])
    choice.activated.connect(lambda: heat_map.set_zoom(choice.value))
    return choice

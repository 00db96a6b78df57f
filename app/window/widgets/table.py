"""A table of any length, which sorts, copies and exports."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from app.i18n import shown, tr
from app.window.theme import colours, tint, zoom
from app.window.widgets import dialogs
from app.window.widgets.host import request_save, word_actions
from app.window.widgets.table_model import BAR, Column, Index, TableModel
from core.messages import Message
from core.storage.tables import tab_separated, write_table

_FIRST_WIDTH = 120
_MOST_STRETCHED = 5  # with more columns than this, the table scrolls sideways


class _Cells(QStyledItemDelegate):
    """Draws bars, and cuts right-aligned text on its left."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if option.displayAlignment & Qt.AlignmentFlag.AlignRight:
            option.textElideMode = Qt.TextElideMode.ElideLeft

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if (share := index.data(BAR)) is not None:
            area = option.rect.adjusted(4, 5, -option.fontMetrics.horizontalAdvance("0.000000"), -5)
            area.setWidth(max(round(area.width() * min(share, 1)), 1))
            painter.fillRect(area, tint(colours().accent, 0.65))


class DataTable(QTableView):
    """Its signals and methods number rows as they were given, however they are sorted."""

    row_selected = Signal(int)
    cell_selected = Signal(int, int)
    row_activated = Signal(int)

    def __init__(
        self, name: str, empty: str = "", compact: bool = False, grid: bool = False
    ) -> None:
        """A `grid` has narrow columns, and cells that are selected one by one."""
        super().__init__()
        self.empty = empty
        self._model = TableModel(self)
        self._cells, self._padding = _Cells(self), 4 if compact else 9
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setShowGrid(grid)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        if not grid:
            self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._fit()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setResizeContentsPrecision(20)
        header.setMinimumSectionSize(44)
        header.setSectionsClickable(not grid)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.selectionModel().currentRowChanged.connect(self._select)
        self.selectionModel().currentColumnChanged.connect(self._select_cell)
        self.clicked.connect(self._select)
        self.activated.connect(lambda index: self.row_activated.emit(self._row(index)))

        copy, export = QAction(tr("Copy"), self), QAction(tr("Export…"), self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy)
        export.triggered.connect(self.export)
        self._look_ups = word_actions(self, self._word)
        self.addActions([copy, export, *self._look_ups])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def fill(self, rows: int, *columns: Column) -> None:
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._model.fill(rows, columns)
        for action in self._look_ups:
            action.setVisible(any(column.words for column in columns))
        self._fit()
        self.scrollToTop()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.model():
            self._fit()

    def row_height(self) -> int:
        return self.fontMetrics().height() + self._padding

    def _fit(self) -> None:
        """Give the rows and columns their sizes."""
        self.verticalHeader().setDefaultSectionSize(self.row_height())
        header, grid = self.horizontalHeader(), self.showGrid()
        rows, columns = self._model.rowCount(), self._model.columns
        crowded = grid or len(columns) > _MOST_STRETCHED or any(c.bars or c.wide for c in columns)
        for i, column in enumerate(columns):
            self.setItemDelegateForColumn(
                i, self._cells if column.bars or column.before else self.itemDelegate()
            )
            stretches = column.bars or column.wide or (i == 0 and not crowded)
            mode = QHeaderView.ResizeMode
            header.setSectionResizeMode(i, mode.Stretch if stretches else mode.Interactive)
            if not stretches:
                self.setColumnWidth(
                    i, max(self._width(column, rows), 0 if i or grid else _FIRST_WIDTH)
                )
        header.setStretchLastSection(
            len(columns) > _MOST_STRETCHED and not (grid or any(c.wide for c in columns))
        )

    def say(self, message: Message) -> None:
        """Show a message in place of rows."""
        self.empty = shown(message)
        self.fill(0)

    def select(self, row: int) -> None:
        for place in np.flatnonzero(self._model.order == row).tolist():
            self.selectRow(place)

    def selected_rows(self) -> np.ndarray:
        selection = self.selectionModel().selection()
        parts = map(selection.at, range(selection.count()))
        ranges = sorted((part.top(), part.bottom() + 1) for part in parts)
        return np.concatenate([self._model.order[slice(*span)] for span in [(0, 0), *ranges]])

    def texts(self, most: int) -> tuple[list[str], list[list[str]]]:
        """The headers and the first rows, as they are shown."""
        columns = self._model.columns
        rows = [[one.text(one.at(row)) for one in columns] for row in self._model.order[:most]]
        return [one.header for one in columns], rows

    def marked(self, most: int) -> list[tuple[int, int]]:
        """The shaded cells of the first rows, as they are shown."""
        rows, columns = enumerate(self._model.order[:most]), list(enumerate(self._model.columns))
        return [(place, at) for place, row in rows for at, one in columns if row in one.marked]

    def copy(self) -> None:
        rows = _cells(self._model.columns, self.selected_rows())
        QGuiApplication.clipboard().setText(tab_separated(rows))

    def export(self) -> None:
        name, columns, order = self.accessibleName(), self._model.columns, self._model.order
        kinds = dialogs.table_kinds()
        if path := dialogs.ask_save_path(self, tr("Export table"), name, kinds):
            rows = chain([[column.header for column in columns]], _cells(columns, order))
            request_save(self, path, lambda progress: write_table(path, rows, progress))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours().muted)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(16, 0, -16, 0), flags, self.empty)

    def _width(self, column: Column, rows: int) -> int:
        samples = [column.at(row) for row in range(0, rows, max(rows // 30, 1))]
        if column.format and rows:
            values = np.asarray(column.values)
            samples.append(np.max(values, initial=0, where=np.isfinite(values)))
        texts = [f"{column.header} ↓", *map(column.text, samples)]
        return min(max(map(self.fontMetrics().horizontalAdvance, texts)) + 18, round(240 * zoom()))

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        self._model.sort(column, order)

    def _row(self, index: QModelIndex) -> int:
        return int(self._model.order[index.row()])

    def _select(self, index: QModelIndex) -> None:
        if index.isValid():
            self.row_selected.emit(self._row(index))
        self._select_cell(index)

    def _select_cell(self, index: QModelIndex) -> None:
        if index.isValid():
            self.cell_selected.emit(self._row(index), index.column())

    def _word(self) -> str:
        index, columns = self.currentIndex(), [c for c in self._model.columns if c.words]
        return columns[0].at(self._row(index)) if index.isValid() and columns else ""


def _cells(columns: Sequence[Column], rows: Iterable[int]) -> Iterator[list[Any]]:
    return ([column.at(row) for column in columns] for row in rows)

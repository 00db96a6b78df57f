"""A table of any length, which sorts, copies and exports."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QColor, QGuiApplication, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from app.i18n import shown, tr
from app.window.theme import colours, tint, zoom
from app.window.widgets import dialogs
from app.window.widgets.host import request_save, word_actions
from core.explanation import figure
from core.messages import Message
from core.storage.tables import tab_separated, write_table

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_BAR = Role.UserRole
_ROOT = QModelIndex()
_FIRST_WIDTH = 120
_MOST_STRETCHED = 5  # with more columns than this, the table scrolls sideways


@dataclass(frozen=True)
class Column:
    """Numbers if it has a `format`, else text. Text may be a function, called only when needed."""

    header: str
    values: Sequence[Any] | np.ndarray | Callable[[int], str]
    format: str | Callable[[float], str] = ""
    bars: bool = False
    strong: bool = False  # in the accent colour
    before: bool = False  # text that leads up to the next column, and so is cut on the left
    wide: bool = False  # it shares the spare room, as bars do
    longest: float = 0  # the value of a full bar, if not the column's highest
    marked: frozenset[int] = frozenset()  # the rows to shade
    words: bool = False  # it holds words, which can be looked up in other tabs

    def text(self, value: Any) -> str:
        if callable(self.format):
            return self.format(value)
        return figure(value, self.format) if self.format else value

    def at(self, row: int) -> Any:
        return self.values(row) if callable(self.values) else self.values[row]


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self.order = np.arange(0)
        self._arrows: dict[int, str] = {}
        self._longest_bars: dict[int, float] = {}

    def fill(self, rows: int, columns: Sequence[Column]) -> None:
        self.beginResetModel()
        self.columns, self.order = columns, np.arange(rows)
        self._longest_bars = {
            i: column.longest or np.max(np.asarray(column.values), initial=0) or 1
            for i, column in enumerate(columns)
            if column.bars
        }
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            column = self.columns[index.column()]
            return column.text(column.at(self.order[index.row()]))
        if role == Role.ForegroundRole and self.columns[index.column()].strong:
            return QColor(colours().accent)
        if (
            role == Role.BackgroundRole
            and self.order[index.row()] in self.columns[index.column()].marked
        ):
            return tint(colours().second, 0.35)
        if role == _BAR and (longest := self._longest_bars.get(index.column())):
            return float(self.columns[index.column()].at(self.order[index.row()]) / longest)
        return self._alignment(index.column()) if role == Role.TextAlignmentRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        if role == Role.TextAlignmentRole:
            return self._alignment(section)
        arrow = self._arrows.get(section, "")
        return self.columns[section].header + arrow if role == Role.DisplayRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        rows = range(len(self.order))
        self._arrows = {column: " ↓" if order == Qt.SortOrder.DescendingOrder else " ↑"}
        if not 0 <= column < len(self.columns):
            self.order = np.arange(len(rows))
        elif (chosen := self.columns[column]).format:
            sign = -1 if order == Qt.SortOrder.DescendingOrder else 1
            self.order = np.argsort(sign * np.asarray(chosen.values), kind="stable")
        else:
            backwards = order == Qt.SortOrder.DescendingOrder
            self.order = np.array(
                sorted(rows, key=lambda i: chosen.at(i).casefold(), reverse=backwards)
            )
        self.endResetModel()

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        flag = Qt.AlignmentFlag
        return flag.AlignVCenter | (
            flag.AlignRight
            if self.columns[column].format or self.columns[column].before
            else flag.AlignLeft
        )


class _Cells(QStyledItemDelegate):
    """Draws bars, and cuts right-aligned text on its left."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if option.displayAlignment & Qt.AlignmentFlag.AlignRight:
            option.textElideMode = Qt.TextElideMode.ElideLeft

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if (share := index.data(_BAR)) is not None:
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
        self._model = _Model(self)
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

    def _fit(self) -> None:
        """Give the rows and columns their sizes."""
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + self._padding)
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

    def copy(self) -> None:
        rows = _cells(self._model.columns, self.selected_rows())
        QGuiApplication.clipboard().setText(tab_separated(rows))

    def export(self) -> None:
        name, columns, order = self.accessibleName(), self._model.columns, self._model.order
        kinds = {".xlsx": tr("Excel workbook"), ".csv": tr("CSV table")}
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

"""A table's columns, and the Qt model that sorts and serves them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QTableView

from app.window.theme import colours, tint
from core.explanation import figure

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
BAR = Role.UserRole
_ROOT = QModelIndex()
_MARKS = Role.BackgroundRole, Role.FontRole  # bold too, since the selection hides a shade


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


class TableModel(QAbstractTableModel):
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
        if role in _MARKS and self.order[index.row()] in self.columns[index.column()].marked:
            return tint(colours().second, 0.35) if role == Role.BackgroundRole else _bold()
        if role == BAR and (longest := self._longest_bars.get(index.column())):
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


def _bold() -> QFont:
    font = QFont()
    font.setBold(True)
    return font

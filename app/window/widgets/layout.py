"""Putting widgets in rows, columns and splitters, with one spacing throughout."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QSplitter, QWidget

GAP = 8


def column(*widgets: QWidget, stretch: QWidget | None = None) -> QWidget:
    """`stretch` is the one among them that takes the spare room."""
    return _box(QBoxLayout.Direction.TopToBottom, widgets, stretch)


def row(*widgets: QWidget, stretch: QWidget | None = None) -> QWidget:
    return _box(QBoxLayout.Direction.LeftToRight, widgets, stretch)


def split(*shares: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    splitter = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(GAP + 2)
    for widget, _ in shares:
        splitter.addWidget(widget)
    splitter.setSizes([1000 * share for _, share in shares])
    return splitter


def _box(
    direction: QBoxLayout.Direction, widgets: tuple[QWidget, ...], stretch: QWidget | None
) -> QWidget:
    holder = QWidget()
    box = QBoxLayout(direction, holder)
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(GAP)
    for widget in widgets:
        box.addWidget(widget, widget is stretch)
    return holder

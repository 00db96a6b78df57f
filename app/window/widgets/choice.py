"""A drop-down list whose entries change."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QStyleOptionComboBox

_ARROW_AND_PADDING = 30


class Choice(QComboBox):
    """Connect to `activated`, which tells only of the user's own choices."""

    def __init__(self, name: str, characters: int = 8) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setMaxVisibleItems(20)
        self.setMinimumContentsLength(characters)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._entries: list[tuple[str, Any]] = []

    def offer(self, entries: Iterable[tuple[str, Any]], chosen: Any = ...) -> None:
        """Labels and their values. Unless another is `chosen`, the value stays if it is offered."""
        chosen = self.value if chosen is ... else chosen
        entries = list(entries)
        if entries != self._entries:
            self._entries = entries
            self.clear()
            self.addItems([label for label, _ in entries])
        self.choose(chosen)

    def choose(self, chosen: Any) -> None:
        """That value, or the first if it is not offered."""
        self.setCurrentIndex(self.values.index(chosen) if chosen in self.values else 0)

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        """A name that does not fit ends in …"""
        super().initStyleOption(option)
        room = self.width() - _ARROW_AND_PADDING
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, room
        )

    @property
    def values(self) -> list[Any]:
        return [value for _, value in self._entries]

    @property
    def value(self) -> Any:
        return self._entries[self.currentIndex()][1] if self._entries else None

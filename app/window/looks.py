"""The user's choice of appearance and zoom."""

import time
from collections.abc import Iterator

import shiboken6
from PySide6.QtCore import QObject, QSettings, QTimer
from PySide6.QtGui import QFont, QGuiApplication
from PySide6.QtWidgets import QWidget

from app.window.hurry import hurried
from app.window.theme import apply_theme, restyle

ZOOMS = 80, 90, 100, 110, 125, 150, 175, 200  # percent
_TURN = 0.02  # seconds


class Looks(QObject):
    def __init__(self, preferences: QSettings, window: QWidget) -> None:
        super().__init__(window)
        self._preferences, self._window = preferences, window
        self._turns: Iterator[bool] = iter(())
        self.restyling = QTimer(self, interval=3)
        self.restyling.timeout.connect(self._take_turn)
        self._set()
        window.setFont(QFont())  # it was made before the font was chosen
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)

    @property
    def percent(self) -> int:
        return next((one for one in ZOOMS if str(one) == str(self._preferences.value("zoom"))), 100)

    def set_theme(self, name: str) -> None:
        self._preferences.setValue("theme", name)
        self._apply()

    def zoom(self, steps: int) -> None:
        """With 0, back to the usual size."""
        at = min(max(ZOOMS.index(self.percent) + steps, 0), len(ZOOMS) - 1)
        self._preferences.setValue("zoom", ZOOMS[at] if steps else 100)
        self._apply()

    def _set(self) -> bool:
        return apply_theme(str(self._preferences.value("theme", "system")), self.percent / 100)

    def _apply(self) -> None:
        if self._set():
            self._turns = self._restyled()
            self.restyling.start()

    def _restyled(self) -> Iterator[bool]:
        """What is in view changes in one turn, and the thousands of hidden widgets in many."""
        widgets = [self._window, *self._window.findChildren(QWidget)]  # parents come first
        hidden = [widget for widget in widgets if not widget.isVisible()]
        shown = list(filter(QWidget.isVisible, widgets))
        yield True
        for widget in filter(shiboken6.isValid, shown):
            restyle(widget)
        end = 0.0
        for widget in hidden:
            if time.monotonic() > end:
                yield True
                end = time.monotonic() + _TURN
            if shiboken6.isValid(widget):
                restyle(widget)

    @hurried()
    def _take_turn(self) -> None:
        self.restyling.stop()
        if next(self._turns, False):
            self.restyling.start()

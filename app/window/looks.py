"""The user's choice of appearance and zoom."""

from collections.abc import Iterator

import shiboken6
from PySide6.QtCore import QObject
from PySide6.QtGui import QFont, QGuiApplication
from PySide6.QtWidgets import QWidget

from app.window.preferences import Preferences
from app.window.theme import apply_theme, restyle
from app.window.turns import Steps

ZOOMS = 80, 90, 100, 110, 125, 150, 175, 200  # percent


class Looks(QObject):
    def __init__(self, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._preferences, self._window = preferences, window
        self.restyling = Steps(self)
        self._set()
        window.setFont(QFont())  # it was made before the font was chosen
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)

    @property
    def percent(self) -> int:
        chosen = self._preferences.get("zoom")
        return next((one for one in ZOOMS if str(one) == chosen), 100)

    def set_theme(self, name: str) -> None:
        self._preferences.set("theme", name)
        self._apply()

    def zoom(self, steps: int) -> None:
        """With 0, back to the usual size."""
        at = min(max(ZOOMS.index(self.percent) + steps, 0), len(ZOOMS) - 1)
        self._preferences.set("zoom", str(ZOOMS[at] if steps else 100))
        self._apply()

    def _set(self) -> bool:
        return apply_theme(self._preferences.get("theme", "system"), self.percent / 100)

    def _apply(self) -> None:
        if self._set():
            self.restyling.start(self._restyled())

    def _restyled(self) -> Iterator[bool]:
        """What is in view is styled, laid out and painted, a turn each. The rest takes many."""
        window, layout = self._window, self._window.layout()
        assert layout
        widgets = [window, *window.findChildren(QWidget)]  # parents come first
        hidden = [widget for widget in widgets if not widget.isVisible()]
        shown = list(filter(QWidget.isVisible, widgets))
        yield True
        try:
            window.setUpdatesEnabled(False)
            layout.setEnabled(False)
            for widget in filter(shiboken6.isValid, shown):
                restyle(widget)
            yield True
            layout.setEnabled(True)
            layout.activate()
            yield True
        finally:
            if shiboken6.isValid(window):
                layout.setEnabled(True)
                window.setUpdatesEnabled(True)
        yield True
        for widget in filter(shiboken6.isValid, hidden):
            restyle(widget)
            yield False

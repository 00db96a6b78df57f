"""The user's choice of appearance and zoom."""

from PySide6.QtCore import QObject, QSettings
from PySide6.QtGui import QGuiApplication

from app.window.theme import apply_theme

ZOOMS = 80, 90, 100, 110, 125, 150, 175, 200  # percent


class Looks(QObject):
    def __init__(self, preferences: QSettings, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self.apply(styled=False)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    @property
    def percent(self) -> int:
        return next((one for one in ZOOMS if str(one) == str(self._preferences.value("zoom"))), 100)

    def set_theme(self, name: str) -> None:
        self._preferences.setValue("theme", name)
        self.apply()

    def zoom(self, steps: int) -> None:
        """With 0, back to the usual size."""
        at = min(max(ZOOMS.index(self.percent) + steps, 0), len(ZOOMS) - 1)
        self._preferences.setValue("zoom", ZOOMS[at] if steps else 100)
        self.apply()

    def _follow_system(self) -> None:
        self.apply()

    def apply(self, styled: bool = True) -> None:
        apply_theme(str(self._preferences.value("theme", "system")), self.percent / 100, styled)

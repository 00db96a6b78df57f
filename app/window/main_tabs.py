"""The window's row of tabs, with the choice of corpus and the help button at its end."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QTabWidget

from app.window.widgets.choice import Choice
from app.window.widgets.layout import GAP, row

_NARROWEST, _WIDEST = 7, 24  # ems


class MainTabs(QTabWidget):
    def __init__(self, corpora: Choice, help: QPushButton) -> None:
        super().__init__(elideMode=Qt.TextElideMode.ElideRight, usesScrollButtons=False)
        self._corpora, self._help = corpora, help
        self.setMinimumWidth(500)  # or a page that is not on show could narrow the side pane
        corner = row(corpora, help)
        corner.setContentsMargins(0, 0, 12, 4)
        self.setCornerWidget(corner)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The choice takes the room that the tabs leave."""
        taken = self.tabBar().sizeHint().width() + self._help.sizeHint().width() + 4 * GAP
        em = self.fontInfo().pixelSize()
        self._corpora.setFixedWidth(min(max(self.width() - taken, _NARROWEST * em), _WIDEST * em))
        super().resizeEvent(event)

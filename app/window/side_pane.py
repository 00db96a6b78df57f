"""The dock on the right. It holds the tab's guide, until there is something to explain."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDockWidget, QStackedWidget, QWidget

from app.i18n import tr
from app.window.guide_pane import GuidePane
from app.window.guides import Guide
from app.window.jobs import JobRunner
from app.window.tabs.base import Tab
from app.window.why import WhyPane


class SidePane(QDockWidget):
    def __init__(self, runner: JobRunner, guides: dict[Tab, Guide], parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("side pane")  # by which its place is remembered
        self.why, self.guide = WhyPane(runner), GuidePane()
        self._guides, self._tab = guides, next(iter(guides))
        self._explanations: dict[Tab, Callable | None] = {}  # the last one of each tab, if any
        self._stack = QStackedWidget()
        self._stack.addWidget(self.guide)
        self._stack.addWidget(self.why)
        self.setWidget(self._stack)
        self.topLevelChanged.connect(self._frame)
        self.follow(self._tab)

    def follow(self, tab: Tab) -> None:
        """Show what belongs to the tab in front."""
        self._tab, guiding = tab, tab not in self._explanations
        self.why.request(self._explanations.get(tab))
        if guiding:
            self.guide.show_guide(self._guides[tab])
        self._stack.setCurrentWidget(self.guide if guiding else self.why)
        self.setWindowTitle(tr("How this works") if guiding else tr("Why?"))
        self.toggleViewAction().setText(tr("Why?"))

    def explain(self, asker: QWidget, make: Callable | None) -> None:
        tab = next(tab for tab in self._guides if tab is asker or tab.isAncestorOf(asker))
        if make or tab in self._explanations:
            self._explanations[tab] = make
            if tab is self._tab:
                self.follow(tab)

    def show_guide(self) -> None:
        self._explanations.pop(self._tab, None)
        self.follow(self._tab)
        self.show()
        self.guide.setFocus()

    def _frame(self, floating: bool) -> None:
        """Detached, it must look like a window, and not seem to be where it was."""
        self.setContentsMargins(*[3 * floating] * 4)
        placed = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton or not self.isVisible()
        if floating and not placed:
            self.setGeometry(self.geometry().adjusted(60, 60, 60, -120))

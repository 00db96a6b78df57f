"""Pages within a tab. Each shows one side of the same subject, such as a corpus or a model."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from app.i18n import shown
from app.window.jobs import Lane, Task
from app.window.widgets.layout import GAP
from app.window.workspace import Workspace
from core.explanation import Explanation
from core.messages import Message


class Page[Subject](QWidget):
    """It works its contents out only when it is on show."""

    title: Message

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.subject: Subject | None = None
        self.task = Task(workspace.jobs, Lane.QUERY, self)
        self._outdated = False

    def build(self, *widgets: QWidget, stretch: QWidget) -> None:
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP)
        for widget in widgets:
            layout.addWidget(widget, widget is stretch)

    def clear(self) -> None:
        """Let go of all that came from the subject."""
        raise NotImplementedError

    def fill(self, subject: Subject) -> None:
        raise NotImplementedError

    def present(self, subject: Subject | None) -> None:
        self.task.cancel()
        self.clear()
        self.subject = subject
        self.renew()

    def renew(self) -> None:
        """Fill it again: now, or if it is hidden, when it is next shown."""
        self._outdated = True
        if self.isVisible():
            self.refill()

    def refill(self) -> None:
        self._outdated = False
        if self.subject is not None:
            self.fill(self.subject)

    def come_forward(self) -> None:
        sections = self.parent().parent()  # type: ignore[union-attr]
        assert isinstance(sections, Pages)
        sections.setCurrentWidget(self)

    def turned_to(self) -> None:
        """A training that ends in another tab turns pages too, and must not take the keys."""
        if (entry := self.focusProxy()) and self.isVisible():
            entry.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._outdated:
            self.refill()

    def explain(self, make: Callable[[], Explanation] | None) -> None:
        """A page that the user has left has no say, though its work may end later."""
        if not self.isHidden():
            self.workspace.explain(self, make)


class Pages(QTabWidget):
    def __init__(self, *pages: Page) -> None:
        super().__init__(elideMode=Qt.TextElideMode.ElideNone, usesScrollButtons=True)
        self.all = pages
        for widget in (self, self.tabBar()):
            widget.setProperty("role", "pages")
        for page in pages:
            self.addTab(page, shown(page.title))
        self.currentChanged.connect(self._turn)

    def present(self, subject: object) -> None:
        if before := [page.subject for page in self.all if page.subject is not None]:
            self.all[0].workspace.jobs.let_go(before)
        for page in self.all:
            page.present(subject)

    @property
    def entry(self) -> QWidget | None:
        """Where typing goes on the page on show."""
        return self.all[self.currentIndex()].focusProxy()

    def _turn(self, index: int) -> None:
        self.all[index].explain(None)
        self.all[index].turned_to()

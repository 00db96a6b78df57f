"""What the Corpus tab's pages share."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.window.jobs import Lane, Task
from app.window.tabs.corpus.loader import Loader
from app.window.widgets.layout import GAP
from app.window.workspace import Workspace
from core.explanation import Explanation
from core.messages import Message
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.reading import Reading, Stream
from core.text.settings import View


class Viewed:
    """A corpus under a view, which is read by the first page that needs it."""

    def __init__(self, corpus: Corpus, view: View) -> None:
        self.corpus, self.reading = corpus, Reading(corpus.token_settings, view)
        self._stream: Stream | None = None

    def stream(self, progress: Progress) -> Stream:
        if self._stream is None:
            self._stream = self.reading.read(self.corpus, progress)
        return self._stream


class Page(QWidget):
    """It works its contents out only when it is on show."""

    title: Message

    def __init__(self, workspace: Workspace, loader: Loader) -> None:
        super().__init__()
        self.workspace, self.loader = workspace, loader
        self.viewed: Viewed | None = None
        self.task = Task(workspace.jobs, Lane.QUERY, self)
        self._outdated = False

    def build(self, *widgets: QWidget, stretch: QWidget) -> None:
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP)
        for widget in widgets:
            layout.addWidget(widget, widget is stretch)

    def clear(self) -> None:
        """Let go of all that came from the corpus."""
        raise NotImplementedError

    def fill(self, viewed: Viewed) -> None:
        raise NotImplementedError

    def show_corpus(self, viewed: Viewed | None) -> None:
        self.task.cancel()
        self.clear()
        self.viewed, self._outdated = viewed, True
        if self.isVisible():
            self.refill()

    def refill(self) -> None:
        self._outdated = False
        if self.viewed:
            self.fill(self.viewed)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._outdated:
            self.refill()

    def explain(self, make: Callable[[], Explanation] | None) -> None:
        self.workspace.explain(self, make)

"""What every tab has: settings on the left, results in the middle, and errors in place."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import (
    QHBoxLayout,
    QPushButton,
    QStackedWidget,
    QWidget,
)

from app.i18n import shown, tr
from app.window.jobs import Lane, Task, Work
from app.window.widgets.host import Host, LookUp
from app.window.widgets.layout import column
from app.window.widgets.placeholder import Placeholder
from app.window.widgets.sidebar import Sidebar
from app.window.widgets.text import Banner, Remark, button
from app.window.workspace import Workspace
from core.messages import Message, msg
from core.text.samples import SAMPLES


class Tab(Host):
    title: Message

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.error, self.notice = Banner("error"), Banner("notice")
        self.lesson, self.pages = Remark(), QStackedWidget()
        workspace.corpus_changed.connect(self.lesson.say)
        workspace.replaced.connect(self.lesson.say)
        workspace.replaced.connect(self.error.say)
        self.entry: QWidget | None = None  # where typing goes when the tab is entered

    def build(
        self, sidebar: list[QWidget], *pages: QWidget, remedies: Sequence[QWidget] = ()
    ) -> None:
        """`remedies` stand under the error."""
        self.sidebar = Sidebar(sidebar)
        for page in pages:
            self.pages.addWidget(page)
        middle = column(
            self.error, *remedies, self.lesson, self.notice, self.pages, stretch=self.pages
        )
        middle.setContentsMargins(12, 12, 12, 10)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.sidebar)
        layout.addWidget(middle, 1)

    def focus_entry(self) -> None:
        """Until there is an entry, hold the focus where no key changes a setting."""
        (self.entry if self.entry and self.entry.isVisible() else self.pages).setFocus()

    def hold_focus(self) -> None:
        """Before its button is disabled, which would pass the focus to the next."""
        if self.isVisible():
            self.pages.setFocus()

    def show_example(self, models: list[str], typed: str) -> None:
        """Get ready to show a lesson, whose corpus is in use and whose models have these ids."""

    def has_work_at_stake(self, own: bool) -> bool:
        """Whether a lesson, its `own` or another tab's, would end a job or change a file's text."""
        return False

    def provenance(self) -> list[tuple[str, str]]:
        """What a report says of where the results came from."""
        corpus = self.workspace.corpus
        return (
            [(tr("Corpus"), corpus.name), (tr("Fingerprint"), corpus.fingerprint)] if corpus else []
        )

    def task(self, lane: Lane) -> Task:
        """A task whose failures show in this tab, until the next long job starts."""
        task = Task(self.workspace.jobs, lane, self)
        task.failed.connect(self.error.say)
        if lane is not Lane.QUERY:
            task.busy_changed.connect(self._clear_error)
        return task

    def save(self, path: Path, write: Work) -> None:
        task = self.task(Lane.SAVING)
        task.busy_changed.connect(lambda busy: None if busy else task.deleteLater())
        done = tr("Saved {path}", path=path)

        def report(notes: list[Message] | None) -> None:
            self.workspace.saved.emit(" ".join([done, *map(shown, notes or [])]))

        task.start(write, report, msg("Saving {name}", name=path.name))

    def look_up(self, how: LookUp, word: str) -> None:
        self.workspace.word_wanted.emit(how, word)

    def no_corpus_page(self, title: str, text: str) -> Placeholder:
        """The page to show until there is a corpus, with the ways to get one."""
        return Placeholder(
            title,
            text,
            *self.sample_buttons("main"),
            button(tr("Open your own files…"), self.workspace.files_wanted.emit, "large"),
        )

    def sample_buttons(self, role: str = "") -> list[QPushButton]:
        def load(name: str) -> QPushButton:
            label = shown(SAMPLES[name].name)
            return button(label, lambda: self.workspace.load_wanted.emit([name]), role)

        return list(map(load, SAMPLES))

    def _clear_error(self, busy: bool) -> None:
        if busy:
            self.error.say()

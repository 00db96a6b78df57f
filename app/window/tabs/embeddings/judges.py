"""The user's files of word pairs and analogies, which two pages judge vectors by."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from app.i18n import tr
from app.window.jobs import Task
from app.window.widgets import dialogs
from app.window.widgets.placeholder import Placeholder
from app.window.widgets.text import button
from core.embeddings.judgements import Judgements, read_judgements
from core.messages import msg


class Judges(QObject):
    changed = Signal()

    def __init__(self, task: Task, parent: QWidget) -> None:
        super().__init__(parent)
        self.files: list[Judgements] = []
        self._task, self._parent = task, parent

    def placeholder(self, title: str, about: str) -> Placeholder:
        formats = tr(
            "A file of word pairs has two words and a score on each line, as WordSim-353 does. A "
            "file of analogies has four words on each line: man king woman queen."
        )
        return Placeholder(
            title, f"{about}\n\n{formats}", button(tr("Add files…"), self.add, "main")
        )

    def add(self) -> None:
        if paths := dialogs.ask_open_paths(self._parent, tr("Word pairs or analogies")):
            self._task.start(
                lambda progress: [read_judgements(path, progress) for path in paths],
                self._take,
                msg("Reading files"),
            )

    def forget(self) -> None:
        self.files = []
        self.changed.emit()

    def _take(self, files: list[Judgements]) -> None:
        self.files = [
            old for old in self.files if all(old.path != new.path for new in files)
        ] + files
        self.changed.emit()

"""What the tabs share: the project, the job runner and the Why? pane."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from app.window.jobs import JobRunner
from core.explanation import Explanation
from core.project.project import Project
from core.text.corpus import Corpus


class Workspace(QObject):
    changed = Signal()  # anything in the project
    corpus_changed = Signal()  # the text of the corpus in use
    models_changed = Signal()
    replaced = Signal()  # by another project
    flush_wanted = Signal()  # the editor is to put its text into the project now
    text_save_wanted = Signal(object)  # the editor is to save its file, and then make this call
    load_wanted = Signal(list)  # inputs, as `load_corpus` takes them
    quick_start_wanted = Signal(str)  # the name of a sample
    files_wanted = Signal()
    word_wanted = Signal(object, str)  # how to look it up, and the word
    model_wanted = Signal(str)  # the id of a model, to be shown in its tab
    report_wanted = Signal()
    saved = Signal(str)  # a line that says which file was written
    explanation_wanted = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = JobRunner(self)
        self.project = Project()

    @property
    def corpus(self) -> Corpus | None:
        entry = self.project.entry
        return entry.corpus if entry else None

    def update(self, project: Project) -> None:
        before, corpus = self.project, self.corpus
        self.project = project
        if (corpus and corpus.id) != (self.corpus and self.corpus.id):
            self.corpus_changed.emit()
        if before.models != project.models:
            self.models_changed.emit()
        self.changed.emit()

    def replace(self, project: Project) -> None:
        """No job of the old project may land in the new one."""
        self.jobs.cancel_all()
        for entry in (*self.project.corpora, *self.project.models):
            self.jobs.let_go(entry)
        self.update(project)
        self.replaced.emit()

    def explain(self, asker: QObject, make: Callable[[], Explanation] | None) -> None:
        """Give the asker's tab an explanation, which `make` builds on a worker thread; or none."""
        self.explanation_wanted.emit(asker, make)

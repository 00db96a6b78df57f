"""What the tabs share: the corpus, the language models, the job runner and the Why? pane."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from app.window.jobs import JobRunner
from core.explanation import Explanation
from core.lm.protocol import LanguageModel
from core.messages import Message
from core.text.corpus import Corpus


class Workspace(QObject):
    corpus_changed = Signal()
    models_changed = Signal()
    load_wanted = Signal(list)  # inputs, as `load_corpus` takes them
    files_wanted = Signal()
    explanation_wanted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = JobRunner(self)
        self.corpus: Corpus | None = None
        self.language_models: dict[Message, LanguageModel] = {}

    def set_corpus(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.corpus_changed.emit()

    def set_language_model(self, name: Message, model: LanguageModel) -> None:
        self.language_models[name] = model
        self.models_changed.emit()

    def explain(self, make: Callable[[], Explanation] | None) -> None:
        """Fill the Why? pane with what `make` returns on a worker thread; or clear it."""
        self.explanation_wanted.emit(make)

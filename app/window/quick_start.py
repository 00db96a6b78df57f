"""One click that loads a sample and makes a quick model in every tab, one after another."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from app.window.jobs import Task
from app.window.tabs.models import ModelTab
from core.messages import Message, msg
from core.project.project import CorpusEntry
from core.translation.settings import TranslatorSettings

if TYPE_CHECKING:
    from app.window.main_window import MainWindow

MINUTES = 0.6  # for each network


class QuickStart(QObject):
    """It presses the tabs' own buttons. Cancelling one of its steps ends it, as does a failure."""

    _step_ended = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._steps: Iterator[Task] = iter(())
        self._task: Task | None = None
        # Queued, so that the step's result is in the project, or its failure known.
        self._step_ended.connect(self._advance, Qt.ConnectionType.QueuedConnection)
        window.workspace.replaced.connect(self._give_up)

    @property
    def running(self) -> bool:
        return self._task is not None

    def start(self, sample: str) -> None:
        if not self.running:
            self._steps = self._plan(sample)
            self._advance()

    def _plan(self, sample: str) -> Iterator[Task]:
        """With the default settings, and whatever the user does meanwhile on its own corpus."""
        window, workspace = self._window, self._window.workspace
        known = {entry.id for entry in workspace.project.corpora}
        window.corpus.loader.load([sample])
        yield window.corpus.loader.task
        for source in workspace.project.corpora:
            if source.id not in known and source.corpus.origins[0].name == sample:
                yield from self._train(source)
                break
        window.corpus.lesson.say()

    def _train(self, source: CorpusEntry) -> Iterator[Task]:
        window, workspace = self._window, self._window.workspace
        window.corpus.lesson.say(
            msg(
                "A quick model is being made for each tab, which takes about two minutes. Each tab "
                "is ready as soon as its own is done. Meanwhile, try the Editor."
            )
        )
        tabs: list[ModelTab] = [window.ngrams, window.embeddings, window.neural]
        for tab in tabs:
            if not tab.making.busy and workspace.project.find_corpus(source.id):
                tab.make_quickly(source, tab.kind.settings().updated({"minutes": MINUTES}))
                yield tab.making
        # Two networks at once would starve each other of their minutes.
        yield from (task for task in list(window.neural.measuring.values()) if task.busy)
        if not window.translate.direction:  # the user's own pairs may need far longer
            window.translate.panel.open_sample()
            yield window.translate.panel.task
            if not window.translate.making.busy:
                window.translate.train_new(TranslatorSettings(minutes=MINUTES))
                yield window.translate.making
        ours = [one.id for one in workspace.project.models if one.corpus_id == source.corpus.id]
        if not window.compare.making.busy and window.compare.compare_on(source, ours):
            yield window.compare.making

    def _advance(self) -> None:
        if not (self._task and self._task.busy):  # or the user has started it again
            self._follow(None)
            self._follow(next(self._steps, None))

    def _give_up(self) -> None:
        if self.running:
            self._window.corpus.lesson.say()
        self._steps = iter(())
        self._follow(None)

    def _fail(self, reason: Message) -> None:
        self._give_up()
        if not self._window.tab.error.text():
            self._window.tab.error.say(msg("The quick start has stopped. {reason}", reason=reason))

    def _follow(self, task: Task | None) -> None:
        if old := self._task:
            old.busy_changed.disconnect(self._step_ended)
            old.failed.disconnect(self._fail)
            old.cancelled.disconnect(self._give_up)
        self._task = task
        if task:
            task.busy_changed.connect(self._step_ended)
            task.failed.connect(self._fail)
            task.cancelled.connect(self._give_up)

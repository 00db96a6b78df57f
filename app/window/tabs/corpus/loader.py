"""The jobs that make a corpus or change the one in use."""

import dataclasses
import functools
from collections.abc import Callable, Iterable

from PySide6.QtCore import QObject, Signal

from app.i18n import shown, tr
from app.window.jobs import Lane
from app.window.tabs.base import Tab
from app.window.widgets import dialogs
from core.messages import Message, msg
from core.progress import Progress
from core.text import editing
from core.text.corpus import Corpus
from core.text.limits import TooLarge
from core.text.load import ReadOptions, name_for, read_inputs, require_text
from core.text.samples import SAMPLES
from core.text.settings import CorpusSettings
from core.text.sources import Batch
from core.text.tokenizer import batch_of, build_corpus

Change = Callable[[Corpus, Progress], Corpus]
Reader = Callable[[Progress, int], Iterable[Batch]]


class Loader(QObject):
    """Its jobs run one after another, so that none undoes the work of the one before."""

    too_large = Signal(float, object)  # a share that would fit, and the call that loads it

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self._tab, self._workspace = tab, tab.workspace
        self._waiting: list[Callable[[], None]] = []
        self.task = tab.task(Lane.LOADING)
        self.task.failed.connect(self._next)
        self.task.cancelled.connect(self._waiting.clear)

    def choose_files(self, add: bool = False) -> None:
        if paths := dialogs.ask_open_paths(self._tab, tr("Open text files")):
            self.load(list(map(str, paths)), add)

    def choose_folder(self, add: bool = False) -> None:
        if path := dialogs.ask_folder(self._tab, tr("Open a folder of text files")):
            self.load([str(path)], add)

    def paste(self, add: bool = False) -> None:
        if text := dialogs.ask_text(self._tab, tr("Paste text"), tr("Paste or type the text.")):
            self.load_text(text, add)

    def load_text(self, text: str, add: bool = False) -> None:
        name = tr("Pasted text")
        self._read(name, lambda progress, held: [batch_of(name, text)], add)

    def load(self, inputs: list[str], add: bool = False, share: float = 1) -> None:
        name = shown(SAMPLES[inputs[0]].name) if inputs[0] in SAMPLES else name_for(inputs)
        if share < 1:
            name = tr("{name}, a share of {share:g}", name=name, share=share)

        def read(progress: Progress, held: int) -> Iterable[Batch]:
            try:
                yield from read_inputs(inputs, ReadOptions(share=share), progress, held)
            except TooLarge as error:
                self._workspace.jobs.post(functools.partial(offer, error.share))
                raise

        def offer(smaller: float) -> None:
            self.too_large.emit(smaller, lambda: self.load(inputs, add, smaller))

        self._read(name, read, add)

    def make(
        self, work: Callable[[Progress], Corpus], take: Callable[[Corpus], None] | None = None
    ) -> None:
        """Add the corpus that `work` returns to the project, unless `take` has a use for it."""

        def done(corpus: Corpus) -> None:
            if take:
                take(corpus)
            else:
                self._workspace.update(self._workspace.project.add_corpus(corpus))
            self._next()

        self._queue(
            lambda: self.task.start(
                lambda progress: work(progress).warmed(), done, msg("Loading text")
            )
        )

    def change(self, title: Message, change: Change, positional: bool = False) -> None:
        """Change the corpus in use. A `positional` change names documents or files by number."""
        if (asked := self._workspace.project.entry) is None:
            return

        def start() -> None:
            entry = self._workspace.project.find_corpus(asked.id)
            if entry is None or (positional and entry.corpus.id != asked.corpus.id):
                self._next()
            else:
                self.task.start(
                    lambda progress: change(entry.corpus, progress).warmed(), done, title
                )

        def done(corpus: Corpus) -> None:
            project = self._workspace.project
            if entry := project.find_corpus(asked.id):
                self._workspace.update(project.change(entry.id, corpus=corpus.renamed(entry.name)))
            self._next()

        self._queue(start)

    def retokenize(self, **changes: object) -> None:
        def work(corpus: Corpus, progress: Progress) -> Corpus:
            settings = dataclasses.replace(corpus.settings, **changes)  # type: ignore[arg-type]
            return editing.retokenized(corpus, settings, progress)

        self.change(msg("Cutting the text again"), work)

    def _read(self, name: str, read: Reader, add: bool) -> None:
        def extend(corpus: Corpus, progress: Progress) -> Corpus:
            more = read(progress.part(0, 0.4), len(corpus.text))
            return editing.extended(corpus, more, progress.part(0.4, 1))

        def make(progress: Progress) -> Corpus:
            batches = read(progress.part(0, 0.4), 0)
            return require_text(
                build_corpus(name, batches, CorpusSettings(), progress.part(0.4, 1))
            )

        if add and self._workspace.corpus:
            self.change(msg("Adding text"), extend)
        else:
            self.make(make)

    def _queue(self, start: Callable[[], None]) -> None:
        self._waiting.append(start)
        self._next()

    def _next(self) -> None:
        if self._waiting and not self.task.busy:
            self._waiting.pop(0)()

"""Keeping the editor's marks up to date, off the window's thread."""

import functools
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from app.folders import cache_folder
from app.window.jobs import Lane, Task
from app.window.tabs.editor.field import EditorField
from app.window.tabs.editor.marks import Checked
from app.window.workspace import Workspace
from core.lm.protocol import LanguageModel
from core.messages import Message, msg
from core.pretrained.encoder import Encoder
from core.progress import Progress
from core.spelling.chinese.general import Chinese, load_chinese
from core.spelling.dictionaries import Dictionary, dictionary_of
from core.spelling.english.general import English, load_english
from core.spelling.findings import Finding
from core.spelling.reranker import Reranker, choose_rerankers
from core.spelling.settings import CheckerSettings
from core.spelling.speller import Known, Speller, terms_of

# A check starts just after a word has been finished, when the next key is furthest off, or else
# after some quiet.
_AFTER_A_WORD, _PAUSE = 4, 300  # ms
_BEFORE_RERANKING = 500  # ms more, since that takes all cores


class Checker(QObject):
    changed = Signal()  # what is ready, or what was found
    failed = Signal(object)

    def __init__(self, workspace: Workspace, field: EditorField) -> None:
        super().__init__(field)
        self.english: English | None = None
        self.chinese: Chinese | None = None
        self.speller: Speller | None = None
        self.known: Known = {}
        self.ignored: frozenset[object] = frozenset()
        self._workspace, self._field = workspace, field
        self._choices: tuple[CheckerSettings, LanguageModel | None] = CheckerSettings(), None
        self._made_from: object = None
        self._prepared: dict[str, Any] = {}  # dictionaries and terms, by the ids of their sources
        self._loading, self._making = (Task(workspace.jobs, Lane.LOADING, self) for _ in range(2))
        self._checking, self._reranking = (Task(workspace.jobs, Lane.QUERY, self) for _ in range(2))
        self._reranking.failed.connect(self._give_up_reranking)
        self._reranking.busy_changed.connect(self.changed)
        self._unusable: tuple[object, ...] = ()  # models that could not be loaded
        self._rest = QTimer(self, singleShot=True, interval=_BEFORE_RERANKING)
        self._rest.timeout.connect(self._rerank)
        self._loading.lasting = True
        for task in (self._loading, self._making, self._checking):
            task.failed.connect(self.failed)
        self._making.failed.connect(self._give_up_model)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self.check)
        self._after_word = QTimer(self, singleShot=True, interval=_AFTER_A_WORD)
        self._after_word.timeout.connect(self.check)
        field.word_finished.connect(self._after_word.start)
        self._moving = QTimer(self, singleShot=True, interval=30)
        self._moving.timeout.connect(self._follow_view)
        bar = field.verticalScrollBar()
        field.textChanged.connect(self._pause.start)
        field.textChanged.connect(self._rest.stop)
        field.composed.connect(self._pause.start)
        for signal in (bar.valueChanged, bar.rangeChanged):
            signal.connect(lambda: self._moving.start())
        field.cursorPositionChanged.connect(self._moving.start)
        workspace.changed.connect(self._make)
        workspace.replaced.connect(self._start_afresh)

    @property
    def suffix(self) -> str:
        link = self._workspace.project.editor_file
        return link.suffix if link else ""

    @property
    def busy(self) -> bool:
        return (
            self._pause.isActive()
            or self._after_word.isActive()
            or self._checking.busy
            or self._making.busy
        )

    @property
    def reranking(self) -> bool:
        return self._rest.isActive() or self._reranking.busy

    def prepare(self) -> None:
        """Get the languages ready, one after the other."""

        def keep(name: str, language: object) -> None:
            setattr(self, name, language)
            self.prepare()

        self._make()
        for name, load in (("english", load_english), ("chinese", load_chinese)):
            if getattr(self, name) is None and not self._loading.busy:
                work, done = functools.partial(load, cache_folder()), functools.partial(keep, name)
                self._loading.start(work, done, msg("Spelling checker"))

    def choose(self, settings: CheckerSettings, model: LanguageModel | None) -> None:
        self._choices, self._unusable = (settings, model), ()
        self._make()

    def ignore(self, finding: Finding) -> None:
        self.ignored |= {finding.key}
        self.check()

    def findings_of(self, text: str) -> functools.partial[list[Finding]]:
        """The work, for another job, of finding and correcting all in a text."""
        assert self.speller
        return functools.partial(
            _corrected, self.speller, text, self.suffix, dict(self.known), self.ignored
        )

    def check(self, again: bool = False) -> None:
        """`again`: only to show what the masked models have made of the same text."""
        field, speller, known, ignored, suffix = (
            self._field,
            self.speller,
            self.known,
            self.ignored,
            self.suffix,
        )
        if speller is None or field.composing:
            return
        self._pause.stop()
        text, view = field.text(), field.in_view()

        def checked(findings: list[Finding]) -> Checked:
            return Checked(text, [one for one in findings if one.key not in ignored])

        def work(progress: Progress) -> Checked:
            first, last = map(Checked(text).point, view)
            return checked(speller.check(text, progress, suffix, known, (first, last)))

        def done(result: Checked) -> None:
            field.show_findings(result)
            if not again:
                self.look_again()
            self.changed.emit()

        self._checking.start(work, done, on_partial=lambda some: field.show_findings(checked(some)))

    def look_again(self) -> None:
        """Let the masked models have the text in view, after a rest."""
        if self.speller and self.speller.reranker:
            self._rest.start()

    def _follow_view(self) -> None:
        if self._pause.isActive() or self._field.typing:
            return
        if self._checking.busy:
            self.check()  # so that what has come into view is next
        else:
            self._field.underline()
            self.look_again()

    def _rerank(self) -> None:
        """Only what is in view, so that a book does not keep the computer busy for an hour."""
        speller, suffix = self.speller, self.suffix
        text, view = self._field.text(), self._field.in_view()

        def work(progress: Progress) -> None:
            first, last = map(Checked(text).point, view)
            assert speller
            speller.rerank(text, progress, suffix, (first, last))

        def show(_: None) -> None:
            if not self._pause.isActive():
                self.check(again=text == self._field.text())

        if speller and speller.reranker and self._field.isVisible():
            self._reranking.start(work, lambda _: None, on_partial=show)

    def _give_up_reranking(self, reason: Message) -> None:
        chosen = tuple(filter(None, self._rerankers()))
        self._unusable += tuple(one for one in chosen if not one.is_available) or chosen
        self.failed.emit(reason)
        self._make()

    def _give_up_model(self) -> None:
        """The general models go on alone."""
        if (model := self._choices[1]) and model not in self._unusable:
            self._unusable += (model,)
            self._make()

    def _rerankers(self) -> tuple[Encoder | None, Encoder | None]:
        models = (entry.model for entry in self._workspace.project.models)
        wanted = self._choices[0].reranks
        return choose_rerankers(one for one in models if wanted and one not in self._unusable)

    def _start_afresh(self) -> None:
        self.ignored, self._made_from = frozenset(), None
        self._make()

    def _make(self) -> None:
        """Put a speller together, if any of its parts has changed."""
        (settings, model), project, english = self._choices, self._workspace.project, self.english
        corpus = self._workspace.corpus if settings.terms else None
        chinese, lists, before = (
            self.chinese if settings.chinese else None,
            project.word_lists,
            self._prepared,
        )
        rerankers, model = self._rerankers(), None if model in self._unusable else model
        parts = (
            rerankers,
            english,
            chinese,
            settings.english,
            model,
            corpus and corpus.id,
            lists,
            project.dictionary,
        )
        if english is None or parts == self._made_from:
            return
        self._made_from = parts

        def work(progress: Progress) -> tuple[Speller, dict[str, Any]]:
            prepared: dict[str, Any] = {
                one.id: before.get(one.id) or dictionary_of(one, progress) for one in lists
            }
            dictionaries: tuple[Dictionary, ...] = tuple(prepared.values())
            if corpus:
                prepared[corpus.id] = before.get(corpus.id) or terms_of(corpus, progress)
            terms = prepared[corpus.id] if corpus else None
            speller = Speller(
                *(english, chinese, settings.english, dictionaries, model, terms),
                personal=project.dictionary,
                reranker=Reranker(*rerankers) if any(rerankers) else None,
            )
            return speller.warmed(progress), prepared

        def done(result: tuple[Speller, dict[str, Any]]) -> None:
            (self.speller, self._prepared), self.known = result, {}
            self._reranking.cancel()
            self.check()
            self.changed.emit()

        slow = any(one.id not in before for one in lists)
        self._making.start(work, done, msg("Reading a dictionary") if slow else None)


def _corrected(
    speller: Speller,
    text: str,
    suffix: str,
    known: Known,
    ignored: frozenset[object],
    progress: Progress,
) -> list[Finding]:
    findings = speller.proofread(text, progress, suffix, known)
    return [one for one in findings if one.key not in ignored]

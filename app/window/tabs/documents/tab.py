"""The Documents tab: the settings, whose every change shows at once, and the pages."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QWidget

from app.i18n import tr
from app.window.jobs import Lane
from app.window.tabs.derived import DerivedTab
from app.window.tabs.documents.document import DocumentPage
from app.window.tabs.documents.keywords import KeywordsPage
from app.window.tabs.documents.map import MapPage
from app.window.tabs.documents.matrix import MatrixPage
from app.window.tabs.documents.page import Weighed, WeightsPage
from app.window.tabs.documents.search import SearchPage
from app.window.tabs.documents.typed import TypedDocuments
from app.window.widgets import dialogs
from app.window.widgets.choice import Choice
from app.window.widgets.form import summary
from app.window.widgets.layout import column, row
from app.window.widgets.pages import Pages
from app.window.widgets.placeholder import Placeholder
from app.window.widgets.text import Label, button
from app.window.workspace import Workspace
from core.documents.grid import grid_of
from core.documents.settings import TEXTBOOK, DocumentSettings
from core.documents.terms import dictionary_in
from core.documents.typed import typed_corpus
from core.documents.weights import TermWeights, weigh
from core.documents.working import remarks
from core.messages import Message, msg
from core.progress import Progress

_FEW_DOCUMENTS = 10  # with fewer, every term is worth seeing


class DocumentsTab(DerivedTab[DocumentSettings]):
    title = msg("Documents")
    action = msg("Weigh terms")
    about = msg(
        "See documents as numbers, from one-hot words to TF-IDF and BM25. Find the words that set "
        "each apart, and search them."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, DocumentSettings(), Lane.LOADING)
        self.weights: TermWeights | None = None
        self._dictionary: tuple[str, ...] = ()  # for the corpus
        self._remarks: list[Message] = []
        self._before_textbook: dict[str, object] = {}
        self._hiding_suits: bool | None = None
        self._settling = QTimer(self, singleShot=True, interval=120)
        self._settling.timeout.connect(self._weigh)
        workspace.corpus_changed.connect(lambda: None if self.typing else self._forget())

        self.source = Choice(tr("Documents"))
        self.source.offer([(tr("The corpus in use"), False), (tr("A few that I type"), True)])
        self.source.activated.connect(self._change_source)
        self.typed = TypedDocuments(workspace)
        self.typed.hide()
        self.typed.changed.connect(lambda: self._settling.start() if self.typing else None)
        self._settling.timeout.connect(self.typed.keep)
        self.form.changed.connect(self._change_settings)
        self.formula = Label(role="muted", wrap=True)
        self.formula.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide_common = QCheckBox(tr("Hide the commonest terms"))
        self.hide_common.setToolTip(
            tr("Do not list or shade terms that most documents have. No weight changes.")
        )
        self.hide_common.clicked.connect(self._present)
        self.dictionary_button = button(tr("Dictionary…"), self._ask_dictionary)
        self.export_button = button(tr("Export matrix…"), self._export)

        self.document, self.search = DocumentPage(workspace), SearchPage(workspace)
        self.matrix, self.map = MatrixPage(workspace), MapPage(workspace)
        self.keywords = KeywordsPage(workspace)
        pages = self.document, self.search, self.matrix, self.map, self.keywords
        for page in pages:
            page.document_wanted.connect(self._open)
        self.sections = Pages(*pages)
        self.sections.currentChanged.disconnect()  # each page keeps its explanation
        self.sections.currentChanged.connect(self._turn)
        self.entry = self.search.query
        results = column(self.typed, self.origin, self.sections, stretch=self.sections)
        buttons = row(self.dictionary_button, self.export_button)
        self.build_results(results, self.formula, self.hide_common, buttons)
        layout = results.layout()
        assert isinstance(layout, QBoxLayout)
        layout.insertWidget(1, self.notice)  # so that it never moves what is being typed
        self._show_formula()

    @property
    def typing(self) -> bool:
        return self.source.value

    def build(
        self, sidebar: list[QWidget], *pages: QWidget, remedies: Sequence[QWidget] = ()
    ) -> None:
        sidebar = [Label(tr("Documents"), "heading"), self.source, *sidebar]
        super().build(sidebar, *pages, remedies=remedies)

    def no_corpus_page(self, title: str, text: str) -> Placeholder:
        def type_some() -> None:
            self.source.setCurrentIndex(1)
            self._change_source()

        return Placeholder(
            title,
            text,
            *self.sample_buttons("main"),
            button(tr("Open files…"), self.workspace.files_wanted.emit, "large"),
            button(tr("Type a few"), type_some, "large"),
        )

    def start(self) -> None:
        """The main button counts afresh."""
        if any(one.hasFocus() for one in (self.main_button, *self.ready.buttons)):
            self.hold_focus()
        self._weigh(afresh=True)

    def show_example(self, models: list[str], typed: str) -> None:
        self._before_textbook = {}
        self.form.show_settings(DocumentSettings())
        self.source.choose(False)
        self._change_source()
        self._change_settings()

    def shows_results(self) -> bool:
        return self.typing or self.weights is not None

    def notes(self) -> list[Message]:
        return self._remarks

    def refresh(self) -> None:
        super().refresh()
        self.main_button.setEnabled(self.typing or self.main_button.isEnabled())
        self.export_button.setEnabled(self.weights is not None)
        self.dictionary_button.setEnabled(not self.typing)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self.weights and not self.making.busy:
            self._weigh()  # it is quick, so the tab does it unasked

    def _change_source(self) -> None:
        if self.typing != self.typed.isVisibleTo(self.results):
            self.typed.setVisible(self.typing)
            self._forget()
        if self.typing:
            self.sections.setCurrentWidget(self.matrix)
            self.typed.documents.setFocus()

    def _change_settings(self) -> None:
        """Textbook mode shows what it selects, and afterwards gives the old choices back."""
        settings, kept = self.form.settings(), self._before_textbook
        if settings.textbook and not kept:
            self._before_textbook = {name: self._chosen.record()[name] for name in TEXTBOOK}
            self.form.show_settings(settings)
        elif kept and not settings.textbook:
            self._before_textbook = {}
            self.form.show_settings(settings.updated(kept))
        for name in TEXTBOOK:
            self.form.fields[name].setEnabled(not settings.textbook)
        self._show_formula()
        self._weigh()

    def _show_formula(self) -> None:
        self._chosen = self.form.settings()
        lines = "\n".join(self._chosen.written())
        self.formula.setText(tr("In use:\n{formulas}", formulas=lines))

    def _ask_dictionary(self) -> None:
        hint = tr("The only terms to count, in the order of the columns. Empty: every word.")
        text = dialogs.ask_text(self, tr("Dictionary"), hint, "\n".join(self._dictionary), True)
        if text is not None:
            self._dictionary = dictionary_in(text)
            self._weigh()

    def _forget(self) -> None:
        self.making.cancel()
        self.error.say()
        self.document.document = 0
        self.matrix.reset()
        self._adopt((None, []))
        if self.isVisible():
            self._weigh()

    def _weigh(self, afresh: bool = False) -> None:
        self._settling.stop()
        corpus, text = (
            None if self.typing else self.workspace.corpus,
            self.typed.documents.toPlainText(),
        )
        entry = self.workspace.project.entry
        words = () if entry and entry.lesson else self._dictionary
        if self.typing:
            words = dictionary_in(self.typed.dictionary.toPlainText())
        settings = self.form.settings().updated({"dictionary": words})
        known = self.weights.counts if self.weights and not afresh else None

        def work(progress: Progress) -> tuple[TermWeights, list[Message]]:
            source = corpus or typed_corpus(text, words, progress.part(0, 0))
            weights = weigh(source, settings, progress, known)
            return weights, remarks(weights)

        if corpus or (self.typing and text.strip()):
            self.making.start(work, self._adopt, self.title)
        else:
            self.making.cancel()
            self._adopt((None, [msg("Type a few documents, one on each line.")] * self.typing))

    def _adopt(self, made: tuple[TermWeights | None, list[Message]]) -> None:
        weights, self._remarks = made
        self.weights = weights
        self.origin.setText(self._describe(weights) if weights else "")
        if weights:
            suits = (
                weights.corpus.document_count >= _FEW_DOCUMENTS and not weights.settings.textbook
            )
            if suits != self._hiding_suits:
                self._hiding_suits = suits
                self.hide_common.setChecked(suits)
        self._present()
        self.refresh()
        if self.pages.hasFocus():
            self.focus_entry()

    def _describe(self, weights: TermWeights) -> str:
        settings = weights.settings
        parts = [
            tr("Typed documents") if self.typing else weights.corpus.name,
            tr("terms: {count:,}", count=len(weights.terms)),
            *[tr("Your dictionary")] * bool(settings.terms.dictionary),
            summary(settings),
        ]
        return " · ".join(parts)

    def _present(self) -> None:
        self.workspace.explain(self, None)
        self.sections.present(self.weights and Weighed(self.weights, self.hide_common.isChecked()))

    def _turn(self) -> None:
        page = self.sections.currentWidget()
        assert isinstance(page, WeightsPage)
        page.explain_again()
        if page is self.search:
            self.search.query.setFocus(Qt.FocusReason.TabFocusReason)

    def _open(self, document: int) -> None:
        self.sections.setCurrentWidget(self.document)
        self.document.open(document)

    def _export(self) -> None:
        kinds = {".npz": tr("SciPy sparse matrix"), **dialogs.table_kinds()}
        weights = self.weights
        if weights and (
            path := dialogs.ask_save_path(
                self, tr("Export matrix"), weights.settings.weighting, kinds
            )
        ):
            self.save(path, lambda progress: grid_of(weights).export(path, progress))

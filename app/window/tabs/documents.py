"""The Documents tab: each document's TF-IDF terms, and search."""

import functools

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox

from app.i18n import shown, tr
from app.window.jobs import Lane
from app.window.tabs.derived import DerivedTab
from app.window.widgets import dialogs
from app.window.widgets.form import summary
from app.window.widgets.layout import column, split
from app.window.widgets.table import Column, DataTable
from app.window.widgets.text import ElidedLabel, button, query_field
from app.window.widgets.viewer import DocumentViewer
from app.window.workspace import Workspace
from core.documents.search import Results, search
from core.documents.settings import DocumentSettings
from core.documents.weights import Term, TermWeights, weigh
from core.messages import Message, msg, plural
from core.project.project import CorpusEntry

_MOST_HITS = 1000


class DocumentsTab(DerivedTab[DocumentSettings]):
    title = msg("Documents")
    action = msg("Weigh terms")
    about = msg(
        "TF-IDF finds the words that set each document apart from the others, "
        "and search ranks the documents by them."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, DocumentSettings(), Lane.LOADING)
        self.weights: TermWeights | None = None
        self.found: Results | None = None
        self._row = self._document = 0
        self._terms: list[Term] = []
        self._searching, self._reading = self.task(Lane.QUERY), self.task(Lane.QUERY)
        workspace.corpus_changed.connect(self._forget)

        self.query = query_field(tr("Search the documents"))
        self.entry = self.query
        self.query.textChanged.connect(self._search)
        self.count = ElidedLabel(role="muted")
        self.documents = DataTable(tr("Documents"), tr("No document has any of these words."))
        self.documents.row_selected.connect(self._open)
        self.terms = DataTable(tr("Terms"), tr("No terms to show."))
        self.terms.row_selected.connect(self._select_term)
        self.viewer = DocumentViewer()
        self.viewer.text.key_clicked.connect(self._click_term)
        self.hide_common = QCheckBox(tr("Hide the commonest terms"))
        self.hide_common.setChecked(True)
        self.hide_common.setToolTip(
            tr("Do not list or shade terms that most documents have. No weight changes.")
        )
        self.hide_common.toggled.connect(self._reopen)
        self.export_button = button(tr("Export matrix…"), self._export)
        self.export_button.setEnabled(False)
        listing = column(self.query, self.count, self.documents, stretch=self.documents)
        document = split((self.viewer, 3), (self.terms, 2), vertical=True)
        body = split((listing, 2), (document, 3))
        results = column(self.origin, body, stretch=body)
        self.build_results(results, self.hide_common, self.export_button)

    def make(self, source: CorpusEntry, settings: DocumentSettings) -> None:
        self.making.start(
            functools.partial(weigh, source.corpus, settings), self._adopt, self.title
        )

    def shows_results(self) -> bool:
        return self.weights is not None

    def notes(self) -> list[Message]:
        if not self.weights or self.weights.corpus.document_count > 1:
            return []
        return [
            msg(
                "TF-IDF compares documents, and this corpus has only one. In the Corpus tab, "
                "make each line or each block of lines a document."
            )
        ]

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self.weights and not self.making.busy:
            self.start()  # weighing is quick, so the tab does it unasked

    def _forget(self) -> None:
        for task in (self.making, self._searching, self._reading):
            task.cancel()
        self.weights = self.found = None
        self.documents.fill(0)
        self.viewer.clear()
        self.export_button.setEnabled(False)
        self.workspace.explain(self, None)
        if self.isVisible():
            self.start()

    def _adopt(self, weights: TermWeights) -> None:
        self.weights = weights
        self.export_button.setEnabled(True)
        self.origin.setText(
            " · ".join(filter(None, (weights.corpus.name, summary(weights.settings))))
        )
        self.refresh()
        if self.pages.hasFocus():
            self.focus_entry()
        self._searching.cancel()
        self._show_documents(None)
        if self.query.text().strip():
            self._search()

    def _search(self) -> None:
        text, weights = self.query.text(), self.weights
        if weights and text.strip():
            self._searching.start(lambda _: search(weights, text, _MOST_HITS), self._show_documents)
        elif weights:
            self._searching.cancel()
            self._show_documents(None)

    def _show_documents(self, found: Results | None) -> None:
        """The hits, or with no search all documents."""
        assert self.weights
        self.found, corpus = found, self.weights.corpus
        count = found.matches if found else corpus.document_count
        text = shown(plural("{count:,} document", "{count:,} documents", count=count))
        if found and found.unknown:
            text = tr("{count} · none has: {words}", count=text, words=", ".join(found.unknown))
        self.count.setText(text)
        if found:
            self.documents.fill(
                len(found.hits),
                Column(tr("Document"), lambda row: corpus.title(found.hits[row].document)),
                Column(tr("Score"), [hit.score for hit in found.hits], ".3f"),
            )
        else:
            self.documents.fill(count, Column(tr("Document"), corpus.title))
        self._reading.cancel()
        self.workspace.explain(self, None)
        self.terms.fill(0)
        self.viewer.clear()
        self.documents.select(0)

    def _open(self, row: int) -> None:
        weights, found = self.weights, self.found
        assert weights
        document, chosen = (found.hits[row].document, found.query) if found else (row, {})
        self._row, hidden = row, self.hide_common.isChecked()
        if found:
            self.workspace.explain(self, lambda: found.explain(found.hits[row]))

        def show(read: tuple[list[Term], int]) -> None:
            self._document, self._terms = document, read[0]
            self._show_terms()
            pages = functools.partial(weights.page, document, read[0])
            self.viewer.open(weights.corpus.title(document), pages, read[1], chosen)
            if self._terms and not found:
                self._explain_term(0)

        self._reading.start(
            lambda _: (
                weights.terms(document, hidden, chosen),
                weights.first_page_with(document, chosen),
            ),
            show,
        )

    def _reopen(self) -> None:
        if self.weights and (not self.found or self.found.hits):
            self._open(self._row)

    def _show_terms(self) -> None:
        terms = self._terms
        self.terms.fill(
            len(terms),
            Column(tr("Term"), [term.word for term in terms]),
            Column(tr("TF"), [term.tf for term in terms], ","),
            Column(tr("df"), [term.df for term in terms], ","),
            Column(tr("TF-IDF"), [term.weight for term in terms], ".3f", bars=True),
        )

    def _click_term(self, term_id: int) -> None:
        self.terms.select([term.id for term in self._terms].index(term_id))

    def _select_term(self, row: int) -> None:
        self.viewer.choose([self._terms[row].id])
        self._explain_term(row)

    def _explain_term(self, row: int) -> None:
        assert self.weights
        self.workspace.explain(
            self, functools.partial(self.weights.explain, self._document, self._terms[row])
        )

    def _export(self) -> None:
        weights, kinds = self.weights, {".npz": tr("SciPy sparse matrix")}
        if weights and (path := dialogs.ask_save_path(self, tr("Export matrix"), "tfidf", kinds)):
            self.save(path, lambda _: weights.export(path))

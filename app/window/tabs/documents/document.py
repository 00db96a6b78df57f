"""One document: its shaded text beside its terms, and the documents most like it."""

import functools

import numpy as np

from app.i18n import tr
from app.window.jobs import Lane, Task
from app.window.tabs.documents.page import Weighed, WeightsPage, term_column, weight_column
from app.window.widgets.layout import split
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.viewer import DocumentViewer
from app.window.workspace import Workspace
from core.documents.keywords import Keywords, keywords_of
from core.documents.marks import Strengths, first_page_with, marked_page, strengths_of
from core.documents.search import Similar, similar
from core.documents.working import explain_weight
from core.messages import msg
from core.progress import Progress

_MOST_SIMILAR, _SHARED_TERMS = 20, 6


class DocumentPage(WeightsPage):
    title = msg("Document")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.document = 0
        self._term = ""  # the one last selected, which stays so when the weights change
        self._keywords: Keywords | None = None
        self._similar: Similar | None = None
        self._finding = Task(workspace.jobs, Lane.QUERY, self)
        self.documents = DataTable(tr("Documents"))
        self.documents.row_selected.connect(self._read)
        self.similar = DataTable(tr("Similar documents"))
        self.similar.setToolTip(tr("Double-click a document to open it."))
        self.similar.row_selected.connect(self._compare)
        self.similar.row_activated.connect(self._open_similar)
        self.viewer = DocumentViewer()
        self.viewer.text.key_clicked.connect(self._click_term)
        self.terms = DataTable(tr("Terms"))
        self.terms.row_selected.connect(self._select_term)
        self.task.failed.connect(self.terms.say)
        body = split(
            (split((self.documents, 1), (self.similar, 2)), 1),
            (split((self.viewer, 6), (self.terms, 5)), 2),
            vertical=True,
        )
        self.build(body, stretch=body)

    def clear(self) -> None:
        self._finding.cancel()
        self._keywords = self._similar = None
        for table in (self.documents, self.similar, self.terms):
            table.empty = ""
            table.fill(0)
        self.viewer.clear()

    def fill(self, subject: Weighed) -> None:
        corpus = subject.weights.corpus
        self.documents.fill(corpus.document_count, Column(tr("Document"), corpus.title))
        self.open(min(self.document, corpus.document_count - 1))

    def open(self, document: int) -> None:
        self.documents.select(document)
        self._read(document)

    def _read(self, document: int) -> None:
        assert self.subject
        weights, hide_common = self.subject
        term, self.document = self._term if document == self.document else "", document
        self._finding.cancel()
        self._keywords = self._similar = None

        def work(_: Progress) -> tuple[Keywords, Strengths, Similar, list[str], int]:
            found, alike = (
                keywords_of(weights, document, hide_common),
                similar(weights, document, _MOST_SIMILAR),
            )
            leading = (
                alike.leading(hit.document, _SHARED_TERMS, hide_common) for hit in alike.hits
            )
            shared = [", ".join(weights.terms.name(one) for one, _ in terms) for terms in leading]
            names = map(weights.terms.name, found.columns if term else ())
            row = next((row for row, name in enumerate(names) if name == term), -1)
            return found, strengths_of(found.columns, found.weights), alike, shared, row

        self.task.start(work, lambda read: self._show(*read))

    def _show(
        self, found: Keywords, strengths: Strengths, alike: Similar, shared: list[str], row: int
    ) -> None:
        weights, title = alike.weights, alike.weights.corpus.title
        self._keywords, self._similar = found, alike
        pages = functools.partial(marked_page, weights.counts, self.document, strengths)
        self.viewer.open(title(self.document), pages)
        self.terms.empty = tr("This document has no terms.")
        self.terms.fill(
            len(found.columns),
            term_column(weights, found),
            Column(tr("Count"), found.counts, ","),
            weight_column(weights, found),
        )
        self.similar.empty = tr("No other document shares a term that has any weight.")
        self.similar.fill(
            len(shared),
            Column(tr("Similar document"), [title(hit.document) for hit in alike.hits], wide=True),
            Column(tr("Shared terms"), shared, wide=True),
            Column(tr("Cosine"), [hit.score for hit in alike.hits], ".3f"),
        )
        if row >= 0:
            self.terms.select(row)
        else:
            self._term = ""
            first = functools.partial(explain_weight, weights, self.document, *found.columns[:1])
            self.explain(first if len(found.columns) else None)

    def _click_term(self, column: int) -> None:
        if self._keywords:
            self.terms.select(int(np.argmax(self._keywords.columns == column)))

    def _select_term(self, row: int) -> None:
        if not (self.subject and self._keywords):
            return
        weights, document, column = self.subject.weights, self.document, self._keywords.columns[row]
        self._term = weights.terms.name(column)
        self.explain(lambda: explain_weight(weights, document, column))
        self._finding.cancel()
        if not self.viewer.choose([column]):
            self._finding.start(
                lambda _: first_page_with(weights.counts, document, column), self.viewer.turn_to
            )

    def _compare(self, row: int) -> None:
        if self.subject and (alike := self._similar):
            hit = alike.hits[row]
            leading = alike.leading(hit.document, _SHARED_TERMS, self.subject.hide_common)
            self.viewer.choose([column for column, _ in leading])
            self.explain(lambda: alike.explain(hit))

    def _open_similar(self, row: int) -> None:
        if self._similar:
            self.open(self._similar.hits[row].document)

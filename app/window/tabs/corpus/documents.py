"""The list of documents, to read, filter and remove."""

import functools

import numpy as np

from app.i18n import shown, tr
from app.window.tabs.corpus.group_choice import GroupChoice
from app.window.tabs.corpus.loader import Loader
from app.window.tabs.corpus.page import CorpusPage, Viewed
from app.window.widgets import dialogs
from app.window.widgets.layout import column, row, split
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label, button, menu_button
from app.window.widgets.viewer import DocumentViewer
from app.window.workspace import Workspace
from core.messages import msg, plural
from core.text import editing
from core.text.corpus import Corpus
from core.text.pages import page_of


class DocumentsPage(CorpusPage):
    title = msg("Documents")

    def __init__(self, workspace: Workspace, loader: Loader) -> None:
        super().__init__(workspace, loader)
        self._listed = np.arange(0)
        self._duplicates = np.zeros(0, bool)
        self.filter = GroupChoice(tr("All documents"))
        self.filter.changed.connect(self._list)
        self.table, self.viewer = DataTable(tr("Documents")), DocumentViewer()
        self.table.row_selected.connect(self._open)
        actions = {
            tr("Remove the selected documents…"): self.remove_selected,
            tr("Make a new corpus of those listed"): self.copy_listed,
        }
        self.report = Label(role="notice", wrap=True)
        remove = button(tr("Remove duplicates…"), lambda: self._remove(self._duplicates))
        self.duplicates = row(
            self.report, button(tr("Show"), self._list_duplicates), remove, stretch=self.report
        )
        tools = row(self.filter, menu_button(tr("Edit"), actions), stretch=self.filter)
        body = split(
            (column(tools, self.table, stretch=self.table), 1), (self.viewer, 1), vertical=True
        )
        self.build(self.duplicates, body, stretch=body)

    def clear(self) -> None:
        self.table.fill(0)
        self.viewer.clear()
        self.duplicates.hide()
        self.filter.show_corpus(None)

    def fill(self, viewed: Viewed) -> None:
        self.filter.show_corpus(viewed.corpus)
        self._list()
        self.task.start(lambda _: editing.duplicates(viewed.corpus), self._report)

    def remove_selected(self) -> None:
        if self.subject:
            self._remove(self._mask(self._listed[self.table.selected_rows()]))

    def copy_listed(self) -> None:
        if self.subject:
            corpus, mask = self.subject.corpus, self._mask(self._listed)
            name = tr("{name}: {group}", name=corpus.name, group=self.filter.label)
            self.loader.make(lambda progress: editing.keeping(corpus, mask, progress).renamed(name))

    def _mask(self, documents: np.ndarray) -> np.ndarray:
        assert self.subject
        return np.bincount(documents, minlength=self.subject.corpus.document_count) > 0

    def _remove(self, documents: np.ndarray) -> None:
        question = plural(
            "Remove {count:,} document from the corpus? Your files are not touched.",
            "Remove {count:,} documents from the corpus? Your files are not touched.",
            count=documents.sum(),
        )
        viewed = self.subject
        if documents.any() and dialogs.confirm(self, shown(question)) and viewed is self.subject:
            self.loader.change(
                msg("Removing documents"),
                lambda corpus, progress: editing.keeping(corpus, ~documents, progress),
                positional=True,
            )

    def _report(self, duplicates: np.ndarray) -> None:
        self._duplicates = duplicates
        report = plural(
            "{count:,} document repeats an earlier one.",
            "{count:,} documents repeat an earlier one.",
            count=duplicates.sum(),
        )
        self.report.setText(shown(report))
        self.duplicates.setVisible(bool(duplicates.any()))

    def _list_duplicates(self) -> None:
        assert self.subject
        corpus, listed = self.subject.corpus, np.flatnonzero(self._duplicates)

        def show(originals: np.ndarray) -> None:
            self._listed = listed
            self.table.fill(
                len(listed),
                Column(tr("Document"), lambda row: corpus.title(listed[row]), wide=True),
                Column(tr("Repeats"), lambda row: corpus.title(originals[listed[row]]), wide=True),
            )
            self.table.select(0)

        self.task.start(lambda _: editing.originals(corpus), show)

    def _list(self) -> None:
        assert self.subject
        corpus: Corpus = self.subject.corpus
        listed = self._listed = np.flatnonzero(self.filter.documents())

        def metadata(key: str) -> Column:
            return Column(key, lambda row: corpus.value(key, listed[row]))

        self.table.fill(
            len(listed),
            Column(tr("Document"), lambda row: corpus.title(listed[row])),
            *map(metadata, corpus.sources.metadata),
            Column(tr("Tokens"), np.diff(corpus.document_tokens)[listed], ","),
        )
        self.table.select(0)

    def _open(self, row: int) -> None:
        """In a turn of its own, since a new corpus has all the tabs to bring up to date."""
        viewed, document = self.subject, int(self._listed[row])

        def show() -> None:
            if viewed and viewed is self.subject:
                pages = functools.partial(page_of, viewed.corpus, document)
                self.viewer.open(viewed.corpus.title(document), pages)

        self.workspace.jobs.post(show)

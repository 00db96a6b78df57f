"""The Corpus tab: load text, and see its documents, counts and vocabulary."""

import functools
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QFileDialog, QWidget

from app.i18n import shown, tr
from app.window.jobs import Lane
from app.window.tabs.base import Tab
from app.window.widgets.cards import Card
from app.window.widgets.form import SettingsForm
from app.window.widgets.layout import column, row, split
from app.window.widgets.table import Column, DataTable
from app.window.widgets.text import ElidedLabel, Label, button, query_field
from app.window.widgets.viewer import DocumentViewer
from app.window.workspace import Workspace
from core.messages import msg, plural
from core.progress import Progress
from core.text import statistics
from core.text.corpus import Corpus
from core.text.load import load_corpus
from core.text.pages import page_of
from core.text.samples import SAMPLES
from core.text.settings import CorpusSettings


class CorpusTab(Tab):
    title = msg("Corpus")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._inputs: list[str] = []
        self._wanted: list[str] = []  # the inputs being loaded
        self._listed = np.arange(0)  # the types in the vocabulary table
        self.loading, self._filtering = self.task(Lane.LOADING), self.task(Lane.QUERY)
        workspace.load_wanted.connect(self.load)
        workspace.files_wanted.connect(self.choose_files)
        self.form = SettingsForm(CorpusSettings())
        self.form.changed.connect(self._reload)
        self.welcome = self.no_corpus_page(
            tr("Start with some text"),
            tr(
                "Try two million words of State of the Union addresses, or Chinese news and "
                "reviews. Or open your own text files, which never leave this computer."
            ),
        )
        sidebar = [
            Label(tr("Your own text"), "heading"),
            button(tr("Open files…"), self.choose_files, "main"),
            button(tr("Open a folder…"), self.choose_folder),
            Label(tr("Samples"), "heading"),
            *self.sample_buttons(),
            Label(tr("Settings"), "heading"),
            self.form,
        ]
        self.results = self._build_results()
        self.build(sidebar, self.welcome, self.results)

    def _build_results(self) -> QWidget:
        captions = tr("Documents"), tr("Sentences"), tr("Tokens"), tr("Types")
        self.cards = [Card(self.workspace, caption) for caption in captions]
        self.documents, self.viewer = DataTable(tr("Documents")), DocumentViewer()
        self.documents.row_selected.connect(self._open_document)
        self.skipped = DataTable(tr("Skipped files"))
        self.skipped.setMaximumHeight(110)
        self.filter = query_field(tr("Filter the vocabulary"))
        self.entry = self.filter
        self.filter.textChanged.connect(self._filter)
        self.vocabulary = DataTable(tr("Vocabulary"), tr("No token contains that."))
        self.vocabulary.row_selected.connect(self._explain_type)
        self.name = ElidedLabel(role="muted")
        body = split(
            (split((self.documents, 2), (self.viewer, 3), vertical=True), 3),
            (column(self.filter, self.vocabulary, stretch=self.vocabulary), 2),
        )
        return column(self.skipped, self.name, row(*self.cards), body, stretch=body)

    def choose_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, tr("Open text files"))[0]:
            self.load(names)

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, tr("Open a folder of text files")):
            self.load([name])

    def load(self, inputs: list[str]) -> None:
        settings = self.form.settings()
        name = shown(SAMPLES[inputs[0]].name) if inputs[0] in SAMPLES else ""

        def work(progress: Progress) -> Corpus:
            corpus = load_corpus(inputs, settings, progress, name)
            corpus.type_counts  # noqa: B018 (counted here, off the window's thread)
            return corpus

        self._wanted = inputs
        self.loading.start(work, lambda corpus: self._show(inputs, corpus), msg("Loading text"))

    def _reload(self) -> None:
        if inputs := self._wanted if self.loading.busy else self._inputs:
            self.load(inputs)

    def _show(self, inputs: list[str], corpus: Corpus) -> None:
        self._inputs = inputs
        self.workspace.set_corpus(corpus)
        self.pages.setCurrentWidget(self.results)
        encodings = ", ".join(sorted({source.encoding for source in corpus.sources} - {""}))
        read_as = tr("{name} · read as {encodings}", name=corpus.name, encodings=encodings)
        self.name.setText(read_as if encodings else corpus.name)
        figures = (
            (corpus.document_count, statistics.explain_documents),
            (corpus.sentence_count, statistics.explain_sentences),
            (corpus.token_count, statistics.explain_tokens),
            (len(corpus.types), statistics.explain_types),
        )
        for card, (count, explain) in zip(self.cards, figures, strict=True):
            card.show_value(f"{count:,}", functools.partial(explain, corpus))
        self._show_skipped(corpus)
        self._show_documents(corpus)
        self.vocabulary.fill(0)
        self._filter()
        if self.isVisible():
            self.cards[2].click()

    def _show_skipped(self, corpus: Corpus) -> None:
        skipped = corpus.skipped
        self.skipped.setVisible(bool(skipped))
        self.skipped.fill(
            len(skipped),
            Column(tr("File"), [Path(entry.path).name for entry in skipped]),
            Column(tr("Why it was skipped"), [shown(entry.reason) for entry in skipped], wide=True),
        )
        notice = plural(
            "{count:,} file was skipped. The rest are loaded.",
            "{count:,} files were skipped. The rest are loaded.",
            count=len(skipped),
        )
        self.notice.say(*[notice][: len(skipped)])

    def _show_documents(self, corpus: Corpus) -> None:
        def metadata(key: str) -> Column:
            return Column(key, lambda document: corpus.source(document).metadata.get(key, ""))

        self.documents.fill(
            corpus.document_count,
            Column(tr("Document"), corpus.title),
            *map(metadata, corpus.sources[0].metadata),
            Column(tr("Tokens"), np.diff(corpus.document_tokens), ","),
        )
        self.documents.select(0)

    def _open_document(self, document: int) -> None:
        if corpus := self.workspace.corpus:
            self.viewer.open(corpus.title(document), functools.partial(page_of, corpus, document))

    def _filter(self) -> None:
        if corpus := self.workspace.corpus:
            text = self.filter.text()
            self._filtering.start(
                lambda _: statistics.by_frequency(corpus, text),
                functools.partial(self._show_vocabulary, corpus),
            )

    def _show_vocabulary(self, corpus: Corpus, types: np.ndarray) -> None:
        self._listed, counts = types, corpus.type_counts[types]
        self.vocabulary.fill(
            len(types),
            Column(tr("Token"), lambda row: corpus.types[types[row]]),
            Column(tr("Count"), counts, ","),
            Column(tr("Per million"), statistics.per_million(corpus, counts), ",.1f"),
        )

    def _explain_type(self, row: int) -> None:
        if corpus := self.workspace.corpus:
            type_id = int(self._listed[row])
            self.workspace.explain(lambda: statistics.explain_frequency(corpus, type_id))

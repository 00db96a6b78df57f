"""The Corpus tab: its sidebar, its counts, and the pages below them."""

import functools
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from app.i18n import shown, tr
from app.window.tabs.base import Tab
from app.window.tabs.corpus.associations import CollocationsPage, KeywordsPage
from app.window.tabs.corpus.concordance import ConcordancePage
from app.window.tabs.corpus.documents import DocumentsPage
from app.window.tabs.corpus.files import FilesPage
from app.window.tabs.corpus.frequencies import FrequenciesPage
from app.window.tabs.corpus.held_out import HeldOutPage
from app.window.tabs.corpus.loader import Loader
from app.window.tabs.corpus.page import CorpusPage, Viewed
from app.window.tabs.corpus.tokens import TokensPage
from app.window.widgets import dialogs
from app.window.widgets.cards import Card
from app.window.widgets.form import SettingsForm
from app.window.widgets.layout import column, row
from app.window.widgets.pages import Pages
from app.window.widgets.placeholder import Placeholder
from app.window.widgets.text import Label, button, menu_button
from app.window.workspace import Workspace
from core.messages import msg, plural
from core.text import statistics
from core.text.corpus import Corpus
from core.text.settings import WORDS_ONLY, CorpusSettings

QUICK_STARTS = {
    "sample:english": msg("Quick start in English"),
    "sample:chinese": msg("Quick start in Chinese"),
}


class CorpusTab(Tab):
    title = msg("Corpus")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.loader = loader = Loader(self)
        workspace.load_wanted.connect(loader.load)
        workspace.files_wanted.connect(loader.choose_files)
        workspace.corpus_changed.connect(self._show_corpus)
        workspace.replaced.connect(self._show_corpus)
        self._load_share: Callable[[], None] = lambda: None
        self.share_button = button("", lambda: self._load_share(), "main")
        self.share_button.hide()
        loader.too_large.connect(self._offer_share)
        loader.task.busy_changed.connect(self._follow_loader)
        self.welcome = Placeholder(
            tr("Start with some text"),
            tr(
                "A quick start loads a sample, of State of the Union addresses or of Chinese news "
                "and reviews, and trains a model for every tab.\n\nOr open or drop your own files: "
                "text, Word, PDF, web pages, tables or archives. They never leave this computer."
            ),
            *(
                button(
                    shown(label), functools.partial(workspace.quick_start_wanted.emit, name), "main"
                )
                for name, label in QUICK_STARTS.items()
            ),
            button(tr("Open your own files…"), loader.choose_files, "large"),
        )
        self.results = self._build_results()
        self.build(self._build_sidebar(), self.welcome, self.results, remedies=[self.share_button])

    def _build_sidebar(self) -> list[QWidget]:
        loader = self.loader
        self.form = SettingsForm(CorpusSettings(), ["documents"])
        self.form.changed.connect(
            lambda: loader.retokenize(documents=self.form.settings().documents)
        )
        self.view_heading = Label(tr("View, for exploring"), "heading")
        self.view = SettingsForm(WORDS_ONLY)
        self.view.changed.connect(self._show_view)
        adding = {
            tr("Files…"): lambda: loader.choose_files(add=True),
            tr("A folder…"): lambda: loader.choose_folder(add=True),
            tr("Pasted text…"): lambda: loader.paste(add=True),
        }
        managing = {tr("Rename…"): self.rename, tr("Delete…"): self.delete}
        self.settings = column(
            Label(tr("This corpus"), "heading"),
            row(menu_button(tr("Add"), adding), menu_button(tr("Manage"), managing)),
            self.form,
            self.view_heading,
            self.view,
        )
        self.settings.setEnabled(False)
        return [
            Label(tr("New corpus"), "heading"),
            button(tr("Open files…"), loader.choose_files, "main"),
            row(
                button(tr("Open folder…"), loader.choose_folder),
                button(tr("Paste text…"), loader.paste),
            ),
            row(*self.sample_buttons()),
            self.settings,
        ]

    def _build_results(self) -> QWidget:
        captions = tr("Documents"), tr("Sentences"), tr("Tokens"), tr("Types")
        self.cards = [Card(self.workspace, caption) for caption in captions]
        both = self.workspace, self.loader
        self.documents, self.frequencies = DocumentsPage(*both), FrequenciesPage(*both)
        self.concordance, self.collocations = ConcordancePage(*both), CollocationsPage(*both)
        self.keywords, self.tokens = KeywordsPage(*both), TokensPage(*both)
        self.held_out, self.files = HeldOutPage(*both), FilesPage(*both)
        self._viewing: list[CorpusPage] = [
            self.frequencies,
            self.collocations,
            self.keywords,
            self.tokens,
        ]
        self.sections = Pages(
            *(self.documents, self.frequencies, self.concordance, self.collocations),
            *(self.keywords, self.tokens, self.held_out, self.files),
        )
        self.sections.currentChanged.connect(self._turn_page)
        return column(row(*self.cards), self.sections, stretch=self.sections)

    def rename(self) -> None:
        entry = self.workspace.project.entry
        if entry and (name := dialogs.ask_name(self, tr("Rename corpus"), entry.name)):
            self.workspace.update(self.workspace.project.rename(entry.id, name))

    def delete(self) -> None:
        if entry := self.workspace.project.entry:
            question = tr(
                "Delete “{name}” from the project? Its models and your files stay.", name=entry.name
            )
            if dialogs.confirm(self, question):
                self.workspace.update(self.workspace.project.remove(entry.id))

    def _offer_share(self, share: float, load: Callable[[], None]) -> None:
        self._load_share = load
        self.share_button.setText(tr("Load a random {percent:g}% of it", percent=100 * share))
        self.share_button.show()

    def _follow_loader(self, busy: bool) -> None:
        if busy:
            self.share_button.hide()
        elif corpus := self.workspace.corpus:  # a change may have failed, or been cancelled
            self.form.show_settings(corpus.settings)

    def _show_corpus(self) -> None:
        corpus = self.workspace.corpus
        self.workspace.explain(self, None)
        self.settings.setEnabled(corpus is not None)
        viewed = Viewed(corpus, self.view.settings()) if corpus else None
        self.sections.present(viewed)
        if self.welcome.isAncestorOf(self.focusWidget()):
            self.hold_focus()
        self.pages.setCurrentWidget(self.results if corpus else self.welcome)
        self.notice.say()
        if corpus:
            self.form.show_settings(corpus.settings)
            self._show_counts(corpus)
        else:
            for card in self.cards:
                card.show_value("–")

    def _show_view(self) -> None:
        if corpus := self.workspace.corpus:
            viewed = Viewed(corpus, self.view.settings())
            for page in self._viewing:
                page.present(viewed)

    def _show_counts(self, corpus: Corpus) -> None:
        figures = (
            (corpus.document_count, statistics.explain_documents),
            (corpus.sentence_count, statistics.explain_sentences),
            (corpus.token_count, statistics.explain_tokens),
            (corpus.type_count, statistics.explain_types),
        )
        for card, (count, explain) in zip(self.cards, figures, strict=True):
            card.show_value(f"{count:,}", functools.partial(explain, corpus))
        self.cards[2].click()
        self.view.setEnabled(not corpus.settings.tokens.pretokenized)
        self.view_heading.setText(
            tr("View, for exploring") if self.view.isEnabled() else tr("Tokenised text has no view")
        )
        if skipped := corpus.skipped:
            self.notice.say(
                plural(
                    "Skipped {name}: {reason}",
                    "{count:,} files were skipped; see Files. The last is {name}: {reason}",
                    count=len(skipped),
                    name=skipped[-1].name,
                    reason=skipped[-1].problem,
                )
            )

    def _turn_page(self) -> None:
        self.notice.say()  # it has been seen, and the pages need the room

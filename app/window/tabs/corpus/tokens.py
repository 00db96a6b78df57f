"""The tokeniser's settings, with a preview that follows every change."""

from PySide6.QtWidgets import QPlainTextEdit

from app.i18n import tr
from app.window.tabs.corpus.loader import Loader
from app.window.tabs.corpus.page import CorpusPage, Viewed
from app.window.widgets import dialogs
from app.window.widgets.form import SettingsForm
from app.window.widgets.layout import column, row, split
from app.window.widgets.text import Label, button
from app.window.workspace import Workspace
from core.messages import msg
from core.text.reading import Reading
from core.text.settings import TokenSettings

_SAMPLE_BYTES = 1200
_LONGEST_PREVIEW = 20_000


class TokensPage(CorpusPage):
    title = msg("Tokens")

    def __init__(self, workspace: Workspace, loader: Loader) -> None:
        super().__init__(workspace, loader)
        self.form = SettingsForm(TokenSettings())
        self.form.changed.connect(self._preview)
        self.words_button = button("", self.edit_words)
        self.apply_button = button(tr("Apply to the corpus"), self._apply, "main")
        self.sample, self.preview = (
            QPlainTextEdit(tabChangesFocus=True),
            QPlainTextEdit(readOnly=True),
        )
        self.sample.setAccessibleName(tr("Text to try"))
        self.preview.setAccessibleName(tr("Its tokens"))
        self.sample.textChanged.connect(self._preview)
        self._offered = self._corpus_id = ""
        body = split(
            (column(Label(tr("Text to try"), "heading"), self.sample), 1),
            (
                column(
                    Label(tr("Its tokens in the view, a sentence a line"), "heading"), self.preview
                ),
                1,
            ),
        )
        top = row(self.form, column(self.words_button, self.apply_button), stretch=self.form)
        self.build(top, body, stretch=body)

    def clear(self) -> None:
        self.preview.clear()

    def fill(self, viewed: Viewed) -> None:
        corpus = viewed.corpus
        if corpus.id != self._corpus_id:  # not for a mere change of view
            self._corpus_id = corpus.id
            self.form.show_settings(corpus.settings.tokens)
        if self.sample.toPlainText() == self._offered:
            self.sample.setPlainText(corpus.opening(_SAMPLE_BYTES))
            self._offered = self.sample.toPlainText()
        self._preview()

    def edit_words(self) -> None:
        settings = self.form.settings()
        hint = tr("Chinese words that are always kept whole. One a line.")
        if (
            words := dialogs.ask_words(self, tr("User words"), hint, settings.user_words)
        ) is not None:
            self.form.show_settings(settings.updated({"user_words": words}))
            self._preview()

    def _preview(self) -> None:
        if viewed := self.subject:
            settings, text = self.form.settings(), self.sample.toPlainText()[:_LONGEST_PREVIEW]
            self.words_button.setText(tr("User words ({count})…", count=len(settings.user_words)))
            self.apply_button.setEnabled(settings != viewed.corpus.settings.tokens)
            reading = Reading(settings, viewed.reading.view)
            self.task.start(lambda _: reading.sentences(text), self._show)

    def _show(self, sentences: list[list[str]]) -> None:
        self.preview.setPlainText("\n\n".join(" · ".join(words) for words in sentences if words))

    def _apply(self) -> None:
        self.loader.retokenize(tokens=self.form.settings())

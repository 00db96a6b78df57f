"""The N-grams tab."""

from typing import Any

from app.i18n import tr
from app.window.jobs import Lane
from app.window.tabs.generation import GenerationPage
from app.window.tabs.language_model import LanguageModelTab
from app.window.tabs.ngrams.browse import BrowsePage
from app.window.tabs.ngrams.contest import ContestPage
from app.window.tabs.ngrams.smoothing import SmoothingPage
from app.window.tabs.ngrams.sparsity import SparsityPage
from app.window.tabs.sentences import SentencesPage
from app.window.widgets.cards import Card
from app.window.widgets.layout import column, row
from app.window.widgets.pages import Pages
from app.window.widgets.text import button
from app.window.workspace import Workspace
from core import registry
from core.lm.held_out import validation_text
from core.messages import Message, msg
from core.ngram.backoff import BackoffModel
from core.ngram.contest import Contest, hold_contest
from core.ngram.model import NgramModel
from core.ngram.settings import NgramSettings
from core.ngram.train import resmooth
from core.progress import Progress
from core.project.project import CorpusEntry, ModelEntry
from core.text.split import split


class NgramsTab(LanguageModelTab[NgramSettings]):
    title = msg("N-grams")
    action = msg("Train n-gram model")
    about = msg(
        "An n-gram model predicts each word from the few before it, by counting. "
        "Train one, then type to see what it expects next."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, NgramSettings())
        self.ngrams = Card(workspace, tr("Different n-grams"))
        self.sentences, self.generation = SentencesPage(workspace), GenerationPage(workspace)
        self.smoothing, self.contest = SmoothingPage(workspace), ContestPage(workspace)
        self.sparsity, self.browse = SparsityPage(workspace), BrowsePage(workspace)
        self.sections = Pages(
            *(self.next_words, self.sentences, self.smoothing, self.contest),
            *(self.sparsity, self.browse, self.generation),
        )
        self.smoothing.change_wanted.connect(self.resmooth)
        self._smoothing, self._comparing = self.task(Lane.LOADING), self.task(Lane.TRAINING)
        self._smoothing.cancelled.connect(self.smoothing.refill)
        self._smoothing.failed.connect(self.smoothing.refill)
        self._comparing.busy_changed.connect(self.refresh)
        self.compare_button = button(tr("Compare all methods"), self.compare)
        self.contest.button.clicked.connect(self.compare)
        workspace.corpus_changed.connect(self._drop_contest)
        self.cards = row(self.perplexity, self.unknown, self.bits, self.ngrams)
        self.sections.currentChanged.connect(self.refresh)
        body = column(self.cards, self.sections, stretch=self.sections)
        self.build_model_results(body, self.compare_button, self.measure_button)

    def file_kinds(self) -> dict[str, str]:
        arpa = {".arpa": tr("ARPA file"), ".arpa.gz": tr("Compressed ARPA file")}
        return super().file_kinds() | arpa

    def train(self, source: CorpusEntry, settings: NgramSettings, progress: Progress) -> Any:
        models = [entry.model for entry in self.workspace.project.models]
        parts = split(source.corpus, settings.held_out(source.held_out), progress.part(0, 0))
        return registry.train(
            parts.training, settings, progress, validation=parts.validation, models=models
        )

    def resmooth(self, change: dict[str, Any]) -> None:
        """Put the same counts, smoothed in another way, in the place of the model on show."""
        entry, source = self.chosen, self.workspace.project.entry
        if not (entry and isinstance(model := entry.model, NgramModel)):
            return
        settings = model.record.settings.updated(change)

        def work(progress: Progress) -> NgramModel:
            validation = None
            if source:
                validation = validation_text(model, source.corpus, source.held_out, progress)
            return resmooth(model, settings, progress, validation)

        def done(smoothed: NgramModel) -> None:
            self.workspace.update(self.workspace.project.replace_model(entry.id, smoothed))
            if source and (changed := self.workspace.project.find_model(entry.id)):
                self.trained(changed, source)

        self._smoothing.start(work, done, msg("Smoothing"))

    def trained(self, entry: ModelEntry, source: CorpusEntry) -> None:
        if self.sections.currentWidget() is self.contest:  # which says nothing of this model
            self.sections.setCurrentWidget(self.next_words)
        super().trained(entry, source)

    def compare(self) -> None:
        if source := self.workspace.project.entry:
            settings, show = self.form.settings(), self._show_contest
            self.sections.setCurrentWidget(self.contest)
            self.hold_focus()
            self._comparing.start(
                lambda progress: hold_contest(source.corpus, source.held_out, settings, progress),
                show,
                msg("Comparing"),
                show,
            )

    def has_work_at_stake(self, own: bool) -> bool:
        return self._comparing.busy

    def shows_results(self) -> bool:
        return self.model is not None or self.contest.subject is not None

    def present(self, model: BackoffModel | None) -> None:
        for at, page in enumerate(self.sections.all):
            if page is not self.contest:
                page.present(model)
                self.sections.setTabEnabled(at, model is not None or not self.contest.subject)
        if model:
            self.ngrams.show_value(f"{sum(model.ngram_counts):,}", model.explain_size)
        else:
            self.ngrams.show_value("–")

    def notes(self) -> list[Message]:
        if self.sections.currentWidget() is self.contest:
            return []
        return super().notes() + (self.model.notes if self.model else [])

    def refresh(self) -> None:
        super().refresh()
        comparing = self.sections.currentWidget() is self.contest
        for widget in (self.header, self.cards):  # they speak of the model on show
            widget.setVisible(self.model is not None and not comparing)
        for widget in (self.compare_button, self.contest.button):
            widget.setEnabled(bool(self.workspace.corpus) and not self._comparing.busy)

    def _show_contest(self, contest: Contest | None) -> None:
        self.contest.present(contest)
        if not self.model:
            self.present(None)
        self.refresh()

    def _drop_contest(self) -> None:
        self._comparing.cancel()
        self._show_contest(None)

"""The N-grams tab."""

from typing import Any

from app.i18n import tr
from app.window.tabs.language_model import LanguageModelTab
from app.window.widgets.cards import Card
from app.window.widgets.layout import column, row
from app.window.workspace import Workspace
from core import registry
from core.messages import Message, msg
from core.ngram.model import NgramModel
from core.ngram.settings import NgramSettings
from core.progress import Progress
from core.project.project import CorpusEntry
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
        cards = row(self.perplexity, self.unknown, self.bits, self.ngrams)
        body = column(cards, self.next_words, stretch=self.next_words)
        self.build_model_results(body, self.measure_button)

    def train(self, source: CorpusEntry, settings: NgramSettings, progress: Progress) -> Any:
        training = split(source.corpus, source.held_out, progress.part(0, 0)).training
        return registry.train(training, settings, progress)

    def present(self, model: NgramModel | None) -> None:
        super().present(model)
        if model:
            self.ngrams.show_value(f"{sum(model.ngram_counts):,}", model.explain_size)
        else:
            self.ngrams.show_value("–")

    def notes(self) -> list[Message]:
        return super().notes() + (self.model.notes if self.model else [])

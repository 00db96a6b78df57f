"""The N-grams tab."""

from typing import Any

from app.i18n import tr
from app.window.tabs.language_model import LanguageModelTab
from app.window.widgets.cards import Card
from app.window.widgets.layout import column, row
from app.window.workspace import Workspace
from core import registry
from core.messages import msg
from core.ngram.model import NgramModel
from core.ngram.settings import NgramSettings
from core.progress import Progress
from core.text.split import Split


class NgramsTab(LanguageModelTab[NgramSettings]):
    title = msg("N-grams")
    model_name = msg("N-gram model")
    action = msg("Train n-gram model")
    about = msg(
        "An n-gram model predicts each word from the few before it, by counting. "
        "Train one, then type to see what it expects next."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, NgramSettings())
        self.ngrams = Card(workspace, tr("Different n-grams"))
        cards = row(self.perplexity, self.unknown, self.bits, self.ngrams)
        self.build_results(
            column(cards, self.next_words, stretch=self.next_words), self.file_buttons
        )

    def train(self, parts: Split, settings: NgramSettings, progress: Progress) -> Any:
        return registry.train(parts.training, settings, progress)

    def present(self, model: NgramModel, prepared: Split | None) -> None:
        super().present(model, prepared)
        self.ngrams.show_value(f"{sum(model.ngram_counts):,}", model.explain_size)
        self.add_notes(*model.notes)

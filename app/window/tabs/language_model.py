"""What the N-grams and Neural LM tabs share: held-out figures and next words."""

from typing import Any

from app.i18n import tr
from app.window.jobs import Lane, Receiver
from app.window.tabs.derived import ModelTab
from app.window.widgets.cards import Card
from app.window.widgets.form import AnySettings
from app.window.widgets.next_words import NextWords
from app.window.workspace import Workspace
from core.lm.held_out import Measured, measure
from core.messages import Message, msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.settings import SplitSettings
from core.text.split import Split, split


class LanguageModelTab(ModelTab[AnySettings]):
    model_name: Message
    can_stop = False
    on_partial: Receiver | None = None

    def __init__(self, workspace: Workspace, defaults: AnySettings) -> None:
        super().__init__(workspace, defaults)
        self.perplexity = Card(workspace, tr("Held-out perplexity"))
        self.unknown = Card(workspace, tr("Unknown tokens"))
        self.bits = Card(workspace, tr("Bits per character"))
        self.next_words = NextWords(workspace, self.task(Lane.QUERY))
        self.entry = self.next_words.field
        self._measuring = self.task(Lane.LOADING)

    def train(self, parts: Split, settings: AnySettings, progress: Progress) -> Any:
        """It runs on the worker thread."""
        raise NotImplementedError

    def make(self, corpus: Corpus, settings: AnySettings) -> None:
        def work(progress: Progress) -> tuple[Any, Corpus, Split]:
            parts = split(corpus, SplitSettings())
            return self.train(parts, settings, progress), corpus, parts

        self.making.start(
            work, lambda made: self.adopt(*made), self.model_name, self.on_partial, self.can_stop
        )

    def present(self, model: Any, prepared: Split | None) -> None:
        """The model is of use at once; its figures follow when they have been measured."""
        self.workspace.set_language_model(self.model_name, model)
        self.next_words.set_model(model)
        self.perplexity.caption.setText(tr("Held-out perplexity"))
        for card in (self.perplexity, self.unknown, self.bits):
            card.show_value("–")
        if prepared:
            self._measuring.start(
                lambda progress: measure(model, prepared, progress),
                self._show_figures,
                self.model_name,
            )
        else:
            self._measuring.cancel()
            self.add_notes(msg("This model comes from a file, so it has no held-out text here."))

    def _show_figures(self, measured: Measured) -> None:
        result = measured.perplexity
        if not measured.held_out:
            self.perplexity.caption.setText(tr("Training perplexity"))
            self.add_notes(
                msg(
                    "The text is too short or too repetitive to hold any out. These figures are "
                    "from the training text, so they flatter the model."
                )
            )
        self.perplexity.show_value(f"{result.value:,.1f}", result.explain)
        self.unknown.show_value(f"{result.unknown_rate:.2%}", result.explain_unknown_rate)
        self.bits.show_value(f"{result.bits_per_character:.3f}", result.explain_bits)

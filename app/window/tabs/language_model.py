"""What the N-grams and Neural LM tabs share: held-out figures and next words."""

from typing import Any

from app.i18n import tr
from app.window.jobs import Lane
from app.window.tabs.models import ModelTab
from app.window.widgets.cards import Card
from app.window.widgets.form import AnySettings
from app.window.widgets.next_words import NextWords
from app.window.widgets.text import button
from app.window.workspace import Workspace
from core.lm.held_out import Measured, measure, overlap_notes
from core.messages import Message, msg
from core.project.project import CorpusEntry, ModelEntry


class LanguageModelTab(ModelTab[AnySettings]):
    def __init__(self, workspace: Workspace, defaults: AnySettings) -> None:
        super().__init__(workspace, defaults)
        self.perplexity = Card(workspace, tr("Held-out perplexity"))
        self.unknown = Card(workspace, tr("Unknown tokens"))
        self.bits = Card(workspace, tr("Bits per character"))
        self.next_words = NextWords(workspace, self.task(Lane.QUERY))
        self.entry = self.next_words.field
        self.measure_button = button(tr("Measure on this corpus"), self._measure_again)
        self.measure_button.setToolTip(
            tr("Score the model on the held-out part of the corpus in use.")
        )
        self._measuring = self.task(Lane.LOADING)

    def present(self, model: Any) -> None:
        self.next_words.set_model(model)

    def trained(self, entry: ModelEntry, source: CorpusEntry) -> None:
        """The model is of use at once; its figures follow when they have been measured."""

        def keep(measured: Measured) -> None:
            self.workspace.update(self.workspace.project.change(entry.id, measured=measured))

        self._measuring.start(
            lambda progress: measure(entry.model, source.corpus, source.held_out, progress),
            keep,
            self.kind.label,
        )

    def notes(self) -> list[Message]:
        notes, entry = super().notes(), self.chosen
        if entry and entry.measured:
            if notes or not entry.corpus_id or entry.measured.corpus != entry.model.record.corpus:
                notes.append(
                    msg("Its figures were measured on “{name}”.", name=entry.measured.corpus)
                )
            notes += overlap_notes(entry.measured.seen)
        return notes

    def refresh(self) -> None:
        super().refresh()
        measured = self.chosen.measured if self.chosen else None
        self.measure_button.setEnabled(bool(self.model and self.workspace.corpus))
        seen = measured and not measured.held_out
        self.perplexity.caption.setText(
            tr("Training perplexity") if seen else tr("Held-out perplexity")
        )
        if measured is None:
            for card in (self.perplexity, self.unknown, self.bits):
                card.show_value("–")
            return
        result = measured.perplexity
        self.perplexity.show_value(f"{result.value:,.1f}", result.explain)
        self.unknown.show_value(f"{result.unknown_rate:.2%}", result.explain_unknown_rate)
        self.bits.show_value(f"{result.bits_per_character:.3f}", result.explain_bits)

    def _measure_again(self) -> None:
        if (entry := self.chosen) and (source := self.workspace.project.entry):
            self.workspace.explain(self, None)
            self.trained(entry, source)

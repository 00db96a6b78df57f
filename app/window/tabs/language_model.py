"""What the N-grams and Neural LM tabs share: held-out figures and next words."""

from typing import Any

from app.i18n import tr
from app.window.jobs import Lane, Task
from app.window.tabs.models import ModelTab
from app.window.widgets.cards import Card
from app.window.widgets.next_words import NextWords
from app.window.widgets.text import button
from app.window.workspace import Workspace
from core.explanation import figure
from core.lm.held_out import Measured, measure, overlap_notes
from core.lm.perplexity import NO_PERPLEXITY
from core.messages import Message, msg
from core.project.project import CorpusEntry, ModelEntry
from core.settings import Settings


class LanguageModelTab[AnySettings: Settings](ModelTab[AnySettings]):
    next_words_page = NextWords

    def __init__(self, workspace: Workspace, defaults: AnySettings) -> None:
        super().__init__(workspace, defaults)
        self.perplexity = Card(workspace, tr("Held-out perplexity"))
        self.unknown = Card(workspace, tr("Unknown tokens"))
        self.bits = Card(workspace, tr("Bits per character"))
        self.next_words = self.next_words_page(workspace)
        self.entry = self.next_words
        self.measure_button = button(tr("Measure on this corpus"), self._measure_again)
        self.measure_button.setToolTip(
            tr("Score the model on the held-out part of the corpus in use.")
        )
        workspace.corpus_changed.connect(lambda: workspace.explain(self, None))
        self.measuring: dict[str, Task] = {}  # by the model's id
        workspace.models_changed.connect(self._drop_measuring)

    def present(self, model: Any) -> None:
        self.next_words.present(model)

    def trained(self, entry: ModelEntry, source: CorpusEntry) -> None:
        """The model is of use at once; its figures follow when they have been measured."""

        def keep(measured: Measured) -> None:
            project = self.workspace.project
            if (now := project.find_model(entry.id)) and now.model is entry.model:
                self.workspace.update(project.add_figures(entry.id, measured))

        if entry.model.normalised:
            if entry.id not in self.measuring:
                self.measuring[entry.id] = self.task(Lane.LOADING)
            self.measuring[entry.id].start(
                lambda progress: measure(entry.model, source.corpus, source.held_out, progress),
                keep,
                self.kind.label,
            )

    def notes(self) -> list[Message]:
        notes, measured, corpus = super().notes(), self._figures(), self.workspace.corpus
        if measured and (not corpus or measured.corpus_id != corpus.id):
            notes.append(
                msg("Its figures are from “{name}”, as it was then.", name=measured.corpus)
            )
        elif measured and notes:
            notes.append(msg("Its figures are from the corpus in use."))
        if measured and measured.held_out:  # or else the card's caption says so
            notes += overlap_notes(measured.seen)
        if measured and measured.share < 1:
            sample = msg(
                "Its figures are from an even {share:.0%} of the test part.", share=measured.share
            )
            notes.append(sample)
        if self.model and not self.model.normalised:
            notes.append(NO_PERPLEXITY)
        return notes + (measured.perplexity.notes if measured else [])

    def _figures(self) -> Measured | None:
        return self.chosen.figures(self.workspace.corpus) if self.chosen else None

    def refresh(self) -> None:
        super().refresh()
        measured = self._figures()
        self.measure_button.setEnabled(
            bool(self.model and self.model.normalised and self.workspace.corpus)
        )
        seen = measured and not measured.held_out
        self.perplexity.caption.setText(
            tr("Training perplexity") if seen else tr("Held-out perplexity")
        )
        if measured is None:
            for card in (self.perplexity, self.unknown, self.bits):
                card.show_value("–")
            return
        result = measured.perplexity
        self.perplexity.show_value(figure(result.value, ",.1f"), result.explain)
        self.unknown.show_value(f"{result.unknown_rate:.2%}", result.explain_unknown_rate)
        self.bits.show_value(figure(result.bits_per_character, ".3f"), result.explain_bits)

    def imported(self, entry: ModelEntry) -> None:
        self._measure_again()

    def show_example(self, models: list[str], typed: str) -> None:
        super().show_example(models, typed)
        self._measure_again()

    def _drop_measuring(self) -> None:
        """Of the models that have been deleted."""
        for id in [id for id in self.measuring if not self.workspace.project.find_model(id)]:
            self.measuring[id].cancel()
            self.measuring.pop(id).deleteLater()

    def _measure_again(self) -> None:
        if (entry := self.chosen) and (source := self.workspace.project.entry):
            self.workspace.explain(self, None)
            self.trained(entry, source)

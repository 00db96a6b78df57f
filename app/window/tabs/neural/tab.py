"""The Neural LM tab."""

from typing import Any

from app.i18n import tr
from app.window.jobs import Lane
from app.window.tabs.generation import GenerationPage
from app.window.tabs.language_model import LanguageModelTab
from app.window.tabs.neural.beside import NextWordsBeside
from app.window.tabs.neural.inside import InsidePage
from app.window.tabs.neural.mixture import MixturePage
from app.window.tabs.neural.pretrained import PretrainedPage
from app.window.tabs.neural.word_in_context import WordInContextPage
from app.window.tabs.resuming import ResumeButton, training_notes
from app.window.tabs.sentences import SentencesPage
from app.window.tabs.training import TrainingPage
from app.window.widgets.cards import Card
from app.window.widgets.choice import Choice
from app.window.widgets.layout import column, row
from app.window.widgets.pages import Page, Pages
from app.window.widgets.text import button
from app.window.workspace import Workspace
from core import registry
from core.contextual.senses import ContextReader
from core.embeddings.table import embedding_table
from core.hybrid.mixture import Mixture, mix, network_in
from core.hybrid.race import Race, race
from core.lm.held_out import measure, validation_part
from core.lm.mixed_model import why_not_mixed
from core.messages import Message, msg
from core.neural.architectures import ARCHITECTURES
from core.neural.settings import NeuralSettings
from core.neural.training.curve import Curve
from core.progress import Progress
from core.project.project import CorpusEntry, ModelEntry


class NeuralTab(LanguageModelTab[NeuralSettings]):
    title = msg("Neural LM")
    action = msg("Train neural model")
    other_families = "contextual", "pretrained"
    next_words_page = NextWordsBeside
    about = msg(
        "A neural network reads the text and learns to predict each next word. "
        "Watch it catch up with the n-gram model, then type to see what it expects."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, NeuralSettings())
        self.network: Any = None  # the model on show, or the first network in a mixture
        self.weights = Card(workspace, tr("Weights"))
        self.training, self.inside = TrainingPage(workspace), InsidePage(workspace)
        self.sentences, self.generation = SentencesPage(workspace), GenerationPage(workspace)
        self.mixture, self.plot = MixturePage(workspace), self.training.plot
        # These are given the model on show. A page with another subject goes in `Pages` alone.
        self.model_pages: list[Page] = [
            self.next_words,
            self.sentences,
            self.generation,
            self.mixture,
        ]
        self.word_in_context = WordInContextPage(workspace, self.form.settings)
        self.pretrained = PretrainedPage(workspace)
        self.pretrained.use_wanted.connect(self._use)
        self._apart = self.word_in_context, self.pretrained  # they need no model on show
        self._browsing = False
        workspace.replaced.connect(lambda: self._browse(False))
        self.sections = Pages(self.training, *self.model_pages, self.inside, *self._apart)
        self.next_words.field.textChanged.connect(self.inside.take_text)
        self.mixture.mix_wanted.connect(self.mix)
        self.making.busy_changed.connect(self._show_curve)
        self.sections.currentChanged.connect(self.refresh)
        self._mixing, self._measuring_rival = self.task(Lane.LOADING), self.task(Lane.LOADING)

        self.vectors = Choice(tr("Word vectors to start the network's table from"))
        self.more_button = ResumeButton(self.train_more)
        tip = tr("Add the network's table of word vectors to the project, and show it.")
        self.table_button = button(tr("Open in Embeddings"), self.open_table, tip=tip)
        self.cards = row(self.perplexity, self.unknown, self.bits, self.weights)
        body = column(self.cards, self.sections, stretch=self.sections)
        tip = tr("Use a model that others have trained, such as GPT-2 or BERT.")
        browser = button(tr("Pretrained models"), lambda: self._browse(True), tip=tip)
        extras = self.more_button, self.table_button, self.measure_button, browser
        self.build_model_results(body, *extras)
        self.form.add_row(tr("Start from"), self.vectors)

    def make(self, source: CorpusEntry, settings: NeuralSettings) -> None:
        chosen = self.workspace.project.find_model(self.vectors.value or "")
        self._race(source, settings, None, vectors=chosen.model.vectors if chosen else None)

    def make_quickly(self, source: CorpusEntry, settings: NeuralSettings) -> None:
        self._race(source, settings, None)

    def train_more(self) -> None:
        """Finish the run that was stopped, or else give the model on show a further one."""
        if (entry := self.chosen) and (source := self._source_of(entry)):
            self.hold_focus()
            settings = entry.model.record.settings.continued(
                self.form.settings(), bool(entry.checkpoint)
            )
            self._race(source, settings, entry, previous=entry.model, checkpoint=entry.checkpoint)

    def mix(self, other: ModelEntry | None, cache: bool) -> None:
        if not ((entry := self.chosen) and (source := self._source_of(entry))):
            self.error.say(msg("A mixture is tuned on validation text. Load a corpus first."))
            return

        def work(progress: Progress) -> Mixture:
            validation = validation_part(entry.model, source.corpus, source.held_out, progress)
            members = [(one.name, one.model) for one in (entry, other) if one]
            return mix(members, cache, validation, progress)

        def done(model: Mixture) -> None:
            name = tr("Mixture for {corpus}", corpus=source.name)
            self._add(mixed := ModelEntry(name, model, entry.corpus_id))
            self.trained(mixed, source)

        self._mixing.start(work, done, msg("Mixture"))

    def open_table(self) -> None:
        if (entry := self.chosen) and self.network:
            name = tr("Vectors of {name}", name=entry.name)
            table = ModelEntry(name, embedding_table(self.network), entry.corpus_id)
            self.workspace.update(self.workspace.project.add_model(table))
            self.workspace.model_wanted.emit(table.id)

    def imported(self, entry: ModelEntry) -> None:
        if isinstance(entry.model, ContextReader):
            self._browse(True)
            self.sections.setCurrentWidget(self.word_in_context)
        else:
            super().imported(entry)

    def present(self, model: Any) -> None:
        self.network = network_in(model)
        for page in self.model_pages:
            page.present(model)
        self.inside.present(self.network)
        if self.network:
            self.weights.show_value(f"{self.network.weight_count:,}", self.network.explain_size)
        else:
            self.weights.show_value("–")
        if not self.making.busy:
            self._show_curve()

    def shows_results(self) -> bool:
        return self.model is not None or self.making.busy or self._browsing

    def notes(self) -> list[Message]:
        if self._elsewhere():
            return []
        return super().notes() + training_notes(self.chosen, self.network)

    def refresh(self) -> None:
        super().refresh()
        entry, project = self.chosen, self.workspace.project
        for widget in (self.header, self.cards):  # they speak of the model on show
            widget.setVisible(self.model is not None and not self._elsewhere())
        if self.shows_results():  # or the page in front would be passed along to the last
            for page, able in (
                *((page, self.model) for page in self.model_pages if page is not self.mixture),
                (self.mixture, self.model and not why_not_mixed(self.model, self.model)),
                (self.inside, self.network),
                (self.training, self.network or self.making.busy),
            ):
                self.sections.setTabEnabled(self.sections.indexOf(page), bool(able))
        able = entry and entry.model is self.network and self._source_of(entry)
        self.more_button.suit(entry, bool(able) and not self.making.busy)
        self.table_button.setEnabled(self.network is not None)
        self.vectors.offer(
            [(tr("Random vectors"), "")]
            + [
                (one.name, one.id)
                for one in project.models
                if registry.kind_of(one.model.record.settings).family == "embeddings"
            ]
        )

    def _race(
        self, source: CorpusEntry, settings: NeuralSettings, old: ModelEntry | None, **extras: Any
    ) -> None:
        models = [entry.model for entry in self.workspace.project.models]

        def work(progress: Progress) -> Race:
            return race(source.corpus, source.held_out, settings, models, progress, **extras)

        def done(result: Race) -> None:
            if result.rival:
                self._add_rival(result.rival, source)
            project = self.workspace.project
            if old and project.find_model(old.id):
                self.workspace.update(
                    project.replace_model(old.id, result.model, result.checkpoint)
                )
                self.choose_model(old.id)
            else:
                kind = ARCHITECTURES[settings.arch].label
                name = tr("{kind} of {corpus}", kind=kind, corpus=source.name)
                self._add(
                    ModelEntry(name, result.model, source.corpus.id, checkpoint=result.checkpoint)
                )
            assert self.chosen
            self.trained(self.chosen, source)

        self.making.start(work, done, self.kind.label, self.training.show_curve, can_stop=True)
        self.sections.setCurrentWidget(self.training)

    def _add_rival(self, model: Any, source: CorpusEntry) -> None:
        kind = registry.kind_of(model.record.settings).label
        name = tr("{kind} of {corpus}", kind=kind, corpus=source.name)
        entry, workspace = ModelEntry(name, model, source.corpus.id), self.workspace
        workspace.update(workspace.project.add_model(entry))
        self._measuring_rival.start(
            lambda progress: measure(model, source.corpus, source.held_out, progress),
            lambda measured: workspace.update(workspace.project.add_figures(entry.id, measured)),
            kind,
        )

    def _source_of(self, entry: ModelEntry) -> CorpusEntry | None:
        """The corpus that a model was made from, or else the one in use."""
        project = self.workspace.project
        return next((c for c in project.corpora if c.corpus.id == entry.corpus_id), project.entry)

    def _elsewhere(self) -> bool:
        """Whether the page in front is about something other than the model on show."""
        page = self.sections.currentWidget()
        return page in self._apart or (self.making.busy and page is self.training)

    def _browse(self, wanted: bool) -> None:
        self._browsing = wanted
        self.refresh()
        if wanted:
            self.sections.setCurrentWidget(self.pretrained)

    def _use(self, id: str) -> None:
        self.choose_model(id)
        self.sections.setCurrentWidget(self.next_words)

    def _show_curve(self) -> None:
        """That of the run in progress, which is empty at first; or else the model's."""
        shown = self.network and not self.making.busy
        self.training.present(self.network.curve if shown else Curve())

"""A page that plots each occurrence of a word by its contextual vector."""

import functools
from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget

from app.i18n import shown, tr
from app.window.jobs import Lane, Task
from app.window.widgets import dialogs
from app.window.widgets.choice import Choice
from app.window.widgets.host import request_save
from app.window.widgets.layout import row, split
from app.window.widgets.pages import Page
from app.window.widgets.placeholder import Placeholder
from app.window.widgets.scatter.dots import Dots
from app.window.widgets.scatter.widget import Scatter
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Banner, ElidedLabel, button, menu_button, query_field
from app.window.workspace import Workspace
from core import registry
from core.contextual.groups import MOST_GROUPS
from core.contextual.occurrences import excerpt
from core.contextual.senses import ContextReader, SenseMap, map_senses
from core.contextual.settings import TwoWaySettings
from core.messages import msg
from core.neural.settings import NeuralSettings
from core.progress import Progress
from core.project.project import ModelEntry
from core.text import split as parts
from core.text.variance import component_captions

_ON_HOVER = 200  # characters of the sentence


class WordInContextPage(Page[object]):
    """It has models of its own to choose from, whichever model the tab has on show."""

    title = msg("Word in context")

    def __init__(self, workspace: Workspace, settings: Callable[[], NeuralSettings]) -> None:
        """`settings` gives those for a forward network, if none has been trained."""
        super().__init__(workspace)
        self.map: SenseMap | None = None
        self._settings = settings
        self.error = Banner("error")
        self._mapping = Task(workspace.jobs, Lane.LOADING, self)
        self._training = Task(workspace.jobs, Lane.TRAINING, self)
        for task in (self._mapping, self._training):
            task.failed.connect(self.error.say)
        self._training.busy_changed.connect(self._enable)
        self.field = query_field(tr("Type a word, then Enter"))
        self.field.returnPressed.connect(self.plot_word)
        self.models = Choice(tr("The model that reads the sentences"), 14)
        self.models.activated.connect(self.plot_word)
        self.groups = Choice(tr("How many groups to colour"), 7)
        counts = ((tr("Groups: {count}", count=n), n) for n in range(1, MOST_GROUPS + 1))
        self.groups.offer([(tr("Auto groups"), None), *counts])
        self.groups.activated.connect(self._regroup)
        actions = {
            tr("Train LSTMs both ways"): self.train,
            tr("Export this model…"): self.export,
            tr("Remove this model…"): self.remove,
        }
        self.tools = row(
            *(self.field, self.models, self.groups, menu_button(tr("More"), actions)),
            stretch=self.field,
        )
        self.plot, self.table = (
            Scatter(shown(self.title)),
            DataTable(tr("Occurrences"), compact=True),
        )
        self.plot.point_clicked.connect(self.table.select)
        self.table.row_selected.connect(self._choose)
        self.hint = ElidedLabel(role="muted")
        self._build_body()
        self.build(self.tools, self.error, self.body, self.hint, stretch=self.body)
        self.setFocusProxy(self.field)
        workspace.models_changed.connect(self._list_models)
        workspace.corpus_changed.connect(self._start_afresh)
        self._list_models()

    @property
    def chosen(self) -> ModelEntry | None:
        return self.workspace.project.find_model(self.models.value or "")

    def present(self, subject: object) -> None:
        pass

    def plot_word(self) -> None:
        entry, corpus, word = self.chosen, self.workspace.corpus, self.field.text().strip()
        self._start_afresh()
        if entry and not corpus:
            self.error.say(msg("Load some text first, in the Corpus tab."))
        elif entry and corpus and word:
            work = functools.partial(
                map_senses, entry.model, corpus, word, groups=self.groups.value
            )
            self._mapping.start(work, self._show, self.title)

    def train(self) -> None:
        source, settings = self.workspace.project.entry, TwoWaySettings(self._settings())
        if self._training.busy:
            return
        if not source:
            self.error.say(msg("Load some text first, in the Corpus tab."))
            return
        models = [entry.model for entry in self.workspace.project.models]

        def work(progress: Progress) -> object:
            training, validation, _ = parts.split(
                source.corpus, source.held_out, progress.part(0, 0)
            )
            return registry.train(
                training, settings, progress, validation=validation, models=models
            )

        def done(model: object) -> None:
            name = tr("Two-way LSTM of {corpus}", corpus=source.name)
            entry = ModelEntry(name, model, source.corpus.id)
            self.workspace.update(self.workspace.project.add_model(entry))
            self._list_models(entry.id)
            self.turned_to()

        self.error.say()
        self._training.start(work, done, registry.kind_of(settings).label)

    def export(self) -> None:
        kinds = {".wbm": tr("Wordbench model")}
        if (entry := self.chosen) and (
            path := dialogs.ask_save_path(self, tr("Export model"), entry.name, kinds)
        ):
            request_save(self, path, lambda _: registry.save_model(entry.model, path))

    def remove(self) -> None:
        entry = self.chosen
        if entry and dialogs.confirm(self, tr("Delete the model “{name}”?", name=entry.name)):
            self.workspace.update(self.workspace.project.remove(entry.id))

    def _build_body(self) -> None:
        title = shown(self.title)
        about = tr(
            "A word vector is the same for every “bank”. A contextual vector is new in each "
            "sentence, so the senses of a word fall apart on a map."
        )
        needs = tr(
            "That takes a model that reads both ways. Train a backward LSTM to go with your "
            "forward one, as in ELMo; or add an encoder, such as BERT, on the page “Pretrained”."
        )
        self.train_button = button(tr("Train LSTMs both ways"), self.train, "large")
        self.no_model = Placeholder(title, f"{about}\n\n{needs}", self.train_button)
        self.ready = Placeholder(title, about)
        self.results = split((self.plot, 7), (self.table, 3), vertical=True)
        self.body = QStackedWidget()
        for page in (self.no_model, self.ready, self.results):
            self.body.addWidget(page)

    def _enable(self, busy: bool) -> None:
        self.train_button.setEnabled(not busy)

    def _list_models(self, chosen: object = ...) -> None:
        before = self.models.value
        entries = [e for e in self.workspace.project.models if isinstance(e.model, ContextReader)]
        self.models.offer(((entry.name, entry.id) for entry in reversed(entries)), chosen)
        self.tools.setVisible(bool(entries))
        if self.models.value != before or not entries:
            self.plot_word() if self.isVisible() else self._start_afresh()

    def _start_afresh(self) -> None:
        self._mapping.cancel()
        self.task.cancel()
        self.error.say()
        self.hint.clear()
        if self.map and self.isVisible():
            self.explain(None)
        self.map = None
        self.plot.show_dots(None)
        self.table.fill(0)
        self.body.setCurrentWidget(self.ready if self.chosen else self.no_model)

    def _regroup(self) -> None:
        if found := self.map:
            count = self.groups.value
            self.task.start(lambda _: found.grouped(count), self._show)

    def _show(self, found: SenseMap) -> None:
        self.map, (lines, _, total) = found, found.found
        self.body.setCurrentWidget(self.results)
        across, up = map(shown, component_captions(*found.shares))
        legend = [
            f"{number}: {', '.join(words)}".removesuffix(": ")
            for number, words in enumerate(found.names, 1)
        ]
        dots = Dots(found.points, lambda at: excerpt(lines[at], _ON_HOVER), (across, up))
        self.plot.show_dots(dots._replace(groups=found.groups, legend=legend, labelled=0))
        self.table.fill(
            len(lines),
            Column(tr("Group"), found.groups + 1, "d"),
            Column(tr("Before"), [line.left.strip() for line in lines], before=True, wide=True),
            Column(tr("Word"), [line.hit for line in lines], strong=True, words=True),
            Column(tr("After"), [line.right.strip() for line in lines], wide=True),
        )
        self.hint.setText(
            tr(
                "{count:,} of {total:,} occurrences. Point at one to read it, drag to move, "
                "scroll to zoom.",
                count=len(lines),
                total=total,
            )
        )
        if self.isVisible():
            self.explain(found.explain)

    def _choose(self, occurrence: int) -> None:
        if found := self.map:
            self.plot.mark([occurrence])
            self.explain(functools.partial(found.explain_occurrence, occurrence))

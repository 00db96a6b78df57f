"""Tabs that make something from the corpus with one main button."""

from typing import Any, Generic

from PySide6.QtWidgets import QWidget

from app.i18n import shown, tr
from app.window.jobs import Lane
from app.window.tabs.base import Placeholder, Tab
from app.window.widgets import dialogs
from app.window.widgets.form import AnySettings, SettingsForm, summary
from app.window.widgets.layout import column, row
from app.window.widgets.text import ElidedLabel, Label, button
from app.window.workspace import Workspace
from core import registry
from core.messages import Message, UserError, msg
from core.model import Model
from core.progress import Progress
from core.settings import Settings
from core.text.corpus import Corpus


class DerivedTab(Tab, Generic[AnySettings]):
    """Results say what made them. They stay, marked as such, when the corpus changes."""

    about: Message
    action: Message

    def __init__(self, workspace: Workspace, defaults: AnySettings, lane: Lane) -> None:
        super().__init__(workspace)
        self.form = SettingsForm(defaults)
        self.main_button = button(shown(self.action), self.start, "main")
        self.origin = ElidedLabel(role="muted")
        self.making = self.task(lane)
        self.making.busy_changed.connect(self.refresh)
        self.has_results = False
        self._source: tuple[str, object] | None = None
        self._notes: tuple[Message, ...] = ()
        workspace.corpus_changed.connect(self.refresh)

    def build_results(self, results: QWidget, *extras: QWidget) -> None:
        """`extras` go in the sidebar, under the main button."""
        title = shown(self.title)
        self.no_corpus = self.no_corpus_page(
            title, tr("{about}\n\nFirst, load some text.", about=self.about)
        )
        self.ready = Placeholder(
            title, shown(self.about), button(shown(self.action), self.start, "main")
        )
        self.results = column(self.origin, results, stretch=results)
        sidebar = [Label(tr("Settings"), "heading"), self.form, self.main_button, *extras]
        self.build(sidebar, self.no_corpus, self.ready, self.results)
        self.refresh()

    def make(self, corpus: Corpus, settings: AnySettings) -> None:
        """Start the job, on `self.making`."""
        raise NotImplementedError

    def start(self) -> None:
        if self.workspace.corpus:
            if any(one.hasFocus() for one in (self.main_button, *self.ready.buttons)):
                self.pages.setFocus()  # or a disabled button would pass it to the next
            self.make(self.workspace.corpus, self.form.settings())

    def set_origin(self, name: str, corpus: Corpus | None, settings: Settings) -> None:
        """Call it with new results. A model that was opened from a file has no corpus."""
        self.origin.setText(f"{name} · {summary(settings)}")
        self.has_results, self._notes = True, ()
        self._source = (name, corpus.identity) if corpus else None
        self.refresh()

    def add_notes(self, *notes: Message) -> None:
        self._notes += notes
        self.refresh()

    @property
    def stale(self) -> bool:
        corpus = self.workspace.corpus
        return bool(self._source and corpus and self._source[1] is not corpus.identity)

    def shows_results(self) -> bool:
        return self.has_results

    def refresh(self) -> None:
        corpus = self.workspace.corpus
        for widget in (self.main_button, *self.ready.buttons):
            widget.setEnabled(corpus is not None and not self.making.busy)
        waiting = self.ready if corpus else self.no_corpus
        self.pages.setCurrentWidget(self.results if self.shows_results() else waiting)
        notes = self._notes
        if self._source and self.stale:
            changed = msg(
                "The corpus has changed since these results were made from “{name}”.",
                name=self._source[0],
            )
            notes = changed, *notes
        self.notice.say(*notes)


class ModelTab(DerivedTab[AnySettings]):
    """A tab whose result is a model, which can be saved and opened."""

    def __init__(self, workspace: Workspace, defaults: AnySettings) -> None:
        super().__init__(workspace, defaults, Lane.TRAINING)
        self.model: Any = None
        self.save_button = button(tr("Save model…"), self.save_model)
        self.save_button.setEnabled(False)
        self.open_button = button(tr("Open model…"), self.open_model)
        self.file_buttons = row(self.open_button, self.save_button)
        self._kind = registry.kind_of(defaults)

    def prepare(self, model: Any) -> Any:
        """What `present` needs beside a model from a file. It runs on the worker thread."""

    def present(self, model: Any, prepared: Any) -> None:
        raise NotImplementedError

    def file_kinds(self) -> dict[str, str]:
        return {".wbm": tr("Wordbench model")}

    def adopt(self, model: Model, corpus: Corpus | None, prepared: Any) -> None:
        self.model = model
        self.save_button.setEnabled(True)
        self.set_origin(model.record.corpus, corpus, model.record.settings)
        self.present(model, prepared)
        if self.pages.hasFocus():
            self.focus_entry()

    def save_model(self) -> None:
        model = self.model
        if path := dialogs.ask_save_path(
            self, tr("Save model"), self._kind.name, self.file_kinds()
        ):
            self.save(path, lambda progress: registry.export_model(model, path, progress))

    def open_model(self) -> None:
        if not (path := dialogs.ask_open_path(self, tr("Open model"))):
            return

        def load(progress: Progress) -> tuple[Model, None, Any]:
            model = registry.load_model(path)
            if registry.kind_of(model.record.settings) is not self._kind:
                raise UserError(msg("{path} holds a model that belongs in another tab.", path=path))
            return model, None, self.prepare(model)

        self.making.start(
            load, lambda loaded: self.adopt(*loaded), msg("Opening {name}", name=path.name)
        )

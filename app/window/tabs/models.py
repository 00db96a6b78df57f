"""Tabs whose results are models: each lists the project's models of its kind, and shows one."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from app.i18n import tr
from app.window.jobs import Lane, Receiver
from app.window.tabs.derived import DerivedTab
from app.window.widgets import dialogs
from app.window.widgets.choice import Choice
from app.window.widgets.form import summary
from app.window.widgets.layout import column, row
from app.window.widgets.pages import Pages
from app.window.widgets.text import button, menu_button
from app.window.workspace import Workspace
from core import exchange, registry
from core.embeddings.files.write import files_for
from core.messages import Message, UserError, msg
from core.progress import Progress
from core.project.project import CorpusEntry, ModelEntry
from core.settings import Settings
from core.text.settings import TokenSettings


class ModelTab[AnySettings: Settings](DerivedTab[AnySettings]):
    sections: Pages
    can_stop = False
    other_families: tuple[str, ...] = ()  # of the models that it imports but does not list
    on_partial: Receiver | None = None

    def __init__(self, workspace: Workspace, defaults: AnySettings) -> None:
        super().__init__(workspace, defaults, Lane.TRAINING)
        self.kind = registry.kind_of(defaults)
        self.model: Any = None
        self.models = Choice(tr("The model on show"), 22)
        self.models.activated.connect(lambda: self._list_models(self.models.value))
        actions = {
            tr("Rename…"): self.rename,
            tr("Export…"): self.export,
            tr("Delete…"): self.delete,
        }
        self.manage = menu_button(tr("Model"), actions)
        self._importing = self.task(Lane.LOADING)
        workspace.models_changed.connect(lambda: self._list_models(self.models.value))

    @property
    def chosen(self) -> ModelEntry | None:
        return self.workspace.project.find_model(self.models.value or "")

    def build_model_results(self, results: QWidget, *extras: QWidget) -> None:
        self.header = row(self.models, self.manage, self.origin, stretch=self.origin)
        importer = button(tr("Import a model…"), self.import_model)
        self.build_results(column(self.header, results, stretch=results), *extras, importer)

    def train(self, source: CorpusEntry, settings: AnySettings, progress: Progress) -> Any:
        """It runs on the worker thread."""
        raise NotImplementedError

    def present(self, model: Any) -> None:
        """Show a model, or with None let go of the one on show."""
        raise NotImplementedError

    def trained(self, entry: ModelEntry, source: CorpusEntry) -> None:
        """What follows a training, beyond showing its model."""

    def imported(self, entry: ModelEntry) -> None:
        """What follows an import, beyond showing its model."""

    def label_for(self, settings: AnySettings) -> Message:
        """What a model with these settings is called."""
        return self.kind.label

    def file_kinds(self) -> dict[str, str]:
        return {".wbm": tr("Wordbench model")}

    def make(self, source: CorpusEntry, settings: AnySettings) -> None:
        def work(progress: Progress) -> tuple[Any, bool]:
            return self.train(source, settings, progress), progress.stopped

        def done(result: tuple[Any, bool]) -> None:
            name = tr("{kind} of {corpus}", kind=self.label_for(settings), corpus=source.name)
            name = tr("{name}, stopped early", name=name) if result[1] else name
            entry = ModelEntry(name, result[0], source.corpus.id)
            self._add(entry)
            self.trained(entry, source)

        self.making.start(work, done, self.kind.label, self.on_partial, self.can_stop)

    def make_quickly(self, source: CorpusEntry, settings: AnySettings) -> None:
        """Whatever else is chosen in the sidebar."""
        self.make(source, settings)

    def focus_entry(self) -> None:
        self.entry = self.sections.entry
        super().focus_entry()

    def shows_results(self) -> bool:
        return self.model is not None

    def provenance(self) -> list[tuple[str, str]]:
        if not self.model:
            return []
        record = self.model.record
        made = [
            (tr("Trained on"), record.corpus),
            (tr("Training text's fingerprint"), record.fingerprint),
        ]
        return [*made * bool(record.fingerprint), (tr("Settings"), self.origin.text())]

    def notes(self) -> list[Message]:
        entry, corpus = self.chosen, self.workspace.corpus
        if not entry or not corpus or entry.corpus_id in ("", corpus.id):
            return []
        name = entry.model.record.corpus
        if name == corpus.name:
            return [msg("The corpus has changed since this model was made.")]
        return [msg("This model was made from “{name}”, not from the corpus in use.", name=name)]

    def refresh(self) -> None:
        super().refresh()
        self.header.setVisible(self.model is not None)

    def choose_model(self, id: str) -> bool:
        """Show that model, if it is one of this tab's."""
        if ours := id in self.models.values:
            self._list_models(id)
        return ours

    def show_example(self, models: list[str], typed: str) -> None:
        self.choose_model(models[-1])

    def rename(self) -> None:
        if (entry := self.chosen) and (
            name := dialogs.ask_name(self, tr("Rename model"), entry.name)
        ):
            self.workspace.update(self.workspace.project.rename(entry.id, name))

    def delete(self) -> None:
        entry = self.chosen
        if entry and dialogs.confirm(self, tr("Delete the model “{name}”?", name=entry.name)):
            self.workspace.update(self.workspace.project.remove(entry.id))

    def export(self) -> None:
        model = self.model
        if path := dialogs.ask_save_path(
            self, tr("Export model"), self.kind.name, self.file_kinds()
        ):
            for other in filter(Path.exists, files_for(path)[1:]):  # the dialog knows of one file
                if not dialogs.confirm(self, tr("Replace {name} too?", name=other.name)):
                    return
            self.save(path, lambda progress: exchange.export_model(model, path, progress))

    def import_model(self) -> None:
        if not (path := dialogs.ask_open_path(self, tr("Import a model"))):
            return

        corpus = self.workspace.corpus
        tokens = corpus.token_settings if corpus else TokenSettings()

        families = self.kind.family, *self.other_families

        def load(progress: Progress) -> ModelEntry:
            model = exchange.import_model(path, progress, False, tokens, self.kind.family)
            if (kind := registry.kind_of(model.record.settings)).family not in families:
                raise UserError(
                    msg(
                        "{path} holds another kind: {kind}. Import it in that tab.",
                        path=path,
                        kind=kind.label,
                    )
                )
            return ModelEntry(path.stem, model)

        def done(entry: ModelEntry) -> None:
            self._add(entry)
            self.imported(entry)

        self._importing.start(load, done, msg("Opening {name}", name=path.name))

    def _add(self, entry: ModelEntry) -> None:
        self.workspace.update(self.workspace.project.add_model(entry))
        self._list_models(entry.id)
        if self.pages.hasFocus():
            self.focus_entry()

    def _list_models(self, chosen: str | None) -> None:
        ours = [
            e
            for e in self.workspace.project.models
            if registry.kind_of(e.model.record.settings).family == self.kind.family
        ]
        self.models.offer(((entry.name, entry.id) for entry in reversed(ours)), chosen)
        model = self.chosen.model if self.chosen else None
        if model is not self.model:
            self.model = model
            self.lesson.say()
            self.workspace.explain(self, None)
            if model:
                imported = model.record.facts.get("imported")
                made = tr("From a file") if imported else summary(model.record.settings)
                if "network" in model.record.facts:
                    made = tr("The table of a neural model")
                self.origin.setText(made)
                self.origin.setToolTip(made)
            self.present(model)
        self.refresh()

"""How the corpus is split into training, validation and test text."""

import dataclasses
import functools
from typing import Any

from PySide6.QtWidgets import QWidget

from app.i18n import tr
from app.window.tabs.corpus.loader import Loader
from app.window.tabs.corpus.page import CorpusPage, Viewed
from app.window.widgets import dialogs
from app.window.widgets.form import SettingsForm
from app.window.widgets.layout import row
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label, button
from app.window.workspace import Workspace
from core.messages import msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.load import load_corpus
from core.text.settings import SplitSettings
from core.text.split import Split, explain_share, split


class HeldOutPage(CorpusPage):
    title = msg("Held-out")

    def __init__(self, workspace: Workspace, loader: Loader) -> None:
        super().__init__(workspace, loader)
        self._sizes: list[int] = []
        self.form = SettingsForm(SplitSettings())
        self.form.changed.connect(lambda: self._change(settings=self.form.settings()))
        self.table = DataTable(tr("Parts of the corpus"))
        self.table.row_selected.connect(
            lambda row: self.explain(functools.partial(explain_share, self._sizes, row))
        )
        self.task.failed.connect(self.table.say)
        self.own = {
            part: button("", functools.partial(self.toggle_own, part))
            for part in ("validation", "test")
        }
        about = tr(
            "Language models train on the first part, tune on the second, and report their "
            "perplexity on the third. Documents and Embeddings use all of the text."
        )
        spare = QWidget()
        top = Label(about, "muted", wrap=True), row(self.form, spare, stretch=spare)
        self.build(*top, row(*self.own.values()), self.table, stretch=self.table)

    def clear(self) -> None:
        self.table.fill(0)

    def fill(self, viewed: Viewed) -> None:
        if (entry := self.workspace.project.entry) is None:
            return
        held_out = entry.held_out
        if held_out.settings != self.form.settings():
            self.form.show_settings(held_out.settings)
        for part, own, choose in (
            ("validation", held_out.validation, tr("Validate on my own files…")),
            ("test", held_out.test, tr("Test on my own files…")),
        ):
            drop = own and tr("Stop using {name}", name=own.name[:24].replace("&", "&&"))
            self.own[part].setText(drop or choose)
            self.form.fields[part].setEnabled(own is None)
        self.task.start(lambda progress: split(entry.corpus, held_out, progress), self._show)

    def toggle_own(self, part: str) -> None:
        entry = self.workspace.project.entry
        if entry and getattr(entry.held_out, part):
            self._change(entry.id, **{part: None})
        elif entry and (paths := dialogs.ask_open_paths(self, tr("Open held-out text"))):

            def load(progress: Progress) -> Corpus:
                return load_corpus(list(map(str, paths)), entry.corpus.settings, progress)

            self.loader.make(load, lambda corpus: self._change(entry.id, **{part: corpus}))

    def _change(self, entry_id: str = "", **changes: Any) -> None:
        project = self.workspace.project
        if entry := project.find_corpus(entry_id) if entry_id else project.entry:
            held_out = dataclasses.replace(entry.held_out, **changes)
            self.workspace.update(project.change(entry.id, held_out=held_out))
            self.refill()

    def _show(self, parts: Split) -> None:
        self._sizes = [part.token_count for part in parts]
        self.table.fill(
            3,
            Column(tr("Part"), [tr("Training"), tr("Validation"), tr("Test")]),
            Column(tr("Sentences"), [part.sentence_count for part in parts], ","),
            Column(tr("Tokens"), self._sizes, ","),
            Column(
                tr("Share"), [size / sum(self._sizes) for size in self._sizes], ".1%", bars=True
            ),
        )

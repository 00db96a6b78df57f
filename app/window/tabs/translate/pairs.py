"""The sentence pairs in use: opening them, and choosing their direction."""

import dataclasses
from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QWidget

from app.i18n import tr
from app.window.jobs import Task
from app.window.widgets import dialogs
from app.window.widgets.choice import Choice
from app.window.widgets.layout import row
from app.window.widgets.pages import Page
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label, button, menu_button
from app.window.workspace import Workspace
from core.messages import msg
from core.progress import Progress
from core.text.pairs import read_aligned, read_columns, sample_columns
from core.translation.pairs import Direction, Parts


class PairsPanel(QWidget):
    def __init__(self, workspace: Workspace, task: Task) -> None:
        super().__init__()
        self._workspace, self.task = workspace, task
        self.openers = {
            tr("Chinese-English sample"): self.open_sample,
            tr("Open a table…"): self.open_table,
            tr("Open two files…"): self.open_files,
        }
        self.source, self.target = Choice(tr("From"), 8), Choice(tr("Into"), 8)
        for choice in (self.source, self.target):
            choice.activated.connect(lambda: self._turn(self.source.value, self.target.value))
        self.swap = button(tr("Swap"), lambda: self._turn(self.target.value, self.source.value))
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        opener = menu_button(tr("Open pairs"), self.openers)
        self._form.addRow(row(opener, self.swap, stretch=opener))
        self._form.addRow(Label(tr("From")), self.source)
        self._form.addRow(Label(tr("Into")), self.target)
        for signal in (workspace.changed, task.failed, task.cancelled):
            signal.connect(self._show)
        self._show()

    def open_sample(self) -> None:
        self._use(lambda _: Direction.of(sample_columns()))

    def open_table(self) -> None:
        if path := dialogs.ask_open_path(self, tr("Open a table of sentence pairs")):
            self._use(lambda progress: Direction.of(read_columns(path, progress)))

    def open_files(self) -> None:
        if (first := dialogs.ask_open_path(self, tr("Open the file to translate from"))) and (
            second := dialogs.ask_open_path(self, tr("Open its translation, line by line"))
        ):
            self._use(lambda _: Direction(columns := read_aligned(first, second), *columns.cells))

    def _turn(self, source: str, target: str) -> None:
        if now := self._workspace.project.pairs:
            self._use(lambda _: now.turned(source, target))

    def _use(self, make: Callable[[Progress], Direction]) -> None:
        def work(progress: Progress) -> Direction:
            direction = make(progress)
            _ = direction.parts, direction.pairs.fingerprint  # not on the window's thread
            return direction

        def done(direction: Direction) -> None:
            if self._may_replace(direction):
                self._workspace.update(
                    dataclasses.replace(self._workspace.project, pairs=direction)
                )

        self.task.start(work, done, msg("Sentence pairs"))

    def _may_replace(self, new: Direction) -> bool:
        """The project's copy may be the only one, and its models need it to go on."""
        project = self._workspace.project
        if not (old := project.pairs) or old.columns.cells == new.columns.cells:
            return True
        used = any(entry.model.record.corpus == old.columns.name for entry in project.models)
        question = tr(
            "Replace the project's copy of “{name}”? Its models stay.", name=old.columns.name
        )
        return not used or dialogs.confirm(self, question)

    def _show(self) -> None:
        direction = self._workspace.project.pairs
        self.swap.setEnabled(direction is not None)
        for choice in (self.source, self.target):
            self._form.setRowVisible(choice, direction is not None)
        if direction:
            names = [(name, name) for name in direction.columns.cells]
            self.source.offer(names, direction.source)
            self.target.offer(names, direction.target)


class PairsPage(Page[Direction]):
    title = msg("Pairs")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table, self.caption = DataTable(tr("Sentence pairs")), Label(role="muted", wrap=True)
        self.build(self.table, self.caption, stretch=self.table)

    def clear(self) -> None:
        self.table.fill(0)
        self.caption.clear()

    def fill(self, direction: Direction) -> None:
        self.task.start(lambda _: direction.parts, lambda parts: self._show(direction, parts))

    def _show(self, direction: Direction, parts: Parts) -> None:
        pairs = direction.pairs
        self.table.fill(
            len(pairs),
            Column(direction.source, pairs.sources, wide=True),
            Column(direction.target, pairs.targets, wide=True),
        )
        text = tr(
            "{name}: {training:,} pairs for training, {validation:,} for validation and {test:,} "
            "for testing.",
            name=pairs.name,
            **{name: len(part) for name, part in parts._asdict().items()},
        )
        self.caption.setText(text)

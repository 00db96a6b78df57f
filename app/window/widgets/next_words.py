"""Type, and see what any language model expects next."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.i18n import tr
from app.window.jobs import Task
from app.window.widgets.layout import GAP
from app.window.widgets.table import Column, DataTable
from app.window.widgets.text import ElidedLabel, Label, query_field
from app.window.workspace import Workspace
from core.lm.completion import Completion, complete
from core.lm.protocol import LanguageModel

_SHOWN = 30


class NextWords(QWidget):
    def __init__(self, workspace: Workspace, task: Task) -> None:
        super().__init__()
        self._workspace, self._task = workspace, task
        self._model: LanguageModel | None = None
        self.completion: Completion | None = None
        self.heading = ElidedLabel(tr("Next words"), "heading")
        self.field = query_field(tr("Type the start of a sentence"))
        self.field.textChanged.connect(self._ask)
        self.field.returnPressed.connect(lambda: self._accept(0))
        self.table = DataTable(
            tr("Next words"), tr("Suggestions appear here once there is a model.")
        )
        self.table.row_selected.connect(self._explain)
        self.table.row_activated.connect(self._accept)
        hint = tr("Click a word to see why. Double-click it, or press Enter, to go on with it.")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(GAP)
        for widget in (self.heading, self.field, self.table, Label(hint, "muted", wrap=True)):
            column.addWidget(widget, widget is self.table)

    def set_model(self, model: LanguageModel | None) -> None:
        self._model, self.completion = model, None
        self._task.cancel()
        self.table.fill(0)
        self._ask()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.field.hasFocus():
            self.table.setFocus()
            self.table.select(0)
        else:
            super().keyPressEvent(event)

    def _ask(self) -> None:
        if model := self._model:
            text = self.field.text()
            self._task.start(lambda _: complete(model, text, _SHOWN), self._show)

    def _show(self, completion: Completion) -> None:
        self.completion, found = completion, completion.suggestions
        unfinished = tr("Words that begin with “{prefix}”", prefix=completion.prefix)
        self.heading.setText(unfinished if completion.prefix else tr("Next words"))
        self.table.fill(
            len(found),
            Column(tr("Word"), [one.word for one in found]),
            Column(tr("Probability"), [one.probability for one in found], "#.3g", bars=True),
        )
        if found:
            self._explain(0)

    def _explain(self, row: int) -> None:
        if completion := self.completion:
            self._workspace.explain(
                self, lambda: completion.explain(completion.suggestions[row].word)
            )

    def _accept(self, row: int) -> None:
        completion = self.completion
        if completion and completion.suggestions and completion.text == self.field.text():
            self.field.setText(completion.accept(completion.suggestions[row].word))
            self.field.setFocus()

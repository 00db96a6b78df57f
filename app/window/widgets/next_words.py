"""Type, and see what any language model expects next."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from app.i18n import tr
from app.window.widgets.pages import Page
from app.window.widgets.table import Column, DataTable
from app.window.widgets.text import Label, query_field
from app.window.workspace import Workspace
from core.lm.completion import Completion, complete
from core.lm.protocol import LanguageModel
from core.messages import msg

_SHOWN = 30


class NextWords(Page[LanguageModel]):
    title = msg("Next words")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.completion: Completion | None = None
        self.field = query_field(tr("Type the start of a sentence"))
        self.field.textChanged.connect(self.refill)
        self.field.returnPressed.connect(lambda: self._accept(0))
        self.table = DataTable(tr("Next words"))
        self.table.row_selected.connect(self._explain)
        self.table.row_activated.connect(self._accept)
        hint = tr("Click a word to see why. Double-click it, or press Enter, to go on with it.")
        widgets = self.field, self.table, Label(hint, "muted", wrap=True)
        self.build(*widgets, stretch=self.table)
        self.setFocusProxy(self.field)
        self.clear()

    def clear(self) -> None:
        self.completion = None
        self.table.say(msg("Suggestions appear here once there is a model."))

    def fill(self, model: LanguageModel) -> None:
        text = self.field.text()
        self.task.start(lambda _: complete(model, text, _SHOWN), self._show)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.field.hasFocus():
            self.table.setFocus()
            self.table.select(0)
        else:
            super().keyPressEvent(event)

    def _show(self, completion: Completion) -> None:
        self.completion, found = completion, completion.suggestions
        unfinished = tr("Words that begin with “{prefix}”", prefix=completion.prefix)
        heading = unfinished if completion.prefix else tr("Next words")
        measure = tr("Probability") if completion.model.normalised else tr("Score")
        self.table.empty = tr("The model has no word to offer here.")
        self.table.fill(
            len(found),
            Column(heading, [one.word for one in found], words=True),
            Column(measure, [one.probability for one in found], "#.3g", bars=True),
        )
        if found:
            self._explain(0)

    def _explain(self, row: int) -> None:
        if completion := self.completion:
            self.explain(lambda: completion.explain(completion.suggestions[row].word))

    def _accept(self, row: int) -> None:
        completion = self.completion
        if completion and completion.suggestions and completion.text == self.field.text():
            self.field.setText(completion.accept(completion.suggestions[row].word))
            self.field.setFocus()

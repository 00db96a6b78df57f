"""Type, and see what any language model expects next."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from app.i18n import tr
from app.window.widgets.pages import Page
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label, query_field
from app.window.workspace import Workspace
from core.lm.completion import Completion, complete
from core.lm.protocol import LanguageModel
from core.lm.trail import Trail
from core.messages import Message, msg

_SHOWN = 30


class Suggestions(DataTable):
    """One model's words for the text in a field. Activating one goes on with it."""

    def __init__(self, workspace: Workspace, field: QLineEdit, name: str) -> None:
        super().__init__(name)
        self.completion: Completion | None = None
        self._workspace, self._field, self._trail = workspace, field, Trail()
        self.row_selected.connect(self.explain)
        self.row_activated.connect(self.accept)

    def ask(self, model: LanguageModel, text: str) -> Completion:
        """It runs on the worker thread."""
        return complete(model, text, _SHOWN, self._trail)

    def say(self, message: Message) -> None:
        self.completion, self._trail = None, Trail()
        super().say(message)

    def show_completion(self, completion: Completion, longest: float = 0) -> None:
        self.completion, found = completion, completion.suggestions
        unfinished = tr("Words that begin with “{prefix}”", prefix=completion.prefix)
        heading = unfinished if completion.prefix else tr("Next words")
        measure = tr("Probability") if completion.model.normalised else tr("Score")
        self.empty = tr("The model has no word to offer here.")
        self.fill(
            len(found),
            Column(heading, [one.word for one in found], words=True),
            Column(measure, [one.probability for one in found], "#.3g", True, longest=longest),
        )

    def explain(self, row: int) -> None:
        if (completion := self.completion) and completion.suggestions:
            word = completion.suggestions[row].word
            self._workspace.explain(self, lambda: completion.explain(word))

    def accept(self, row: int) -> None:
        completion = self.completion
        if completion and completion.suggestions and completion.text == self._field.text():
            self._field.setText(completion.accept(completion.suggestions[row].word))
            self._field.setFocus()


class NextWords(Page[LanguageModel]):
    title = msg("Next words")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.field = query_field(tr("Type the start of a sentence"))
        self.table = Suggestions(workspace, self.field, tr("Next words"))
        self.field.textChanged.connect(self.refill)
        self.field.returnPressed.connect(lambda: self.table.accept(0))
        self.task.failed.connect(self.table.say)
        self.arrange()
        self.setFocusProxy(self.field)
        self.clear()

    def arrange(self) -> None:
        hint = tr("Click a word to see why. Double-click it, or press Enter, to go on with it.")
        self.build(self.field, self.table, Label(hint, "muted", wrap=True), stretch=self.table)

    def clear(self) -> None:
        self.table.say(msg("Suggestions appear here once there is a model."))

    def fill(self, model: LanguageModel) -> None:
        text = self.field.text()
        self.task.start(lambda _: self.table.ask(model, text), self._show)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.field.hasFocus():
            self.table.setFocus()
            self.table.select(0)
        else:
            super().keyPressEvent(event)

    def _show(self, completion: Completion) -> None:
        self.table.show_completion(completion)
        self.table.explain(0)

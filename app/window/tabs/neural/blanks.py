"""Type a sentence with blanks, and see what a masked model puts in them."""

from PySide6.QtCore import QTimer

from app.i18n import tr
from app.window.widgets.pages import Page
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import query_field
from app.window.workspace import Workspace
from core.lm.protocol import Suggestion
from core.messages import Message, msg
from core.pretrained.blanks import Blank, fill
from core.pretrained.encoder import Encoder

_SHOWN = 30  # shared among the blanks
_PAUSE = 150  # ms
_EXAMPLES = {"english": "The cat _ on the mat.", "chinese": "今天的天_很好。"}


class BlanksPage(Page[Encoder]):
    title = msg("Blanks")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._text = ""
        self._rows: list[tuple[Blank, Suggestion]] = []
        self.field = query_field(tr("Type a sentence, with _ for each blank"))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self.refill)
        self.field.textChanged.connect(self._pause.start)
        self.field.returnPressed.connect(lambda: self._accept(0))
        self.table = DataTable(tr("Words for the blanks"))
        self.table.row_selected.connect(self._explain)
        self.table.row_activated.connect(self._accept)
        self.task.failed.connect(self._say)
        self.build(self.field, self.table, stretch=self.table)
        self.setFocusProxy(self.field)

    def clear(self) -> None:
        self._say(msg("Loading the model…"))

    def fill(self, model: Encoder) -> None:
        if not self.field.isModified():
            self.field.setText(_EXAMPLES[(*model.languages, "english")[0]])
        self._pause.stop()
        text = self.field.text()
        self.task.start(
            lambda progress: fill(model, text, _SHOWN, progress), lambda b: self._show(text, b)
        )

    def _say(self, message: Message) -> None:
        self._rows = []
        self.table.say(message)

    def _show(self, text: str, blanks: list[Blank]) -> None:
        each = max(_SHOWN // len(blanks) // len(blanks), 3)
        self._text, self._rows = text, [(b, one) for b in blanks for one in b.suggestions[:each]]
        numbers = [blanks.index(blank) + 1 for blank, _ in self._rows]
        self.table.fill(
            len(self._rows),
            Column(tr("Word"), [one.word for _, one in self._rows], words=True),
            *[Column(tr("Blank"), numbers, "d")] * (len(blanks) > 1),
            Column(tr("Probability"), [one.probability for _, one in self._rows], "#.3g", True),
        )
        if self._rows:
            self._explain(0)

    def _explain(self, row: int) -> None:
        blank, suggestion = self._rows[row]
        self.explain(lambda: blank.explain(suggestion.word))

    def _accept(self, row: int) -> None:
        if self._rows and self._text == self.field.text():
            blank, suggestion = self._rows[row]
            self.field.setText(blank.filled(self._text, suggestion.word))
            self.field.setModified(True)
            self.field.setFocus()

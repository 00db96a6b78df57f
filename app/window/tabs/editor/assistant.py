"""Help while typing: the ghost of the next word, and autocorrect."""

import functools

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QTextCursor

from app.window.jobs import Lane, Task
from app.window.tabs.editor.checker import Checker
from app.window.tabs.editor.field import EditorField
from app.window.tabs.editor.marks import Checked, Marked
from app.window.workspace import Workspace
from core.spelling.explain import explain
from core.spelling.findings import Finding
from core.spelling.prediction import Prediction, autocorrection, predict
from core.spelling.settings import CheckerSettings

_PAUSE = 3  # ms; after the key has been painted, and well before the next


class Assistant(QObject):
    def __init__(self, workspace: Workspace, field: EditorField, checker: Checker) -> None:
        super().__init__(field)
        self.settings = CheckerSettings()
        self._workspace, self._field, self._checker = workspace, field, checker
        self._prediction: Prediction | None = None
        self._predicting, self._correcting = (
            Task(workspace.jobs, Lane.QUERY, self) for _ in range(2)
        )
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._predict)
        field.textChanged.connect(self._pause.start)
        field.word_finished.connect(self._autocorrect)
        field.ghost_taken.connect(self._explain_ghost)

    def _at_the_end(self) -> bool:
        field = self._field
        return field.typing and field.textCursor().atBlockEnd() and not field.composing

    def _predict(self) -> None:
        def show(prediction: Prediction | None) -> None:
            if prediction and self._at_the_end() and self._field.line_to_caret() == line:
                self._prediction = prediction
                self._field.show_ghost(prediction.rest)

        if (speller := self._checker.speller) and self.settings.predicts and self._at_the_end():
            line = self._field.line_to_caret()
            self._predicting.start(lambda _: predict(speller, line.text), show)

    def _explain_ghost(self) -> None:
        if self._prediction:
            self._workspace.explain(self._field, self._prediction.explain)

    def _autocorrect(self) -> None:
        field, speller = self._field, self._checker.speller
        if not (self.settings.autocorrects and speller):
            return
        cursor = field.textCursor()
        caret = cursor.position()
        cursor.movePosition(QTextCursor.MoveOperation.PreviousCharacter)
        cursor.movePosition(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        text, suffix = cursor.selectedText().replace("\u2029", "\n"), self._checker.suffix

        def done(finding: Finding | None) -> None:
            if (
                finding
                and finding.key not in self._checker.ignored
                and field.text().startswith(text)
            ):
                untouched = field.textCursor().position() == caret
                self._correct(Checked(text).marked(finding, field.document()), untouched)
                why = functools.partial(explain, speller, finding, finding.suggestions[0])
                self._workspace.explain(field, why)

        self._correcting.start(
            lambda progress: autocorrection(speller, text, suffix, progress), done
        )

    def _correct(self, mark: Marked, can_take_back: bool) -> None:
        field, start, typing = self._field, mark.cursor.selectionStart(), self._field.typing
        field.replace([(mark.cursor, mark.finding.fix)])
        mark.cursor.setPosition(start, QTextCursor.MoveMode.KeepAnchor)
        field.typed_at = field.textCursor().position() if typing else -1

        def take_back() -> None:
            field.replace([(mark.cursor, mark.finding.word)])
            self._checker.ignore(mark.finding)

        field.take_back = take_back if can_take_back else None

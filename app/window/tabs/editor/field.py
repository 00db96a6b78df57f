"""The text field: it underlines findings, shows a ghost of the next word, and zooms."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QTextCharFormat,
    QTextCursor,
    QWheelEvent,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from app.i18n import tr
from app.window.tabs.editor.marks import Checked, Marked
from app.window.theme import colours, scale_font, tint
from app.window.widgets.host import word_actions
from app.window.widgets.text import Label
from core.spelling.findings import Kind

_SMALLEST, _USUAL, _LARGEST = 0.7, 1.25, 6.0  # times the window's size of text
_MOST_MARKS = 400  # in view


class EditorField(QPlainTextEdit):
    mark_clicked = Signal(object)
    word_finished = Signal()  # a space or a line's end was typed
    ghost_taken = Signal()
    composed = Signal()
    stepped = Signal(int)  # F7 has come through an open menu

    def __init__(self) -> None:
        super().__init__()
        self.checked = Checked()
        self.marks: list[Marked] = []
        self.composing = False
        self.typed_at = -1  # where the caret stood after the last key that was typed
        self.take_back: Callable[[], None] | None = None  # what a Backspace does, if it comes next
        self.setAccessibleName(tr("Editor"))
        self.setPlaceholderText(tr("Type or paste English or Chinese. Mistakes are underlined."))
        self.document().setDocumentMargin(16)
        self.document().clearUndoRedoStacks()  # the margin counts as an edit
        scale_font(self, _USUAL)
        # A timer serves as a flag that Qt sets by itself, so that no key waits for Python.
        self._text, self._edited = "", QTimer(self, interval=2**31 - 1)
        self.textChanged.connect(self._edited.start)
        self.ghost = Label(role="muted")
        self.ghost.setParent(self.viewport())
        self.ghost.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.ghost.hide()
        for signal in (
            self.cursorPositionChanged,
            self.textChanged,
            self.verticalScrollBar().valueChanged,
        ):
            signal.connect(self.ghost.hide)

    def text(self) -> str:
        """As typed: `toPlainText` would rewrite no-break spaces."""
        if self._edited.isActive():
            self._edited.stop()
            self._text = self.document().toRawText().replace("\u2029", "\n")
        return self._text

    @property
    def typing(self) -> bool:
        cursor = self.textCursor()
        return cursor.position() == self.typed_at and not cursor.hasSelection()

    def line_to_caret(self) -> Checked:
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return Checked(cursor.selectedText(), (), cursor.position())

    def in_view(self) -> tuple[int, int]:
        corners = QPoint(0, 0), self.viewport().rect().bottomRight()
        first, last = (self.cursorForPosition(corner).position() for corner in corners)
        return first, last

    def show_findings(self, checked: Checked) -> None:
        self.checked = checked
        self.underline()

    def underline(self) -> None:
        """Mark the findings in view. If they are of an older text, the old marks stay."""
        checked = self.checked
        if not self._edited.isActive() and checked.text == self._text:
            first, last = map(checked.index, self.in_view())
            in_view = checked.findings[first : min(last + 1, first + _MOST_MARKS)]
            self.marks = [checked.marked(one, self.document()) for one in in_view]
        self.marks = [mark for mark in self.marks if mark.intact and not self._is_too_soon(mark)]
        selections = [QTextEdit.ExtraSelection() for _ in self.marks]
        for selection, mark in zip(selections, self.marks, strict=True):
            colour = colours().error if mark.finding.kind is Kind.NON_WORD else colours().accent
            style = QTextCharFormat()
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(QColor(colour))
            style.setBackground(tint(colour, 0.12))
            selection.cursor, selection.format = mark.cursor, style
        if selections or self.extraSelections():
            self.setExtraSelections(selections)

    def neighbouring_mark(self, step: int) -> Marked | None:
        """The next one, or with -1 the one before, going round at the ends of the text."""
        checked, cursor = self.checked, self.textCursor()
        if not checked.findings or checked.text != self.text():
            return None
        at = checked.index(cursor.selectionEnd() + cursor.hasSelection())
        at = at if step > 0 else checked.index(cursor.selectionStart() + 1) - 1
        return checked.marked(checked.findings[at % len(checked.findings)], self.document())

    def replace(self, changes: Iterable[tuple[QTextCursor, str]]) -> None:
        """As one step that can be undone."""
        whole = QTextCursor(self.document())
        whole.beginEditBlock()
        for cursor, text in changes:
            cursor.insertText(text)
        whole.endEditBlock()

    def show_ghost(self, text: str) -> None:
        self.ghost.setFont(self.font())
        self.ghost.setText(text)
        caret = self.cursorRect()
        self.ghost.setGeometry(
            caret.right() + 1, caret.top(), self.ghost.sizeHint().width(), caret.height()
        )
        self.ghost.setVisible(self.ghost.geometry().right() < self.viewport().width())

    def zoom(self, steps: int) -> None:
        factor = self.property("font scale") * 1.1**steps
        self.ghost.hide()
        scale_font(self, min(max(factor, _SMALLEST), _LARGEST))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text = event.key(), event.text()
        take_back, self.take_back = self.take_back, None
        if key == Qt.Key.Key_Backspace and take_back and self.typing:
            take_back()
        elif key == Qt.Key.Key_Tab and self.ghost.isVisible():
            self.insertPlainText(self.ghost.text())
            self.ghost_taken.emit()
        elif key == Qt.Key.Key_Escape and self.ghost.isVisible():
            self.ghost.hide()
            return
        elif key == Qt.Key.Key_F7:
            self.stepped.emit(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif key == Qt.Key.Key_Backtab:  # Tab belongs to the text
            QWidget.focusNextPrevChild(self, False)
        elif event.matches(QKeySequence.StandardKey.InsertLineSeparator):
            self.insertPlainText("\n")  # Qt would put in U+2028, where other programs do not break
        else:
            super().keyPressEvent(event)
        if text and (text.isprintable() or text in "\b\t\r"):
            self.typed_at = self.textCursor().position()
            if text in " \r":
                self.word_finished.emit()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.composing = bool(event.preeditString())
        self.ghost.hide()
        super().inputMethodEvent(event)
        if event.commitString():
            self.typed_at = self.textCursor().position()
        self.composed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier and event.angleDelta().y():
            self.zoom(1 if event.angleDelta().y() > 0 else -1)
        else:
            super().wheelEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self._click(event.position().toPoint())

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """Dropped files are the window's to load."""
        files = any(url.isLocalFile() for url in source.urls())
        return not files and super().canInsertFromMimeData(source)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self._click(event.pos()):
            word, menu = self.cursorForPosition(event.pos()), self.createStandardContextMenu()
            word.select(QTextCursor.SelectionType.WordUnderCursor)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addSeparator()
            menu.addActions(word_actions(menu, word.selectedText) if word.hasSelection() else [])
            menu.popup(event.globalPos())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.marks:
            self.underline()

    def _click(self, point: QPoint) -> bool:
        cursor = self.cursorForPosition(point)
        place = self.cursorRect(cursor)
        if not place.adjusted(-place.height(), 0, place.height(), 0).contains(point):
            return False  # in the blank beyond the end of a line
        for mark in self.marks:
            if mark.cursor.selectionStart() <= cursor.position() <= mark.cursor.selectionEnd():
                self.mark_clicked.emit(mark)
                return True
        return False

    def _is_too_soon(self, mark: Marked) -> bool:
        """The word still being typed is left alone, and so is one that it will be context for."""
        end = mark.cursor.selectionEnd()
        if not (0 <= self.typed_at - end <= 20 and self.typing):
            return False
        since = "".join(map(self.document().characterAt, range(end, self.typed_at)))
        if mark.finding.kind is Kind.NON_WORD:
            return not since
        return (
            len(since) < 2
            if mark.finding.kind is Kind.CHARACTER
            else since[1:].isalpha() or not since
        )

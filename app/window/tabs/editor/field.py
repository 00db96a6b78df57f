"""The text field: it underlines what the checker finds, and says when a mark is clicked."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from app.i18n import tr
from app.window.theme import colours, tint
from app.window.widgets.text import scale_font
from core.spelling.correction import Finding
from core.spelling.lines import Findings, word_key

_PARAGRAPH = "\u2029"


class Marked(NamedTuple):
    finding: Finding
    cursor: QTextCursor  # selects the word, and follows it through edits

    @property
    def intact(self) -> bool:
        return self.cursor.selectedText() == self.finding.word


class EditorField(QPlainTextEdit):
    mark_clicked = Signal(object)
    view_changed = Signal()  # the text, or the part of it in view

    def __init__(self) -> None:
        super().__init__()
        self.findings: Findings = {}
        self.ignored: set[str] = set()
        self.marks: list[Marked] = []
        self.composing = False
        self._typed_at = -1  # where the word still being typed ends
        self.setAccessibleName(tr("Editor"))
        self.setPlaceholderText(tr("Type or paste some text. Misspelt words are underlined."))
        self.document().setDocumentMargin(16)
        self.setTabChangesFocus(True)
        scale_font(self, 1.25)
        self.textChanged.connect(self.view_changed)
        self.verticalScrollBar().valueChanged.connect(self.view_changed)
        self.verticalScrollBar().rangeChanged.connect(self.view_changed)
        self.cursorPositionChanged.connect(self._leave_word)

    def lines(self) -> list[str]:
        """As typed: `toPlainText` would rewrite no-break spaces."""
        return self.document().toRawText().split(_PARAGRAPH)

    def visible_lines(self) -> range:
        last = self.cursorForPosition(QPoint(0, self.viewport().height())).blockNumber()
        return range(self.firstVisibleBlock().blockNumber(), last + 1)

    def underline(self) -> None:
        """Mark the findings of the lines in view."""
        blocks = map(self.document().findBlockByNumber, self.visible_lines())
        self.marks = [
            mark
            for block in blocks
            for mark in self._marks_in(block)
            if mark.cursor.selectionEnd() != self._typed_at
        ]
        style = QTextCharFormat()
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setUnderlineColor(QColor(colours().error))
        style.setBackground(tint(colours().error, 0.1))
        selections = [QTextEdit.ExtraSelection() for _ in self.marks]
        for selection, mark in zip(selections, self.marks, strict=True):
            selection.cursor, selection.format = mark.cursor, style
        self.setExtraSelections(selections)

    def next_mark(self) -> Marked | None:
        """The first that ends at or after the caret, going round at the end of the text."""
        cursor = self.textCursor()
        after = cursor.selectionEnd() + cursor.hasSelection()
        block = cursor.block()
        for _ in range(self.blockCount() + 1):
            for mark in self._marks_in(block):
                if mark.cursor.selectionEnd() >= after:
                    return mark
            block = block.next()
            if not block.isValid():
                block, after = self.document().firstBlock(), 0
        return None

    def replace_all(self, text: str) -> None:
        """As one step that can be undone."""
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.InsertLineSeparator):
            self.insertPlainText(
                "\n"
            )  # Qt would put in U+2028, which other programs do not break at
        else:
            super().keyPressEvent(event)
        if event.text().isalpha() or event.text() == "'" or event.key() == Qt.Key.Key_Backspace:
            self._typed_at = self.textCursor().position()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.composing = bool(event.preeditString())
        super().inputMethodEvent(event)
        self.view_changed.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self._click(event.position().toPoint())

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """Dropped files are the window's to load."""
        return not any(
            url.isLocalFile() for url in source.urls()
        ) and super().canInsertFromMimeData(source)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self._click(event.pos()):
            super().contextMenuEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.view_changed.emit()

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

    def _leave_word(self) -> None:
        if self._typed_at >= 0:
            self._typed_at = -1
            self.view_changed.emit()

    def _marks_in(self, block: QTextBlock) -> Iterator[Marked]:
        text = block.text()
        if findings := self.findings.get(text):
            # Findings count code points, and Qt counts UTF-16 units.
            units = list(accumulate((1 + (c > "\uffff") for c in text), initial=block.position()))
            for finding in findings:
                if word_key(finding.word) not in self.ignored:
                    cursor = QTextCursor(block)
                    cursor.setPosition(units[finding.start])
                    cursor.setPosition(units[finding.end], QTextCursor.MoveMode.KeepAnchor)
                    yield Marked(finding, cursor)

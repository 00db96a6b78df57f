"""A document's original text, a page at a time, with its marks shaded."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QToolButton, QVBoxLayout, QWidget

from app.i18n import tr
from app.window.theme import colours, tint
from app.window.widgets.layout import GAP, row
from app.window.widgets.text import ElidedLabel, Label
from core.text.pages import Page

_KEY = QTextCharFormat.Property.UserProperty


class _Text(QPlainTextEdit):
    key_clicked = Signal(int)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        cursor = self.textCursor()
        if event.button() == Qt.MouseButton.LeftButton and not cursor.hasSelection():
            if event.position().x() >= self.cursorRect().x():  # the format is that to the left
                cursor.movePosition(QTextCursor.MoveOperation.NextCharacter)
            if cursor.charFormat().hasProperty(_KEY):
                self.key_clicked.emit(cursor.charFormat().intProperty(_KEY))


class DocumentViewer(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = _Text(readOnly=True, undoRedoEnabled=False)
        self.text.setAccessibleName(tr("Document text"))
        self.text.document().setDocumentMargin(10)
        self.title, self.place = ElidedLabel(role="heading"), Label(role="muted")
        self.back = self._arrow(Qt.ArrowType.LeftArrow, tr("Previous page"), -1)
        self.forward = self._arrow(Qt.ArrowType.RightArrow, tr("Next page"), 1)
        self._page: Page | None = None
        self._pages: Callable[[int], Page] | None = None
        self._chosen: Collection[int] = ()
        self._colours = colours()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(GAP // 2)
        column.addWidget(row(self.title, self.back, self.place, self.forward, stretch=self.title))
        column.addWidget(self.text, 1)
        self.clear()

    def open(
        self,
        title: str,
        pages: Callable[[int], Page],
        number: int = 0,
        chosen: Collection[int] = (),
    ) -> None:
        """Show a page, at the first mark with a chosen key. Those marks stand out."""
        self.title.setText(title)
        self._pages, self._chosen = pages, chosen
        self._show(pages(number))

    def clear(self) -> None:
        self.title.clear()
        self._pages = None
        self._show(None)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._colours is not colours():
            self._show(self._page)

    def choose(self, keys: Collection[int]) -> None:
        """Let other marks stand out, without moving the page."""
        position = self.text.verticalScrollBar().value()
        self._chosen = keys
        self._show(self._page)
        self.text.verticalScrollBar().setValue(position)

    def _arrow(self, arrow: Qt.ArrowType, name: str, step: int) -> QToolButton:
        def turn() -> None:
            if self._page and self._pages:
                self._show(self._pages(self._page.number + step))

        widget = QToolButton(arrowType=arrow, autoRaise=True)
        widget.setToolTip(name)
        widget.setAccessibleName(name)
        widget.clicked.connect(turn)
        return widget

    def _show(self, page: Page | None) -> None:
        self._page, self._colours = page, colours()
        number, pages = (page.number + 1, page.pages) if page else (1, 1)
        self.place.setText(tr("{page} of {pages}", page=number, pages=pages) if page else "")
        self.back.setEnabled(number > 1)
        self.forward.setEnabled(number < pages)
        self.text.clear()
        if page:
            self._write(page)

    def _write(self, page: Page) -> None:
        cursor, plain = QTextCursor(self.text.document()), QTextCharFormat()
        formats: dict[int, QTextCharFormat] = {}
        at, first_chosen = 0, None
        cursor.beginEditBlock()
        for start, end, key, strength in page.marks:
            if key not in formats:
                formats[key] = self._format(key, strength)
            cursor.insertText(page.text[at:start], plain)
            if first_chosen is None and key in self._chosen:
                first_chosen = cursor.position()
            cursor.insertText(page.text[start:end], formats[key])
            at = end
        cursor.insertText(page.text[at:], plain)
        cursor.endEditBlock()
        cursor.setPosition(first_chosen or 0)
        self.text.setTextCursor(cursor)
        self.text.centerCursor()

    def _format(self, key: int, strength: float) -> QTextCharFormat:
        result = QTextCharFormat()
        result.setProperty(_KEY, key)
        if key in self._chosen:
            result.setBackground(tint(self._colours.second, 0.5))
        else:
            result.setBackground(tint(self._colours.accent, 0.36 * strength))
        return result

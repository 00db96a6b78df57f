"""A document's original text, a page at a time, with its marks shaded."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QToolButton, QVBoxLayout, QWidget

from app.i18n import tr
from app.window.theme import colours, tint
from app.window.widgets.layout import GAP, row
from app.window.widgets.text import ElidedLabel, Label
from core.text.pages import Mark, Page

_KEY = QTextCharFormat.Property.UserProperty


def _is_chosen(mark: Mark, chosen: Collection[int]) -> bool:
    return any(key in chosen for key in (mark.key, *mark.keys))


def shade(mark: Mark, chosen: Collection[int]) -> QColor:
    """Orange if it is chosen; otherwise blue by its strength, or grey if that is negative."""
    c = colours()
    if _is_chosen(mark, chosen):
        return tint(c.second, 0.45)
    return tint(c.accent if mark.strength > 0 else c.muted, 0.42 * abs(mark.strength))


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
        token: int = 0,
    ) -> None:
        """Show a page, at the first mark from `token` on with a chosen key. Those stand out."""
        self.title.setText(title)
        self._pages, self._chosen = pages, chosen
        page = pages(number)
        places = self._show(page)
        if places and (skipped := token - page.span.start) > 0:
            start = page.tokens[skipped].start
            passed = sum(mark.start < start and _is_chosen(mark, chosen) for mark in page.marks)
            self._centre(places[min(passed, len(places) - 1)])

    def clear(self) -> None:
        self.title.clear()
        self._pages = None
        self._show(None)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._colours is not colours():
            self._show(self._page)

    def choose(self, keys: Collection[int]) -> bool:
        """Let other marks stand out, and bring one into view. Says whether this page has any."""
        bar = self.text.verticalScrollBar()
        position, self._chosen = bar.value(), keys
        places = self._show(self._page)
        centred = bar.value()
        bar.setValue(position)
        top, bottom = (self.text.cursorForPosition(corner).position() for corner in self._corners())
        if places and not any(top <= place <= bottom for place in places):
            bar.setValue(centred)
        return bool(places)

    def turn_to(self, number: int) -> None:
        if self._pages:
            self._show(self._pages(number))

    def _corners(self) -> tuple[QPoint, QPoint]:
        area = self.text.viewport().rect()
        return area.topLeft(), area.bottomRight()

    def _arrow(self, arrow: Qt.ArrowType, name: str, step: int) -> QToolButton:
        def turn() -> None:
            if self._page:
                self.turn_to(self._page.number + step)

        widget = QToolButton(arrowType=arrow, autoRaise=True)
        widget.setToolTip(name)
        widget.setAccessibleName(name)
        widget.clicked.connect(turn)
        return widget

    def _show(self, page: Page | None) -> list[int]:
        """Returns the places of the chosen marks."""
        self._page, self._colours = page, colours()
        number, pages = (page.number + 1, page.pages) if page else (1, 1)
        self.place.setText(tr("{page} of {pages}", page=number, pages=pages) if page else "")
        self.back.setEnabled(number > 1)
        self.forward.setEnabled(number < pages)
        self.text.clear()
        return self._write(page) if page else []

    def _write(self, page: Page) -> list[int]:
        cursor, plain = QTextCursor(self.text.document()), QTextCharFormat()
        formats: dict[tuple, QTextCharFormat] = {}
        at, places = 0, []
        cursor.beginEditBlock()
        for mark in page.marks:
            start, end, key = mark.start, mark.end, mark[2:]
            if key not in formats:
                formats[key] = self._format(mark)
            cursor.insertText(page.text[at:start], plain)
            if _is_chosen(mark, self._chosen):
                places.append(cursor.position())
            cursor.insertText(page.text[start:end], formats[key])
            at = end
        cursor.insertText(page.text[at:], plain)
        cursor.endEditBlock()
        self._centre(places[0] if places else 0)
        return places

    def _centre(self, place: int) -> None:
        cursor = self.text.textCursor()
        cursor.setPosition(place)
        self.text.setTextCursor(cursor)
        self.text.centerCursor()

    def _format(self, mark: Mark) -> QTextCharFormat:
        result = QTextCharFormat()
        result.setProperty(_KEY, mark.key)
        result.setBackground(shade(mark, self._chosen))
        return result

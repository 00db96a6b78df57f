"""Find and replace."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QHBoxLayout, QWidget

from app.i18n import tr
from app.window.tabs.editor.field import EditorField
from app.window.tabs.editor.marks import Checked
from app.window.widgets.layout import GAP
from app.window.widgets.text import Label, button, query_field


class FindBar(QWidget):
    """Case counts only if the query has a capital."""

    def __init__(self, field: EditorField) -> None:
        super().__init__()
        self._field = field
        self.query, self.replacement = query_field(tr("Find")), query_field(tr("Replace with"))
        self.query.textEdited.connect(lambda: self.go(0))
        self.query.returnPressed.connect(lambda: self.go(1))
        self.replacement.returnPressed.connect(self.replace)
        self.outcome = Label(role="muted")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP // 2)
        for widget in (
            self.query,
            button("↓", lambda: self.go(1), "small", tr("Next (F3)")),
            button("↑", lambda: self.go(-1), "small", tr("Previous (Shift+F3)")),
            self.outcome,
            self.replacement,
            button(tr("Replace"), self.replace, "small"),
            button(tr("All"), self.replace_all, "small", tr("Replace all")),
            button("×", self.leave, "small", tr("Close (Esc)")),
        ):
            layout.addWidget(widget)
        self.hide()

    def enter(self) -> None:
        if (selected := self._field.textCursor().selectedText()).isprintable() and selected:
            self.query.setText(selected)
        self.show()
        self.query.setFocus()
        self.query.selectAll()

    def leave(self) -> None:
        self.hide()
        self._field.setFocus()

    def go(self, direction: int) -> None:
        """With 0, the match under the caret may stay. It goes round at the ends."""
        cursor, end = self._field.textCursor(), self._field.document().characterCount() - 1
        place = cursor.selectionEnd() if direction > 0 else cursor.selectionStart()
        for start in (place, end if direction < 0 else 0):
            if found := self._match(start, direction < 0):
                self._field.setTextCursor(found)
                break
        self.outcome.setText(tr("Not found") if self.query.text() and not found else "")

    def replace(self) -> None:
        cursor = self._field.textCursor()
        found = self._match(cursor.selectionStart())
        if found and cursor.hasSelection() and found.selectionEnd() == cursor.selectionEnd():
            self._field.replace([(found, self.replacement.text())])
        self.go(1)

    def replace_all(self) -> None:
        query, checked = self.query.text(), Checked(self._field.text())
        flags = re.IGNORECASE if query == query.lower() else 0
        found = list(re.finditer(re.escape(query), checked.text, flags)) if query else []
        document, new = self._field.document(), self.replacement.text()
        self._field.replace((checked.cursor(*one.span(), document), new) for one in reversed(found))
        self.outcome.setText(tr("Replaced: {count:,}", count=len(found)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.leave()
        else:
            super().keyPressEvent(event)

    def _match(self, place: int, backwards: bool = False) -> QTextCursor | None:
        text, flags = self.query.text(), QTextDocument.FindFlag(0)
        if text != text.lower():
            flags |= QTextDocument.FindFlag.FindCaseSensitively
        if backwards:
            flags |= QTextDocument.FindFlag.FindBackward
        found = self._field.document().find(text, place, flags)
        return None if found.isNull() else found

"""Where the user types a few documents and a dictionary."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QGridLayout, QPlainTextEdit, QSizePolicy, QWidget

from app.i18n import tr
from app.window.widgets.layout import GAP
from app.window.widgets.text import Label

_EXAMPLE = "owls hunt mice\nowls hunt voles\ncats chase mice"
_LINES = 4


class TypedDocuments(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.documents, self.dictionary = QPlainTextEdit(_EXAMPLE), QPlainTextEdit()
        self.dictionary.setPlaceholderText(tr("The terms, in your order. Empty: every word."))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(GAP + 2)
        grid.setVerticalSpacing(GAP // 2)
        fields = {
            tr("Documents, one on each line"): self.documents,
            tr("Dictionary"): self.dictionary,
        }
        for place, (name, field) in enumerate(fields.items()):
            field.setAccessibleName(name)
            field.setTabChangesFocus(True)
            field.textChanged.connect(self.changed)
            grid.addWidget(Label(name, "heading"), 0, place)
            grid.addWidget(field, 1, place)
            grid.setColumnStretch(place, 3 - place)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, (_LINES + 1) * self.fontMetrics().height() + 18 + GAP // 2)

"""What an empty tab or page shows."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from app.window.theme import scale_font
from app.window.widgets.layout import row
from app.window.widgets.text import Label


class Placeholder(QWidget):
    """Says what to do next, and has the buttons for it."""

    def __init__(self, title: str, text: str, *buttons: QPushButton) -> None:
        super().__init__()
        self.buttons = buttons
        heading, body = self._labels = Label(title, wrap=True), Label(text, "muted", wrap=True)
        scale_font(heading, 1.6, bold=True)
        layout = QVBoxLayout(self)
        layout.setSpacing(14)
        layout.addStretch(2)
        for label in (heading, body):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            centred = QHBoxLayout()
            centred.addStretch()
            centred.addWidget(label, 100)
            centred.addStretch()
            layout.addLayout(centred)
        layout.addWidget(row(*buttons), 0, Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch(3)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def _fit(self) -> None:
        for label in self._labels:
            label.setMaximumWidth(self.fontMetrics().averageCharWidth() * 70)

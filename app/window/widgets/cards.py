"""A headline number, which explains itself when clicked."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QVBoxLayout

from app.i18n import tr
from app.window.theme import scale_font
from app.window.widgets.text import ElidedLabel
from app.window.workspace import Workspace
from core.explanation import Explanation


class Card(QPushButton):
    def __init__(self, workspace: Workspace, caption: str) -> None:
        super().__init__()
        self.value, self.caption = ElidedLabel(), ElidedLabel(caption, "muted")
        self.value.least, self.caption.least = 0.5, 0.8
        scale_font(self.value, 1.55, bold=True)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(12, 7, 8, 8)
        self._column.setSpacing(0)
        self._column.addWidget(self.value)
        self._column.addWidget(self.caption)
        self.setProperty("role", "card")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tr("Click to see how this number comes about."))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: workspace.explain(self, self._explain))
        self.show_value("–")

    def show_value(self, text: str, explain: Callable[[], Explanation] | None = None) -> None:
        self.value.setText(text)
        self.setAccessibleName(tr("{name}: {value}", name=self.caption.text(), value=text))
        self._explain = explain

    def sizeHint(self) -> QSize:
        return self._column.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._column.minimumSize()

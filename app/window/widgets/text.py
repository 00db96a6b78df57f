"""Labels, buttons and one-line fields. None of them reads the user's text as markup."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
)

from app.i18n import shown, tr
from core.messages import Message


class Label(QLabel):
    def __init__(self, text: str = "", role: str = "", wrap: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.setProperty("role", role)
        self.setText(text)
        if wrap:  # a long path must not widen the window
            self.setMinimumWidth(1)


class ElidedLabel(Label):
    """One line, which ends in … where it does not fit."""

    least = 1.0  # the share of its size that the text may shrink to first

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def fitted(self) -> tuple[QFont, str]:
        font, room = self.font(), self.contentsRect().width()
        if (wanted := self.fontMetrics().horizontalAdvance(self.text())) > room:
            font.setPointSizeF(font.pointSizeF() * max(0.94 * room / wanted, self.least))
        return font, QFontMetrics(font).elidedText(self.text(), Qt.TextElideMode.ElideRight, room)

    def paintEvent(self, event: QPaintEvent) -> None:
        font, text = self.fitted()
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.drawText(self.contentsRect(), int(self.alignment()), text)


class Banner(Label):
    """An error or a notice, in place. It takes no room while it has nothing to say."""

    def __init__(self, role: str) -> None:
        super().__init__(role=role, wrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def say(self, *messages: Message) -> None:
        self.setText("\n".join(map(shown, messages)))
        self.setVisible(bool(messages))


class Remark(QFrame):
    """The point of a lesson, until the user closes it."""

    def __init__(self) -> None:
        super().__init__()
        self.label = Label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setProperty("role", "remark")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 7, 7, 7)
        layout.addWidget(self.label, 1)
        layout.addWidget(button("×", self.say, "small", tr("Close")), 0, Qt.AlignmentFlag.AlignTop)
        self.hide()

    def say(self, message: Message | str = "") -> None:
        self.label.setText(shown(message))
        self.setVisible(bool(message))


def button(text: str, on_click: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setProperty("role", role)
    widget.setToolTip(tip)
    widget.setAccessibleName(tip if len(text) < 2 else text)
    widget.setAutoDefault(True)  # Enter presses it, as Space does
    widget.clicked.connect(lambda: on_click())
    return widget


def menu_button(text: str, actions: Mapping[str, Callable[[], object]]) -> QPushButton:
    widget = QPushButton(text)
    widget.setProperty("role", "menu")
    menu = QMenu(widget)
    for label, call in actions.items():
        menu.addAction(label).triggered.connect(lambda _=False, call=call: call())
    widget.setMenu(menu)
    return widget


def query_field(hint: str) -> QLineEdit:
    field = QLineEdit(placeholderText=hint, clearButtonEnabled=True)
    field.setAccessibleName(hint)
    field.setProperty("role", "query")
    return field

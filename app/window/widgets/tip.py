"""A label that follows the pointer."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtWidgets import QWidget

from app.window.widgets.text import Label


class Tip(Label):
    def __init__(self, over: QWidget) -> None:
        super().__init__(role="tip")
        self.setParent(over)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        over.installEventFilter(self)

    def show_at(self, place: QPoint, text: str) -> None:
        over = self.parentWidget()
        assert over
        self.setText(text)
        self.setWordWrap(False)
        self.adjustSize()
        if self.width() > over.width():
            self.setWordWrap(True)
            self.resize(over.width(), self.heightForWidth(over.width()))
        x = max(min(place.x() + 10, over.width() - self.width()), 0)
        self.move(x, max(place.y() - self.height() - 6, 0))
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.hide()
        return False

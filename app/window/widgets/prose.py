"""A pane of formatted text, which follows the window's colours."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QTextBrowser

from app.window.theme import Colours, colours


class Prose(QTextBrowser):
    _colours: Colours | None = None

    def __init__(self, name: str, margin: int = 14) -> None:
        super().__init__(openLinks=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(name)
        self.setMinimumWidth(250)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(margin)
        self.rewrite()

    def markup(self) -> str:
        """Its contents as HTML, with users' text escaped."""
        raise NotImplementedError

    def rewrite(self) -> None:
        self._colours = colours()
        self.setHtml(self.markup())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._colours is not colours():
            self.rewrite()

"""The corrections that a click on a misspelt word offers."""

from PySide6.QtCore import QCoreApplication, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from app.i18n import tr
from core.spelling.correction import Correction


class CorrectionMenu(QMenu):
    chosen = Signal(object)  # a Candidate
    pointed_at = Signal(object)
    ignored = Signal()
    added = Signal()

    def __init__(self, correction: Correction, field: QWidget) -> None:
        super().__init__(field)
        self._field = field
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for candidate in correction.suggestions:
            share = f"{candidate.posterior:.0%}" if candidate.posterior >= 0.01 else "<1%"
            action = self.addAction(f"{candidate.text}\t{share}")
            action.triggered.connect(lambda _=False, one=candidate: self.chosen.emit(one))
            action.hovered.connect(lambda one=candidate: self.pointed_at.emit(one))
        if not correction.suggestions:
            self.addAction(tr("No suggestions")).setEnabled(False)
        self.addSeparator()
        self.addAction(tr("Ignore this word")).triggered.connect(self.ignored)
        self.addAction(tr("Add to dictionary")).triggered.connect(self.added)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A writer who clicked in the word to mend it by hand can simply type."""
        editing = Qt.Key.Key_Backspace, Qt.Key.Key_Delete, Qt.Key.Key_Left, Qt.Key.Key_Right
        if event.key() in editing or (event.text() and event.text().isprintable()):
            self.close()
            QCoreApplication.sendEvent(self._field, event)
        else:
            super().keyPressEvent(event)

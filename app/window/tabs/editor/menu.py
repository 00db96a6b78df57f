"""The corrections that a click on a mark offers."""

from PySide6.QtCore import QCoreApplication, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from app.i18n import tr
from core.spelling.findings import Finding


class CorrectionMenu(QMenu):
    chosen = Signal(object)  # a Candidate
    pointed_at = Signal(object)

    def __init__(self, finding: Finding, field: QWidget) -> None:
        super().__init__(field)
        self._field = field
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for candidate in finding.suggestions:
            share = f"{candidate.posterior:.0%}" if candidate.posterior >= 0.01 else "<1%"
            action = self.addAction(f"{finding.text_of(candidate).replace('&', '&&')}\t{share}")
            action.triggered.connect(lambda _=False, one=candidate: self.chosen.emit(one))
            action.hovered.connect(lambda one=candidate: self.pointed_at.emit(one))
        if not finding.suggestions:
            self.addAction(tr("No suggestions")).setEnabled(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A writer who clicked in the word to mend it by hand can simply type, or move on."""
        key = Qt.Key
        editing = key.Key_Backspace, key.Key_Delete, key.Key_Left, key.Key_Right, key.Key_F7
        if event.key() in editing or (event.text() and event.text().isprintable()):
            self.close()
            QCoreApplication.sendEvent(self._field, event)
        else:
            super().keyPressEvent(event)

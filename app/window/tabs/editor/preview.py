"""The preview of Fix all, in which the user may leave corrections out."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from app.i18n import shown, tr
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label
from core.messages import plural
from core.spelling.report import Row


class Preview(QDialog):
    def __init__(self, parent: QWidget, rows: Sequence[Row], unsure: int) -> None:
        super().__init__(parent)
        self.kept, self._rows = list(range(len(rows))), rows
        self.setWindowTitle(tr("Fix all"))
        self.resize(820, 460)
        self.table = DataTable(tr("Corrections"))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.apply = buttons.addButton("", QDialogButtonBox.ButtonRole.AcceptRole)
        self.leave = buttons.addButton(
            tr("Leave the selected out"), QDialogButtonBox.ButtonRole.ResetRole
        )
        self.leave.clicked.connect(self._leave_out)
        self.apply.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        hint = tr("One Undo takes them all back.")
        if unsure:
            hint = tr(
                "One Undo takes them all back. Marks that are too unsure to include: {count:,}.",
                count=unsure,
            )
        layout = QVBoxLayout(self)
        for widget in (Label(hint, "muted", wrap=True), self.table, buttons):
            layout.addWidget(widget)
        self._fill()

    def _leave_out(self) -> None:
        left_out = set(self.table.selected_rows().tolist())
        self.kept = [row for place, row in enumerate(self.kept) if place not in left_out]
        self._fill()

    def _fill(self) -> None:
        rows = [self._rows[row] for row in self.kept]
        self.table.fill(
            len(rows),
            Column(tr("Line"), [row.line for row in rows], ","),
            Column(tr("Before"), [row.before for row in rows], before=True, wide=True),
            Column(tr("Typed"), [row.typed for row in rows]),
            Column(tr("Correction"), [row.fix for row in rows], strong=True),
            Column(tr("After"), [row.after for row in rows], wide=True),
        )
        self.table.setColumnWidth(0, 60)
        self.apply.setText(
            shown(
                plural("Make {count:,} correction", "Make {count:,} corrections", count=len(rows))
            )
        )
        self.apply.setEnabled(bool(rows))


def ask(parent: QWidget, rows: Sequence[Row], unsure: int) -> list[int]:
    """The rows to apply; none if the user cancels."""
    dialog = Preview(parent, rows, unsure)
    accepted = dialog.exec()
    dialog.deleteLater()
    return dialog.kept if accepted else []

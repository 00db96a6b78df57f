"""Collecting results from any tabs, and exporting them as one report."""

import datetime
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from app import __version__
from app.i18n import tr
from app.window.snapshot import snapshot
from app.window.widgets import dialogs
from app.window.widgets.text import Label
from core.report import Facts, Picture, Section, report_html
from core.storage.atomic import write_bytes

if TYPE_CHECKING:
    from app.window.main_window import MainWindow


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, sections: list[Section]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Export a report"))
        self.resize(520, 380)
        self.title, self.author, self.sections = QLineEdit(title), QLineEdit(), QListWidget()
        for number, section in enumerate(sections, 1):
            item = QListWidgetItem(f"{number}. {section.title}")
            item.setCheckState(Qt.CheckState.Checked)
            self.sections.addItem(item)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Save | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        hint = tr(
            "For more sections, show a result in any tab and choose File → Add to the report."
        )
        form = QFormLayout(self)
        form.addRow(tr("Title"), self.title)
        form.addRow(tr("Your name"), self.author)
        form.addRow(tr("Sections"), self.sections)
        form.addRow(Label(hint, "muted", wrap=True))
        form.addRow(buttons)

    def is_ticked(self, at: int) -> bool:
        return self.sections.item(at).checkState() == Qt.CheckState.Checked


class Report:
    """Each section is a page as it was when it was added."""

    def __init__(self, window: "MainWindow") -> None:
        self.sections: list[Section] = []
        self._window = window
        window.workspace.replaced.connect(self.sections.clear)
        window.workspace.report_wanted.connect(self.export)

    def add(self) -> None:
        self.sections.append(section := self._on_show())
        text = tr(
            "Section {count} of the report: {title}", count=len(self.sections), title=section.title
        )
        self._window.workspace.saved.emit(text)

    def export(self) -> None:
        """The page on show is offered too, unless it has been added."""
        window, now = self._window, self._on_show()
        sections = self.sections + [now] * (_words(now) not in map(_words, self.sections))
        dialog, kinds = (
            ReportDialog(window, window.projects.name, sections),
            {".html": tr("Web page")},
        )
        if dialog.exec() and (
            path := dialogs.ask_save_path(window, tr("Export a report"), tr("Report"), kinds)
        ):
            facts = [
                (tr("By"), dialog.author.text().strip()),
                (tr("Date"), datetime.date.today().isoformat()),
                (tr("Made with"), f"Wordbench {__version__}"),
            ]
            chosen = (one for at, one in enumerate(sections) if dialog.is_ticked(at))
            page = report_html(dialog.title.text(), Facts([one for one in facts if one[1]]), chosen)
            window.tab.save(path, lambda _: write_bytes(path, page.encode(errors="replace")))
        dialog.deleteLater()

    def _on_show(self) -> Section:
        return snapshot(self._window.tab, self._window.why.explanation)


def _words(section: Section) -> list[object]:
    """Two pictures of one plot may differ by a pixel."""
    return [section.title, *(one for one in section.blocks if not isinstance(one, Picture))]

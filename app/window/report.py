"""Collecting results from any tabs, and exporting them as one report."""

import dataclasses
import datetime
from itertools import compress
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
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
    removed = Signal(object)  # a section

    def __init__(self, parent: QWidget, title: str, sections: list[Section]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Export a report"))
        self.resize(520, 380)
        self._listed = list(sections)
        self.title, self.author, self.sections = QLineEdit(title), QLineEdit(), QListWidget()
        for number, section in enumerate(sections, 1):
            item = QListWidgetItem(f"{number}. {section.title}")
            item.setCheckState(Qt.CheckState.Checked)
            self.sections.addItem(item)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Save | kinds.Close)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        remove = buttons.addButton(tr("Remove section"), QDialogButtonBox.ButtonRole.ResetRole)
        remove.setEnabled(False)
        remove.clicked.connect(self._remove)
        self.sections.itemSelectionChanged.connect(
            lambda: remove.setEnabled(bool(self.sections.selectedItems()))
        )
        hint = tr(
            "For more sections, show a result in any tab and choose File → Add to the report."
        )
        form = QFormLayout(self)
        form.addRow(tr("Title"), self.title)
        form.addRow(tr("Your name"), self.author)
        form.addRow(tr("Sections"), self.sections)
        form.addRow(Label(hint, "muted", wrap=True))
        form.addRow(buttons)

    @property
    def ticked(self) -> list[Section]:
        states = (self.sections.item(at).checkState() for at in range(len(self._listed)))
        return list(compress(self._listed, (one == Qt.CheckState.Checked for one in states)))

    def _remove(self) -> None:
        if (at := self.sections.currentRow()) >= 0:
            self.sections.takeItem(at)
            self.removed.emit(self._listed.pop(at))


class Report:
    """Each section is a page as it was when it was added."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        window.workspace.report_wanted.connect(self.export)

    @property
    def sections(self) -> list[Section]:
        return list(self._window.workspace.project.report)

    def add(self) -> None:
        self._keep([*self.sections, section := self._on_show()])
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
        dialog.removed.connect(lambda gone: self._keep([s for s in self.sections if s is not gone]))
        if dialog.exec() and (
            path := dialogs.ask_save_path(window, tr("Export a report"), tr("Report"), kinds)
        ):
            facts = [
                (tr("By"), dialog.author.text().strip()),
                (tr("Date"), datetime.date.today().isoformat()),
                (tr("Made with"), f"Wordbench {__version__}"),
            ]
            page = report_html(
                dialog.title.text(), Facts([one for one in facts if one[1]]), dialog.ticked
            )
            window.tab.save(path, lambda _: write_bytes(path, page.encode(errors="replace")))
        dialog.deleteLater()

    def _keep(self, sections: list[Section]) -> None:
        workspace = self._window.workspace
        workspace.update(dataclasses.replace(workspace.project, report=tuple(sections)))

    def _on_show(self) -> Section:
        return snapshot(self._window.tab, self._window.why.explanation)


def _words(section: Section) -> list[object]:
    """Two pictures of one plot may differ by a pixel."""
    return [section.title, *(one for one in section.blocks if not isinstance(one, Picture))]

"""Where the user types a few documents and a dictionary."""

import dataclasses

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QGridLayout, QPlainTextEdit, QSizePolicy, QWidget

from app.i18n import tr
from app.window.widgets.layout import GAP
from app.window.widgets.text import Label
from app.window.workspace import Workspace

_EXAMPLE = "owls hunt mice\nowls hunt voles\ncats chase mice", ""
_LINES = 4


class TypedDocuments(QWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.documents, self.dictionary = self._fields = tuple(map(QPlainTextEdit, _EXAMPLE))
        workspace.flush_wanted.connect(self.keep)
        workspace.replaced.connect(self._show_kept)
        self.dictionary.setPlaceholderText(tr("The terms, in your order. Empty: every word."))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(GAP + 2)
        grid.setVerticalSpacing(GAP // 2)
        fields = {
            tr("Documents, one on each line"): self.documents,
            tr("Dictionary"): self.dictionary,
        }
        for place, (name, field) in enumerate(fields.items()):
            field.setAccessibleName(name)
            field.setTabChangesFocus(True)
            field.textChanged.connect(self.changed)
            grid.addWidget(Label(name, "heading"), 0, place)
            grid.addWidget(field, 1, place)
            grid.setColumnStretch(place, 3 - place)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def keep(self) -> None:
        """In the project."""
        texts, project = tuple(one.toPlainText() for one in self._fields), self._workspace.project
        if texts != (project.typed or _EXAMPLE):
            self._workspace.update(dataclasses.replace(project, typed=texts * (texts != _EXAMPLE)))

    def _show_kept(self) -> None:
        for field, text in zip(
            self._fields, self._workspace.project.typed or _EXAMPLE, strict=True
        ):
            if text != field.toPlainText():
                field.setPlainText(text)

    def sizeHint(self) -> QSize:
        return QSize(0, (_LINES + 1) * self.fontMetrics().height() + 18 + GAP // 2)

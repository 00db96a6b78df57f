"""Which tokens of a text mattered for the next one."""

import functools
from typing import Any

from PySide6.QtWidgets import QLineEdit

from app.i18n import tr
from app.window.widgets.layout import row
from app.window.widgets.pages import Page
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import query_field
from app.window.workspace import Workspace
from core.messages import Message, msg
from core.neural.inside import Influence, influence


class InfluencePage(Page[Any]):
    title = msg("What mattered")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.found: Influence | None = None
        self.field: QLineEdit = query_field(tr("Type the start of a sentence"))
        self.target = query_field(tr("Next word"))
        self.target.setToolTip(tr("The word to account for. If it is empty, the likeliest."))
        self.target.setMaximumWidth(11 * self.fontMetrics().height())
        for field in (self.field, self.target):
            field.textChanged.connect(self.renew)
        self.table = DataTable(tr("What mattered"))
        self.table.row_selected.connect(self._explain)
        self.task.failed.connect(self._say)
        self.build(row(self.field, self.target, stretch=self.field), self.table, stretch=self.table)
        self.setFocusProxy(self.field)

    def clear(self) -> None:
        self.found = None
        self.table.empty = ""
        self.table.fill(0)

    def fill(self, model: Any) -> None:
        text, word = self.field.text(), self.target.text()
        self.task.start(lambda _: influence(model, text, word), self._show)

    def _show(self, found: Influence) -> None:
        self.found, bits = found, found.bits
        self.table.fill(
            len(bits),
            Column(tr("Token"), found.tokens, words=True),
            Column(tr("P without it"), found.without, "#.3g"),
            Column(
                tr(
                    "Bits that it adds to “{word}”, P = {p:.3g}",
                    word=found.target,
                    p=found.probability,
                ),
                bits,
                ".2f",
                bars=True,
            ),
        )
        self.table.scrollToBottom()
        self._explain(int(bits.argmax()))

    def _say(self, message: Message) -> None:
        self.found = None
        self.table.say(message)
        self.explain(None)

    def _explain(self, at: int) -> None:
        if self.found:
            self.explain(functools.partial(self.found.explain, at))

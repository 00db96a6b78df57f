"""The minimum edit distance of any two strings, as a table."""

import functools

from app.i18n import tr
from app.window.widgets.cards import Card
from app.window.widgets.choice import Choice
from app.window.widgets.layout import column, row
from app.window.widgets.pages import Page
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label, query_field
from app.window.workspace import Workspace
from core.messages import msg
from core.spelling.distance import Alignment, align_texts


class DistancePage(Page[bool]):
    title = msg("Edit distance")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._found: Alignment | None = None
        self.source, self.target = query_field(tr("From")), query_field(tr("To"))
        for field, text in ((self.source, "INTENTION"), (self.target, "EXECUTION")):
            field.setText(text)
            field.textChanged.connect(self.refill)
        self.unit = Choice(tr("Unit"), 12)
        self.unit.offer([(tr("By character"), False), (tr("By word"), True)])
        self.unit.activated.connect(self.refill)
        self.distance = Card(workspace, tr("Edit distance"))
        self.table = DataTable(tr("Edit distance"), grid=True)
        self.table.cell_selected.connect(self._explain)
        self.task.failed.connect(self.clear)
        self.task.failed.connect(self.table.say)
        fields = column(self.source, self.target)
        hint = tr(
            "Each cell is the distance between two beginnings. The shaded ones are a cheapest path."
        )
        top = row(fields, self.unit, self.distance, stretch=fields)
        self.build(top, self.table, Label(hint, "muted", wrap=True), stretch=self.table)
        self.setFocusProxy(self.source)
        self.present(True)

    def turned_to(self) -> None:
        super().turned_to()
        self.refill()

    def clear(self) -> None:
        self._found = None
        self.distance.show_value("–")

    def fill(self, _: bool) -> None:
        texts = self.source.text(), self.target.text(), self.unit.value
        self.task.start(lambda _: align_texts(*texts), self._show)

    def _show(self, found: Alignment) -> None:
        self._found = found
        self.distance.show_value(f"{found.distance:,}", found.explain)
        columns = (
            Column(
                name, found.table[:, j], ",", marked=frozenset(i for i, at in found.path if at == j)
            )
            for j, name in enumerate(("ε", *found.target))
        )
        self.table.fill(len(found.table), Column("", ["ε", *found.source], strong=True), *columns)
        self.explain(found.explain)

    def _explain(self, row: int, column: int) -> None:
        if self._found and column:
            self.explain(functools.partial(self._found.explain_cell, row, column - 1))

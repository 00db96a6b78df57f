"""The co-occurrence matrix of GloVe or SVD, what the vectors rebuild of it, and singular values."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from app.i18n import shown, tr
from app.window.tabs.embeddings.loss import LossPlot
from app.window.tabs.embeddings.page import Shown, WordPage
from app.window.widgets import heat_map
from app.window.widgets.choice import Choice
from app.window.widgets.heat_map import Cells, HeatMap
from app.window.widgets.layout import column, row, split
from app.window.widgets.plot import Plot
from app.window.widgets.text import ElidedLabel, Label, button
from app.window.workspace import Workspace
from core.embeddings.matrix import Corner
from core.embeddings.vectors import EmbeddingModel
from core.messages import UserError, msg
from core.progress import Progress


class ValuesPlot(Plot):
    def __init__(self) -> None:
        self.values, self.rank = np.zeros(0), 0
        super().__init__(tr("Singular values"))
        self.setMinimumHeight(130)

    def draw_content(self) -> None:
        if not len(self.values):
            return
        edges = np.arange(len(self.values) + 1) + 0.5
        self.axes.stairs(self.values, edges, fill=True, color=self.colours.border)
        kept = self.values[: self.rank], edges[: self.rank + 1]
        self.axes.stairs(*kept, fill=True, color=self.colours.accent)
        self.axes.set(xlabel=tr("Singular values, largest first"), ylabel="σ", xlim=edges[[0, -1]])
        self.axes.locator_params(axis="x", integer=True)
        self.axes.locator_params(axis="y", nbins=3)


class MatrixPage(WordPage):
    title = msg("Matrix")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.corner: Corner | None = None
        self.heat_map = HeatMap(tr("Co-occurrence matrix"))
        self.heat_map.cell_selected.connect(self._explain)
        self.view, self.zoom = (
            Choice(tr("What the cells show"), 9),
            heat_map.zoom_choice(self.heat_map),
        )
        self.view.activated.connect(self.refill)
        self.rank = QSlider(Qt.Orientation.Horizontal)
        self.rank.setAccessibleName(tr("Rank of the matrix"))
        self.rank.valueChanged.connect(self._rebuild)
        self.kept = button(
            "", lambda: self.explain(self.corner.explain_rank if self.corner else None)
        )
        self.kept.setToolTip(tr("Click to see how this number comes about."))
        self.values, self.curve, self.caption = ValuesPlot(), LossPlot(), ElidedLabel(role="muted")
        ranking = row(Label(tr("Rebuild from")), self.rank, self.kept, stretch=self.rank)
        self.spectrum = column(ranking, self.values, stretch=self.values)
        upper = column(self.heat_map, self.caption, stretch=self.heat_map)
        body = split((upper, 2), (column(self.spectrum, self.curve), 1), vertical=True)
        self.build(row(self.query, self.view, self.zoom, stretch=self.query), body, stretch=body)

    def suits(self, model: EmbeddingModel) -> bool:
        return "counts" in model.tables

    def clear(self) -> None:
        self.corner = None
        self.heat_map.show_cells(None)

    def fill(self, subject: Shown) -> None:
        model, record = subject.model, subject.model.record
        if not self.suits(model):
            return
        if not self.corner:
            with QSignalBlocker(self.rank):
                self.rank.setRange(1, record.settings.dim)
                self.rank.setValue(record.settings.dim)
            self.view.offer((shown(label), view) for view, label in Corner.views(model).items())
            self.spectrum.setVisible("singular_values" in model.tables)
            self.curve.setVisible("singular_values" not in model.tables)
            self.curve.show_losses(record.facts["losses"], record.settings)
        corner = Corner(model, self.view.value, self.rank.value())

        def work(progress: Progress) -> float:
            return float(np.abs(corner.values).max())

        self.task.start(work, lambda largest: self._show(corner, largest))

    def show_word(self) -> None:
        if not self.corner:
            return
        self.caption.setText(tr("The {count:,} commonest words.", count=self.corner.size))
        cell = self.heat_map.current
        try:
            if self.query.text().strip():
                cell = self.corner.strongest(self.query.text())
        except UserError as error:
            self.caption.setText(shown(error.message))
        self.heat_map.select(*cell)

    def _rebuild(self) -> None:
        if self.view.value != "error":
            self.view.choose("rebuilt")
        self.refill()

    def _show(self, corner: Corner, largest: float) -> None:
        first, self.corner, name = self.corner is None, corner, corner.model.vectors.name
        self.heat_map.show_cells(Cells((corner.size,) * 2, corner.block, name, name, largest))
        if (values := corner.model.tables.get("singular_values")) is not None:
            share = corner.explain_rank().result
            self.kept.setText(tr("Rank {rank} keeps {share:.1%}", rank=corner.rank, share=share))
            self.values.values, self.values.rank = values, corner.rank
            self.values.redraw()
        if first:
            self.heat_map.current = 0, 1
            self.show_word()
        else:
            self.heat_map.select(*self.heat_map.current)

    def _explain(self, row: int, column: int) -> None:
        if corner := self.corner:
            self.explain(lambda: corner.explain(row, column))

"""The document-term matrix as a heat map, with its sparsity."""

from app.i18n import shown, tr
from app.window.jobs import Lane, Task
from app.window.tabs.documents.page import Weighed, WeightsPage
from app.window.widgets import heat_map
from app.window.widgets.heat_map import Cells, HeatMap
from app.window.widgets.layout import row
from app.window.widgets.text import ElidedLabel, button, query_field
from app.window.workspace import Workspace
from core.documents.grid import Grid, grid_of
from core.documents.query import read_query
from core.messages import msg


class MatrixPage(WeightsPage):
    title = msg("Matrix")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid: Grid | None = None
        self._finding = Task(workspace.jobs, Lane.QUERY, self)
        self.heat_map = HeatMap(tr("Document-term matrix"))
        self.heat_map.cell_selected.connect(self._explain_cell)
        self.heat_map.row_activated.connect(self._open)
        self.finder = query_field(tr("Go to a term"))
        self.finder.textChanged.connect(self._find)
        self.zoom = heat_map.zoom_choice(self.heat_map)
        self.sparsity = button(
            "", lambda: self.explain(self.grid.explain_sparsity if self.grid else None)
        )
        self.sparsity.setToolTip(tr("Click to see how this number comes about."))
        self.caption = ElidedLabel(role="muted")
        self.task.failed.connect(lambda message: self.caption.setText(shown(message)))
        tools = row(self.finder, self.zoom, self.sparsity, stretch=self.finder)
        self.build(tools, self.heat_map, self.caption, stretch=self.heat_map)

    def clear(self) -> None:
        self._finding.cancel()
        self.grid = None
        self.heat_map.show_cells(None)
        self.sparsity.setText(tr("Sparsity"))
        self.caption.clear()

    def reset(self) -> None:
        """Other documents are first seen from their corner, as numbers."""
        self.zoom.setCurrentIndex(0)
        self.heat_map.current, self.heat_map.zoom = (0, 0), heat_map.NUMBERS

    def fill(self, subject: Weighed) -> None:
        self.task.start(lambda _: grid_of(subject.weights), self._show)

    def _show(self, grid: Grid) -> None:
        self.grid, shape = grid, grid.matrix.shape
        cells = Cells(shape, grid.block, grid.row_name, grid.weights.terms.name, grid.largest)
        self.heat_map.show_cells(cells)
        self.sparsity.setText(tr("Sparsity {share:.2%}", share=grid.sparsity))
        self._describe()
        self.heat_map.select(*self.heat_map.current)

    def _describe(self) -> None:
        assert self.grid
        rows, columns = self.grid.matrix.shape
        sizes = {"rows": rows, "columns": columns, "filled": self.grid.filled}
        self.caption.setText(
            tr("Documents × terms: {rows:,} × {columns:,} · not 0: {filled:,}", **sizes)
            if self.grid.tokens is None
            else tr(
                "Words of the text × terms: {rows:,} × {columns:,} · not 0: {filled:,}", **sizes
            )
        )

    def _find(self, text: str) -> None:
        def go(cell: tuple[int, int] | None) -> None:
            self._describe()
            if cell:
                self.heat_map.select(*cell)
            elif text.strip():
                self.caption.setText(tr("“{text}” is not among the terms.", text=text.strip()))

        def find(grid: Grid) -> tuple[int, int] | None:
            columns = read_query(grid.weights.terms, text, typing=True).columns
            return (grid.heaviest_row(columns[-1]), int(columns[-1])) if len(columns) else None

        if grid := self.grid:
            self._finding.start(lambda _: find(grid), go)

    def _explain_cell(self, row: int, column: int) -> None:
        if grid := self.grid:
            self.explain(lambda: grid.explain(row, column))

    def _open(self, row: int) -> None:
        assert self.grid
        self.document_wanted.emit(self.grid.document(row))

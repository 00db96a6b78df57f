"""All smoothing methods and orders side by side, as a table and a chart."""

import functools
import math

from PySide6.QtWidgets import QStackedWidget

from app.i18n import shown, tr
from app.window.widgets.layout import column, split
from app.window.widgets.pages import Page
from app.window.widgets.placeholder import Placeholder
from app.window.widgets.plot import SERIES, Plot, short_number
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import ElidedLabel, button
from app.window.workspace import Workspace
from core.messages import msg
from core.ngram.contest import ORDERS, Contest
from core.ngram.smoothing import METHODS


class ContestPlot(Plot):
    right_margin = 1.9  # for the legend

    def __init__(self) -> None:
        self.contest: Contest | None = None
        super().__init__(tr("Perplexity by method and order"))
        self.setMinimumHeight(150)

    def draw_content(self) -> None:
        if not self.contest:
            return
        drawn = [name for name in reversed(METHODS) if self.contest.finite(name)]
        for name, style in zip(drawn, SERIES, strict=False):
            label = shown(METHODS[name].label)
            self.axes.plot(*zip(*self.contest.finite(name), strict=True), label=label, **style)
        self.axes.set(xlabel=tr("Order"), ylabel=tr("Perplexity"), yscale="log", xticks=ORDERS)
        self.axes.yaxis.set_major_formatter(short_number)
        self.axes.grid(axis="y", color=self.colours.border, linewidth=0.4)
        self.legend(loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0, labelspacing=0.3)


class ContestPage(Page[Contest]):
    title = msg("Compare")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.button = button(tr("Compare all methods"), lambda: None, "main")
        about = tr(
            "Every smoothing method, at the orders 1 to 6, scored on the same held-out text."
        )
        self.start = Placeholder(tr("Which smoothing is best?"), about, self.button)
        self.table = DataTable(tr("Perplexity by method and order"), compact=True)
        self.table.cell_selected.connect(self._explain)
        self.table.setMinimumHeight(self.table.verticalHeader().defaultSectionSize() * 11)
        self.plot = ContestPlot()
        self.caption = ElidedLabel(role="muted")
        body = split((self.table, 8), (self.plot, 11), vertical=True)
        self.stack = QStackedWidget()
        self.stack.addWidget(self.start)
        self.stack.addWidget(column(self.caption, body, stretch=body))
        self.build(self.stack, stretch=self.stack)

    def clear(self) -> None:
        self.plot.contest = None
        self.stack.setCurrentIndex(0)

    def fill(self, contest: Contest) -> None:
        def values(order: int) -> list[float]:
            results = (contest.results.get((name, order)) for name in METHODS)
            return [result.value if result else math.nan for result in results]

        self.stack.setCurrentIndex(1)
        self.plot.contest = contest
        self.plot.redraw()
        self.table.fill(
            len(METHODS),
            Column(
                tr("Held-out perplexity"), [shown(m.label) for m in METHODS.values()], wide=True
            ),
            *(Column(tr("Order {order}", order=n), values(n), ",.1f") for n in ORDERS),
        )
        name, order = contest.winner
        self.caption.setText(
            tr(
                "Best: {method}, order {order}. Unknown tokens: {rate:.2%}. {unit} of {corpus}.",
                method=METHODS[name].label,
                order=order,
                rate=contest.results[name, order].unknown_rate,
                unit=contest.unit,
                corpus=contest.corpus,
            )
        )
        self._explain(list(METHODS).index(name), order)

    def _explain(self, row: int, column: int) -> None:
        if contest := self.subject:
            order = column or contest.winner[1]
            self.explain(functools.partial(contest.explain, list(METHODS)[row], order))

"""The figures of all models, and a chart of the one that is selected."""

import functools

import numpy as np
from matplotlib.ticker import PercentFormatter

from app.i18n import shown, tr
from app.window.widgets.layout import split
from app.window.widgets.pages import Page
from app.window.widgets.plot import SERIES, Plot
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.workspace import Workspace
from core.comparison.contest import Contest
from core.comparison.measures import MEASURES
from core.messages import msg


def letter(place: int) -> str:
    """What a model is called where its name would not fit."""
    return chr(ord("A") + place) if place < 26 else str(place + 1)


class Bars(Plot):
    def __init__(self) -> None:
        self.contest: Contest | None = None
        self.key = ""
        super().__init__(tr("Comparison"))

    def draw_content(self) -> None:
        axes, c, contest, key = self.axes, self.colours, self.contest, self.key
        axes.set_visible(contest is not None)
        if not contest:
            return
        measure, field = MEASURES[key], contest.field(key)
        for at, one in enumerate(contest.results):
            if one in field and np.isfinite(value := one.value(key)):
                axes.barh(at + 0.15, value, 0.34, color=SERIES[at % len(SERIES)]["color"])
                if interval := one.interval(key):
                    axes.plot(interval, [at + 0.15] * 2, "|-", color=c.text, lw=1, ms=5)
            label = f" {one.name[:60]}: {contest.cell(key, one)}"
            axes.text(0, at - 0.05, label, color=c.text, va="bottom", fontsize=8.5)
        count = len(contest.results)
        axes.set_yticks(np.arange(count), list(map(letter, range(count))))
        axes.set(xlim=(0, None), ylim=(max(count, 3) - 0.5, -0.6))
        way = tr("higher is better") if measure.better > 0 else tr("lower is better")
        axes.set_xlabel(tr("{measure} ({way})", measure=measure.label, way=way))
        if measure.format.endswith("%"):
            axes.xaxis.set_major_formatter(PercentFormatter(1))


class TablePage(Page[Contest]):
    title = msg("Figures")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table, self.plot = DataTable(tr("Comparison"), compact=True), Bars()
        self.table.cell_selected.connect(self._select)
        body = split((self.table, 11), (self.plot, 8), vertical=True)
        self.build(body, stretch=body)

    def clear(self) -> None:
        self.table.fill(0)
        self.plot.contest = None

    def fill(self, contest: Contest) -> None:
        keys, columns = contest.keys, []
        bests = [next(iter(contest.field(key)), None) for key in keys]
        for at, one in enumerate(contest.results):
            cells = [contest.cell(key, one) for key in keys]
            leads = frozenset(row for row, best in enumerate(bests) if best is one)
            columns.append(
                Column(
                    f"{letter(at)}: {one.name}", cells, wide=len(contest.results) < 5, marked=leads
                )
            )
        names = Column(tr("Shaded: the best"), [shown(MEASURES[key].label) for key in keys])
        self.table.fill(len(keys), names, *columns)
        self.table.select(0)

    def _select(self, at: int, column: int) -> None:
        if contest := self.subject:
            key = contest.keys[at]
            self.plot.contest, self.plot.key = contest, key
            self.plot.redraw()
            one = (
                contest.results[column - 1]
                if column
                else [*contest.field(key), *contest.results][0]
            )
            self.explain(functools.partial(contest.explain, key, one))

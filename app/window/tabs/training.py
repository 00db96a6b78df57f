"""The curves of a training run, and what the network wrote as it learned."""

import math

from matplotlib.ticker import LogLocator
from PySide6.QtCore import QTimer

from app.i18n import tr
from app.window.widgets.layout import split
from app.window.widgets.pages import Page
from app.window.widgets.plot import Plot, short_number
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.workspace import Workspace
from core.messages import msg
from core.neural.training.curve import Curve, Example

_REDRAW_EVERY = 1000  # ms; drawing takes time from training


class LossPlot(Plot):
    def __init__(self) -> None:
        self.curve = Curve()
        super().__init__(tr("Learning curves"))
        self._drawing = QTimer(self, singleShot=True, interval=_REDRAW_EVERY)
        self._drawing.timeout.connect(self.redraw)

    def show_curve(self, curve: Curve, live: bool = False) -> None:
        self.curve = curve
        if not live:
            self.redraw()
        elif not self._drawing.isActive():
            self._drawing.start()

    def draw_content(self) -> None:
        c, curve, axes = self.colours, self.curve, self.axes
        axes.set(xlabel=tr("Passes over the text"), ylabel=tr("Perplexity (lower is better)"))
        if not curve.training:
            axes.set(xticks=[], yticks=[])
            place = {"transform": axes.transAxes, "ha": "center", "color": c.muted}
            axes.text(0.5, 0.5, tr("Getting ready…"), **place)  # type: ignore[arg-type]
            return
        epochs, values = zip(*((at, math.exp(loss)) for at, loss in curve.training), strict=True)
        axes.plot(epochs, values, ".-", color=c.accent, lw=1.1, ms=1.5, label=tr("Training"))
        if curve.validation:
            best = curve.best.epoch, math.exp(curve.best.loss)
            checks = zip(*((at, math.exp(loss)) for at, loss in curve.validation), strict=True)
            axes.plot(*checks, "o-", color=c.second, ms=3.5, label=tr("Validation"))
            label = tr("Kept: {value:,.1f}", value=best[1])
            axes.plot(*best, "o", ms=10, mfc="none", mec=c.second, label=label)
        if curve.rival is not None:
            label = tr("N-gram model: {value:,.1f}", value=math.exp(curve.rival))
            axes.axhline(math.exp(curve.rival), color=c.muted, ls="--", lw=1, label=label)
        axes.set_xlim(left=0)
        low, high = axes.get_ylim()
        if high > 3 * low:
            axes.set_yscale("log")
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1e4 else (1,)))
            axes.yaxis.set_major_formatter(short_number)
        axes.grid(axis="y", color=c.border, linewidth=0.5)
        self.legend(loc="best")


class TrainingPage(Page[Curve]):
    title = msg("Training")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._examples: tuple[Example, ...] | None = None
        self.plot = LossPlot()
        self.plot.canvas.mpl_connect("button_press_event", lambda _: self.turned_to())
        self.examples = DataTable(tr("Samples"), tr("What it writes appears here as it learns."))
        body = split((self.plot, 13), (self.examples, 7), vertical=True)
        self.build(body, stretch=body)

    def clear(self) -> None:
        self.plot.curve = Curve()

    def fill(self, curve: Curve) -> None:
        self.show_curve(curve, live=False)
        self.turned_to()

    def turned_to(self) -> None:
        curve = self.plot.curve
        self.explain(curve.explain_best if curve.validation else None)

    def show_curve(self, curve: Curve, live: bool = True) -> None:
        checked = curve.validation != self.plot.curve.validation
        self.subject = curve
        self.plot.show_curve(curve, live)
        if live and checked and self.isVisible():
            self.turned_to()
        if curve.examples != self._examples:
            self._examples, latest = curve.examples, curve.examples[::-1]
            self.examples.fill(
                len(latest),
                Column(tr("Passes"), [f"{one.epoch:.2f}" for one in latest]),
                Column(tr("What it wrote by then"), [one.text for one in latest], wide=True),
            )

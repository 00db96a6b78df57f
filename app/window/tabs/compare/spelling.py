"""Does a lower perplexity make a better corrector?"""

import functools

import numpy as np
from matplotlib.ticker import PercentFormatter

from app.i18n import shown, tr
from app.window.widgets.pages import Page
from app.window.widgets.plot import SERIES, Plot, short_number
from app.window.widgets.text import Label
from app.window.workspace import Workspace
from core.comparison.contest import Contest
from core.comparison.measures import MEASURES, Result
from core.messages import msg

_ACROSS, _UP = "fair_perplexity", "spelling_accuracy"


class AccuracyPlot(Plot):
    def __init__(self) -> None:
        self.results: list[tuple[int, Result]] = []
        super().__init__(tr("Spelling accuracy against perplexity"))

    def draw_content(self) -> None:
        axes = self.axes
        axes.set_visible(bool(self.results))
        axes.set(xlabel=shown(MEASURES[_ACROSS].label), ylabel=shown(MEASURES[_UP].label))
        for at, one in self.results:
            style, x, y = SERIES[at % len(SERIES)], one.value(_ACROSS), one.value(_UP)
            thin: dict = {"color": style["color"], "lw": 1, "alpha": 0.6}
            axes.plot(one.interval(_ACROSS) or (x, x), (y, y), **thin)
            axes.plot((x, x), one.interval(_UP) or (y, y), **thin)
            axes.plot(x, y, style["marker"], color=style["color"], ms=8, label=f" {one.name[:50]}")
        if self.results:
            high = axes.get_xlim()[1]
            if high > 10 * min(one.value(_ACROSS) for _, one in self.results):
                axes.set_xscale("log")
                axes.xaxis.set_major_formatter(short_number)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            self.legend(loc="best")


class SpellingPage(Page[Contest]):
    title = msg("Spelling")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.caption = AccuracyPlot(), Label(role="muted", wrap=True)
        self.plot.canvas.mpl_connect("button_press_event", lambda e: self._explain(e.x, e.y))
        self.build(self.plot, self.caption, stretch=self.plot)

    def clear(self) -> None:
        self.plot.results = []

    def fill(self, contest: Contest) -> None:
        placed = enumerate(contest.results)
        self.plot.results = [
            (at, r) for at, r in placed if np.isfinite(r.value(_ACROSS) + r.value(_UP))
        ]
        self.plot.redraw()
        self.caption.setText(
            tr(
                "Perplexity judges a model by itself, and spelling by what it is good for. The "
                "lines are 95% intervals. Click a point to see why."
            )
            if self.plot.results
            else tr("No model has both a finite perplexity and a spelling accuracy on this text.")
        )

    def _explain(self, x: float, y: float) -> None:
        def distance(one: Result) -> float:
            place = self.plot.axes.transData.transform((one.value(_ACROSS), one.value(_UP)))
            return float(np.hypot(*place - (x, y)))

        if self.subject and self.plot.results:
            nearest = min((one for _, one in self.plot.results), key=distance)
            self.explain(functools.partial(self.subject.explain, _UP, nearest))

"""The size of the gradient against distance, for each network in the project."""

import functools
from typing import Any

import numpy as np
from matplotlib.backend_bases import MouseEvent

from app.i18n import shown, tr
from app.window.widgets.pages import Page
from app.window.widgets.plot import SERIES, Plot
from app.window.widgets.text import Label
from app.window.workspace import Workspace
from core.explanation import number
from core.lm.held_out import test_text
from core.messages import Message, msg
from core.neural.inside import Reach, reach
from core.neural.settings import NeuralSettings
from core.progress import Progress

_FAINTEST = 1e-12
_FIRST_EXPLAINED = 10  # tokens back


class ReachPlot(Plot):
    def __init__(self) -> None:
        self.found: list[Reach] = []
        self.message = ""
        super().__init__(tr("Gradient against distance"))

    def draw_content(self) -> None:
        axes = self.axes
        axes.set(xlabel=tr("Tokens back"), ylabel=tr("Relative gradient"))
        if not self.found:
            axes.set(xticks=[], yticks=[])
            axes.text(0.5, 0.5, self.message, color=self.colours.muted, ha="center")
            return
        lines = []
        for one, style in zip(self.found, SERIES, strict=False):
            shares = np.where(one.shares > _FAINTEST, one.shares, np.nan)
            lines += axes.plot(np.arange(len(shares)) + 1, shares, **style)
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter(
            lambda value, _: number(value, 1) if value > 5e-4 else f"{value:.0e}"
        )
        axes.grid(axis="y", color=self.colours.border, linewidth=0.5)
        self.legend(handles=lines, labels=[f" {one.name[:40]}" for one in self.found], loc="best")


class GradientPage(Page[Any]):
    title = msg("Gradient")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot = ReachPlot()
        self.plot.canvas.mpl_connect("button_press_event", self._click)
        self.task.failed.connect(self._say)
        hint = tr(
            "How far back a prediction's error reaches. Train a plain RNN and an LSTM to compare "
            "them, and click a point to see why."
        )
        self.build(self.plot, Label(hint, "muted", wrap=True), stretch=self.plot)
        workspace.corpus_changed.connect(self.renew)
        workspace.models_changed.connect(self.renew)

    def clear(self) -> None:
        self._say(msg("Measuring…"))

    def fill(self, model: Any) -> None:
        if not (source := self.workspace.project.entry):
            self._say(msg("Load a corpus to measure the gradient on."))
            return
        networks = [
            (entry.name, entry.model)
            for entry in reversed(self.workspace.project.models)
            if isinstance(entry.model.record.settings, NeuralSettings)
            and entry.model is not model
            and entry.model.record.corpus == model.record.corpus
        ]
        entries = self.workspace.project.models
        name = next((e.name for e in entries if e.model is model), tr("The mixture's network"))

        def work(progress: Progress) -> list[Reach]:
            test = test_text(model, source.corpus, source.held_out, progress) or source.corpus
            return [
                reach(*one, test, progress) for one in [(name, model), *networks][: len(SERIES)]
            ]

        self.task.start(work, self._show)

    def turned_to(self) -> None:
        if self.plot.found and self.isVisible():
            first = self.plot.found[0]
            self.explain(functools.partial(first.explain, min(_FIRST_EXPLAINED, len(first.shares))))

    def _show(self, found: list[Reach]) -> None:
        self.plot.found = found
        self.plot.redraw()
        self.turned_to()

    def _say(self, message: Message) -> None:
        self.plot.found, self.plot.message = [], shown(message)
        self.plot.redraw()

    def _click(self, event: MouseEvent) -> None:
        if self.plot.found and event.xdata is not None and event.ydata:
            length = min(len(one.shares) for one in self.plot.found)
            distance = min(max(round(event.xdata), 1), length)
            heights = np.log([max(one.shares[distance - 1], _FAINTEST) for one in self.plot.found])
            nearest = self.plot.found[int(np.abs(heights - np.log(event.ydata)).argmin())]
            self.explain(functools.partial(nearest.explain, distance))

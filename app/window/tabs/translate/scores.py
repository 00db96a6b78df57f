"""BLEU and chrF on the held-out pairs, and BLEU against the length of the source."""

from typing import Any

from app.i18n import tr
from app.window.jobs import Lane, Task
from app.window.widgets.cards import Card
from app.window.widgets.layout import row, split
from app.window.widgets.pages import Page
from app.window.widgets.plot import SERIES, Plot
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.workspace import Workspace
from core.messages import Message, msg
from core.translation.quality import Quality, judge


class LengthPlot(Plot):
    def __init__(self) -> None:
        self.lines: list[tuple[str, Quality]] = []
        super().__init__(tr("BLEU against sentence length"))

    def draw_content(self) -> None:
        self.axes.set_visible(bool(self.lines))
        self.axes.set(xlabel=tr("Words in the source, or Chinese characters"), ylabel=tr("BLEU"))
        for (name, quality), style in zip(self.lines, SERIES, strict=False):
            points = [(band.length, band.quality.bleu) for band in quality.bands]
            self.axes.plot(
                *zip(*points, strict=True), label=f" {name[:40]}: {quality.bleu:.1f}", **style
            )
        if self.lines:
            self.axes.set_ylim(0, max(1.3 * self.axes.get_ylim()[1], 1))
            self.axes.grid(axis="y", color=self.colours.border, linewidth=0.5)
            self.legend(loc="best")


class ScoresPage(Page[Any]):
    """The latest translator of each other architecture, on the same pairs, is drawn beside ours."""

    title = msg("Scores")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._made_from: object = None
        self._judging = Task(workspace.jobs, Lane.LOADING, self)
        self._judging.failed.connect(self._say)
        self._judging.cancelled.connect(lambda: self._say(msg("The scores were not worked out.")))
        self.bleu, self.chrf = Card(workspace, tr("Held-out BLEU")), Card(workspace, tr("chrF"))
        self.plot, self.table = LengthPlot(), DataTable(tr("Held-out pairs"), compact=True)
        self.plot.canvas.mpl_connect("button_press_event", self._explain_band)
        self.table.row_selected.connect(self._explain_pair)
        body = split((self.plot, 3), (self.table, 2), vertical=True)
        self.build(row(self.bleu, self.chrf), body, stretch=body)
        workspace.changed.connect(self.renew)

    def clear(self) -> None:
        self._judging.cancel()
        self._say(msg("Open sentence pairs to score it on."))

    def fill(self, model: Any) -> None:
        direction, record = self.workspace.project.pairs, model.record
        entries = [e for e in self.workspace.project.models if e.model is model]
        others = {
            e.model.record.settings.arch: e
            for e in self.workspace.project.models
            if type(e.model) is type(model) and e.model.record.fingerprint == record.fingerprint
        }
        entries += (e for arch, e in others.items() if arch != record.settings.arch)
        if (made_from := (direction, [(e.name, e.model) for e in entries])) == self._made_from:
            return
        self.clear()
        if direction and entries:
            self._say(msg("Translating the held-out pairs…"))
            self._made_from, names = made_from, [e.name for e in entries]
            self._judging.start(
                lambda progress: judge([e.model for e in entries], direction.parts.test, progress),
                lambda found: self._show(list(zip(names, found, strict=True))),
                self.title,
            )

    def turned_to(self) -> None:
        self.refill()
        if self.plot.lines:
            self.explain(self.plot.lines[0][1].explain_bleu)

    def _say(self, message: Message) -> None:
        self._made_from, self.plot.lines = None, []
        self.plot.hide()
        self.table.say(message)
        for card in (self.bleu, self.chrf):
            card.show_value("–")

    def _show(self, lines: list[tuple[str, Quality]]) -> None:
        self.plot.lines, quality = lines, lines[0][1]
        self.plot.show()
        self.plot.redraw()
        self.bleu.show_value(f"{quality.bleu:.1f}", quality.explain_bleu)
        self.chrf.show_value(f"{quality.chrf:.1f}", quality.explain_chrf)
        self.table.fill(
            len(quality.pairs),
            Column(tr("Source"), quality.pairs.sources, wide=True),
            Column(tr("Its translation"), quality.outputs, wide=True),
            Column(tr("Reference"), quality.pairs.targets, wide=True),
        )
        self.explain(quality.explain_bleu)

    def _explain_pair(self, at: int) -> None:
        self.explain(self.plot.lines[0][1].of_one(at).explain_chrf)

    def _explain_band(self, event: Any) -> None:
        def distance(band: Any) -> float:
            x, y = self.plot.axes.transData.transform((band.length, band.quality.bleu))
            return (x - event.x) ** 2 + (y - event.y) ** 2

        if bands := [band for _, quality in self.plot.lines for band in quality.bands]:
            self.explain(min(bands, key=distance).quality.explain_bleu)

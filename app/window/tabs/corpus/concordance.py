"""A word in all its contexts, where in the corpus it occurs, and the way to each place."""

import functools

import numpy as np
from PySide6.QtWidgets import QCheckBox

from app.i18n import shown, tr
from app.window.tabs.corpus.loader import Loader
from app.window.tabs.corpus.page import CorpusPage, Viewed
from app.window.widgets.choice import Choice
from app.window.widgets.layout import row, split
from app.window.widgets.plot import Plot
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import button, query_field
from app.window.widgets.viewer import DocumentViewer
from app.window.workspace import Workspace
from core.messages import Message, msg, plural
from core.progress import Progress
from core.text.concordance import Hits, find

_BINS = 100


class DispersionPlot(Plot):
    def __init__(self) -> None:
        self.counts = np.zeros(0)
        super().__init__(tr("Dispersion"))
        self.setMinimumSize(200, 120)

    def draw_content(self) -> None:
        if len(self.counts):
            self.axes.stairs(
                self.counts, np.linspace(0, 100, _BINS + 1), fill=True, color=self.colours.accent
            )
        self.axes.set(xlim=(0, 100), xlabel=tr("Place in the corpus, in %"), ylabel=tr("Hits"))
        self.axes.set_ylim(0, 1.05 * self.counts.max(initial=1))
        self.axes.locator_params(axis="y", nbins=3, integer=True)


class ConcordancePage(CorpusPage):
    title = msg("Concordance")

    def __init__(self, workspace: Workspace, loader: Loader) -> None:
        super().__init__(workspace, loader)
        self.hits: Hits | None = None
        self.query = query_field(tr("A word or a phrase; * is any letters"))
        self.regex, self.match_case = (
            QCheckBox(tr("Regular expression")),
            QCheckBox(tr("Match case")),
        )
        self.order = Choice(tr("Sort order"), 14)
        self.order.offer(
            [
                (tr("In text order"), ""),
                (tr("By left context"), "left"),
                (tr("By right context"), "right"),
            ]
        )
        for signal in (
            self.query.textChanged,
            self.regex.toggled,
            self.match_case.toggled,
            self.order.activated,
        ):
            signal.connect(self.refill)
        self.count = button(
            "", lambda: self.explain(self.hits.explain if self.hits is not None else None)
        )
        self.table, self.viewer = DataTable(tr("Concordance")), DocumentViewer()
        self.table.horizontalHeader().setSectionsClickable(False)
        self.table.row_selected.connect(self._open)
        self.task.failed.connect(self._say)
        self.plot = DispersionPlot()
        below = split((self.viewer, 3), (self.plot, 2))
        body = split((self.table, 3), (below, 2), vertical=True)
        self.build(
            row(self.query, self.count, stretch=self.query),
            row(self.regex, self.match_case, self.order, stretch=self.match_case),
            body,
            stretch=body,
        )

    def clear(self) -> None:
        self._say(msg("Type a word to see it in context."))

    def fill(self, viewed: Viewed) -> None:
        query, side = self.query.text(), self.order.value
        options = self.regex.isChecked(), self.match_case.isChecked()

        def work(progress: Progress) -> Hits:
            hits = find(viewed.corpus, query, progress, *options)
            return hits.sorted_by(side, progress) if side else hits

        if query.strip():
            self.task.start(work, self._show)
        else:
            self.task.cancel()
            self.clear()

    def _say(self, message: Message) -> None:
        self.hits = None
        self.count.hide()
        self.table.say(message)
        self.viewer.clear()
        self._plot(np.zeros(0))

    def _show(self, hits: Hits) -> None:
        self.hits, line = hits, functools.lru_cache(maxsize=200)(hits.line)
        self.count.setText(shown(plural("{count:,} hit", "{count:,} hits", count=len(hits))))
        self.count.show()
        self.table.empty = tr("It does not occur.")
        self.table.fill(
            len(hits),
            Column(tr("Left"), lambda row: line(row).left, before=True, wide=True),
            Column(tr("Hit"), lambda row: line(row).hit, strong=True),
            Column(tr("Right"), lambda row: line(row).right, wide=True),
            Column(tr("Document"), lambda row: hits.corpus.title(hits.document(row))),
        )
        self.viewer.clear()
        self.table.select(0)
        self._plot(hits.dispersion(_BINS))
        self.explain(hits.explain)

    def _plot(self, counts: np.ndarray) -> None:
        self.plot.counts = counts
        self.plot.redraw()

    def _open(self, row: int) -> None:
        assert self.hits
        title = self.hits.corpus.title(self.hits.document(row))
        self.viewer.open(
            title, functools.partial(self.hits.page, row), self.hits.page_number(row), [0]
        )

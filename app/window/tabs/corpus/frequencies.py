"""The frequency table, with the Zipf and vocabulary-growth plots."""

import numpy as np

from app.i18n import shown, tr
from app.window.jobs import Lane, Task
from app.window.tabs.corpus.loader import Loader
from app.window.tabs.corpus.page import CorpusPage, Viewed
from app.window.widgets.layout import column, split
from app.window.widgets.plot import Plot, short_number
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import query_field
from app.window.workspace import Workspace
from core.explanation import number
from core.messages import msg
from core.progress import Progress
from core.text import frequencies
from core.text.frequencies import Law
from core.text.reading import Stream


class LawPlot(Plot):
    def __init__(self, name: str, across: str, up: str) -> None:
        self.law: Law | None = None
        super().__init__(name)
        self._labels = across, up
        self.setToolTip(tr("Click to see how the line is fitted."))

    def show_law(self, law: Law | None) -> None:
        self.law = law
        self.redraw()

    def draw_content(self) -> None:
        if law := self.law:
            c, ends = self.colours, law.x[[0, -1]]
            fit = tr("{name}: {value}", name=shown(law.title), value=number(law.exponent, 3))
            self.axes.loglog(
                law.x, law.y, color=c.accent, marker=".", ms=2, label=tr("This corpus")
            )
            self.axes.loglog(
                ends, law.scale * ends**law.exponent, "--", color=c.second, lw=1, label=fit
            )
            self.legend()
            self.axes.set(xlabel=self._labels[0], ylabel=self._labels[1])
            for axis in (self.axes.xaxis, self.axes.yaxis):
                axis.set_major_formatter(short_number)


class FrequenciesPage(CorpusPage):
    title = msg("Frequencies")

    def __init__(self, workspace: Workspace, loader: Loader) -> None:
        super().__init__(workspace, loader)
        self._listed: tuple[Stream, np.ndarray] | None = None
        self._filtering = Task(workspace.jobs, Lane.QUERY, self)
        self.filter = query_field(tr("Filter the words"))
        self.filter.textChanged.connect(self._filter)
        self.table = DataTable(tr("Frequencies"))
        self.table.row_selected.connect(self._explain_word)
        self.task.failed.connect(self.table.say)
        self.zipf = LawPlot(tr("Zipf's law"), tr("Rank"), tr("Count"))
        self.growth = LawPlot(tr("Vocabulary growth"), tr("Tokens read"), tr("Different words"))
        self.zipf.canvas.mpl_connect("button_press_event", lambda _: self._explain_law(self.zipf))
        self.growth.canvas.mpl_connect(
            "button_press_event", lambda _: self._explain_law(self.growth)
        )
        plots = split((self.zipf, 1), (self.growth, 1), vertical=True)
        body = split((column(self.filter, self.table, stretch=self.table), 9), (plots, 10))
        self.build(body, stretch=body)

    def clear(self) -> None:
        self._filtering.cancel()
        self._listed = None
        self.table.say(msg("Counting…"))
        if self.zipf.law:
            self.zipf.show_law(None)
            self.growth.show_law(None)

    def fill(self, viewed: Viewed) -> None:
        def work(progress: Progress) -> tuple[Stream, Law, Law]:
            stream = viewed.stream(progress)
            return stream, frequencies.zipf(stream), frequencies.growth(stream)

        def show(result: tuple[Stream, Law, Law]) -> None:
            self._listed = result[0], np.arange(0)
            self.zipf.show_law(result[1])
            self.growth.show_law(result[2])
            self._filter()

        self.task.start(work, show)

    def _filter(self) -> None:
        if self._listed:
            stream, text = self._listed[0], self.filter.text()
            self._filtering.start(
                lambda _: (stream, frequencies.containing(stream.vocabulary, text)), self._list
            )

    def _list(self, listed: tuple[Stream, np.ndarray]) -> None:
        stream, words = self._listed = listed
        counts = stream.vocabulary.counts[words]
        self.table.empty = tr("No word contains that.")
        self.table.fill(
            len(words),
            Column(tr("Word"), lambda row: stream.vocabulary.usual[words[row]], words=True),
            Column(tr("Rank"), words + 1, ","),
            Column(tr("Count"), counts, ","),
            Column(tr("Per million"), frequencies.per_million(counts, len(stream.ids)), ",.1f"),
        )

    def _explain_law(self, plot: LawPlot) -> None:
        self.explain(plot.law.explain if plot.law else None)

    def _explain_word(self, row: int) -> None:
        assert self._listed
        stream, words = self._listed
        self.explain(lambda: frequencies.explain_frequency(stream, words[row]))

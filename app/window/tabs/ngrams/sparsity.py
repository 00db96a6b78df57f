"""How few of the possible n-grams were seen, order by order."""

from matplotlib.ticker import PercentFormatter

from app.i18n import tr
from app.window.widgets.layout import split
from app.window.widgets.pages import Page
from app.window.widgets.plot import Plot
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.workspace import Workspace
from core.explanation import number
from core.lm.held_out import test_text
from core.messages import msg
from core.ngram.backoff import BackoffModel
from core.ngram.sparsity import Sparsity, sparsity
from core.progress import Progress

_EXPLAINERS = (
    Sparsity.explain_seen,
    Sparsity.explain_possible,
    Sparsity.explain_seen,
    Sparsity.explain_stored,
    Sparsity.explain_full_table,
    Sparsity.explain_new_share,
)


def _large(value: float) -> str:
    return number(int(value)) if value < 1e9 else f"{value:.1e}"


def _size(size: float) -> str:
    for unit in ("B", "kB", "MB", "GB", "TB", "PB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size * 1e18:.1e} B"


class UnseenPlot(Plot):
    def __init__(self) -> None:
        self.orders: list[Sparsity] = []
        super().__init__(tr("Held-out n-grams never seen"))

    def draw_content(self) -> None:
        c, orders = self.colours, [one for one in self.orders if one.held_out]
        places = [one.order for one in orders]
        bars = self.axes.bar(places, [one.new_share for one in orders], 0.6, color=c.accent)
        self.axes.bar_label(bars, fmt="{:.1%}", color=c.text, padding=2)
        self.axes.set(xlabel=tr("Order"), ylabel=tr("Held-out, never seen"), ylim=(0, 1.1))
        self.axes.set_xticks(places)
        self.axes.yaxis.set_major_formatter(PercentFormatter(1))


class SparsityPage(Page[BackoffModel]):
    title = msg("Sparsity")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table = DataTable(tr("Sparsity"))
        self.table.cell_selected.connect(self._explain)
        self.task.failed.connect(self.table.say)
        self.plot = UnseenPlot()
        body = split((self.table, 9), (self.plot, 11), vertical=True)
        self.build(body, stretch=body)
        workspace.corpus_changed.connect(lambda: self.present(self.subject))

    def clear(self) -> None:
        self.table.say(msg("Counting…"))
        self.plot.orders = []

    def fill(self, model: BackoffModel) -> None:
        def work(progress: Progress) -> list[Sparsity]:
            test = test_text(model, source.corpus, source.held_out, progress) if source else None
            return sparsity(model, test, progress)

        source = self.workspace.project.entry
        self.task.start(work, self._show)

    def _show(self, orders: list[Sparsity]) -> None:
        self.plot.orders = orders
        self.plot.redraw()
        self.table.fill(
            len(orders),
            Column(tr("Order"), [tr("{order}-grams", order=one.order) for one in orders]),
            Column(tr("Possible"), [one.possible for one in orders], _large),
            Column(tr("Seen"), [one.seen for one in orders], ","),
            Column(tr("Stored"), [one.stored for one in orders], _size),
            Column(tr("Full table"), [one.full_table for one in orders], _size),
            Column(tr("Held-out, unseen"), [one.new_share for one in orders], ".1%"),
        )
        self._explain(len(orders) - 1, 0)

    def _explain(self, row: int, column: int) -> None:
        one = self.plot.orders[row]
        known = one.held_out or _EXPLAINERS[column] is not Sparsity.explain_new_share
        self.explain((lambda: _EXPLAINERS[column](one)) if known else None)

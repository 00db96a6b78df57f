"""The searchable table of a model's n-grams."""

import functools

from app.i18n import tr
from app.window.widgets.choice import Choice
from app.window.widgets.layout import row
from app.window.widgets.pages import Page
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label, query_field
from app.window.workspace import Workspace
from core.messages import msg
from core.ngram.backoff import BackoffModel
from core.ngram.browse import Matches, find_ngrams
from core.ngram.model import NgramModel


class BrowsePage(Page[BackoffModel]):
    title = msg("Counts")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._matches: Matches | None = None
        self.field = query_field(tr("Find n-grams: “of the”, “the * of”, “un*” or “<s>”"))
        self.field.textChanged.connect(self.refill)
        self.order = Choice(tr("Order"))
        self.order.activated.connect(self.refill)
        self.table = DataTable(tr("N-grams"))
        self.table.row_selected.connect(self._explain)
        self.task.failed.connect(self.table.say)
        self.total = Label(role="muted")
        search = row(self.field, self.order, stretch=self.field)
        self.build(search, self.table, self.total, stretch=self.table)
        self.setFocusProxy(self.field)

    def clear(self) -> None:
        self._matches = None
        self.table.say(msg("Counting…"))
        self.total.clear()

    def fill(self, model: BackoffModel) -> None:
        self.order.offer((tr("{order}-grams", order=n), n) for n in range(model.trie.order, 0, -1))
        find = functools.partial(find_ngrams, model, self.order.value, self.field.text())
        self.task.start(find, self._show)

    def _show(self, matches: Matches) -> None:
        self._matches, rows = matches, len(matches.ids)
        self.table.empty = tr("No n-gram of this order holds that.")
        self.table.fill(
            rows,
            Column(tr("N-gram"), matches.text, wide=True),
            *[Column(tr("Count"), matches.counts, ",")] * isinstance(matches.model, NgramModel),
            Column(tr("P(last | rest)"), matches.probabilities, "#.3g", bars=True),
        )
        some = tr(
            "Found: {total:,}. The first {count:,} are listed.", total=matches.total, count=rows
        )
        self.total.setText(some if rows < matches.total else tr("Found: {total:,}.", total=rows))
        self.explain(functools.partial(matches.explain, 0) if rows else None)

    def _explain(self, row: int) -> None:
        if self._matches:
            self.explain(functools.partial(self._matches.explain, row))

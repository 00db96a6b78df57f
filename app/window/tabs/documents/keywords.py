"""The keyword tables: each document's heaviest terms, or every term with its df and IDF."""

from app.i18n import tr
from app.window.tabs.documents.page import Weighed, WeightsPage, term_column, weight_column
from app.window.widgets.choice import Choice
from app.window.widgets.layout import row
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label, button
from app.window.workspace import Workspace
from core.documents.keywords import Keywords, keywords
from core.documents.weights import TermWeights
from core.documents.working import explain_idf, explain_weight
from core.messages import msg

_TOPS = (5, 10, 25, 100)


class KeywordsPage(WeightsPage):
    title = msg("Keywords")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._found: Keywords | None = None
        self.kind = Choice(tr("Table"), 26)
        tops = [(tr("Top {count} terms of each document", count=top), top) for top in _TOPS]
        self.kind.offer([*tops, (tr("All terms of the corpus"), None)], 5)
        self.kind.activated.connect(lambda: self.present(self.subject))
        self.table = DataTable(tr("Keywords"))
        self.table.row_selected.connect(self._explain_row)
        self.table.row_activated.connect(self._open)
        self.task.failed.connect(self.table.say)
        gap, export = Label(), button(tr("Export table…"), self.table.export)
        self.build(row(self.kind, gap, export, stretch=gap), self.table, stretch=self.table)

    def clear(self) -> None:
        self._found, self.table.empty = None, ""
        self.table.fill(0)

    def fill(self, subject: Weighed) -> None:
        weights, top = subject.weights, self.kind.value
        if top:
            self.table.say(msg("Finding the heaviest terms…"))
            self.task.start(
                lambda progress: keywords(weights, top, subject.hide_common, progress),
                lambda found: self._show(weights, found),
            )
            return
        self.table.fill(
            len(weights.terms),
            Column(tr("Term"), weights.terms.name, words=True),
            Column("df", weights.counts.df, ","),
            *[Column("IDF", weights.idf, ".3f")] * weights.settings.has_idf,
        )
        self.table.select(0)

    def _show(self, weights: TermWeights, found: Keywords) -> None:
        self._found, self.table.empty = found, tr("No document has any terms.")
        self.table.fill(
            len(found.ranks),
            Column(
                tr("Document"), lambda row: weights.corpus.title(found.documents[row]), wide=True
            ),
            term_column(weights, found),
            Column(tr("Count"), found.counts, ","),
            Column("df", found.df, ","),
            *[Column("IDF", found.idf, ".3f")] * weights.settings.has_idf,
            weight_column(weights, found),
        )
        self.table.select(0)

    def _explain_row(self, row: int) -> None:
        assert self.subject
        weights, found = self.subject.weights, self._found
        if found:
            self.explain(lambda: explain_weight(weights, found.documents[row], found.columns[row]))
        else:
            self.explain(lambda: explain_idf(weights, row))

    def _open(self, row: int) -> None:
        if self._found:
            self.document_wanted.emit(int(self._found.documents[row]))

"""Collocations, and the keywords of one group of documents against another."""

from app.i18n import shown, tr
from app.window.tabs.corpus.group_choice import GroupChoice
from app.window.tabs.corpus.loader import Loader
from app.window.tabs.corpus.page import CorpusPage, Viewed
from app.window.widgets.form import SettingsForm
from app.window.widgets.layout import row
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label, query_field
from app.window.workspace import Workspace
from core.messages import msg
from core.progress import Progress
from core.text.association import (
    MEASURES,
    Associations,
    CollocationSettings,
    collocations,
    keywords,
)
from core.text.frequencies import per_million


class AssociationsPage(CorpusPage):
    """A table of scored words. A click on a score explains that score."""

    def __init__(self, workspace: Workspace, loader: Loader) -> None:
        super().__init__(workspace, loader)
        self.found: Associations | None = None
        self.table = DataTable(shown(self.title))
        self.table.row_selected.connect(self._explain_row)
        self.task.failed.connect(self.table.say)
        self._measures: dict[int, str] = {}  # by column
        self._ranking = "log-likelihood"

    def clear(self) -> None:
        self.found = None
        self.table.say(msg("Counting…"))

    def list_rows(
        self, found: Associations, ranking: str, measures: list[str], *columns: Column
    ) -> None:
        self.found, self._ranking = found, ranking
        self._measures = dict(enumerate(measures, len(columns)))
        self.table.empty = tr("Nothing occurs often enough.")
        scores = (Column(shown(MEASURES[name]), found.scores[name], ",.2f") for name in measures)
        self.table.fill(len(found), *columns, *scores)
        self.explain(None)
        self.table.select(0)

    def _explain_row(self, row: int) -> None:
        if found := self.found:
            measure = self._measures.get(self.table.currentIndex().column(), self._ranking)
            self.explain(lambda: found.explain(row, measure))


class CollocationsPage(AssociationsPage):
    title = msg("Collocations")

    def __init__(self, workspace: Workspace, loader: Loader) -> None:
        super().__init__(workspace, loader)
        self.query = query_field(tr("A word; or leave this empty for the strongest adjacent pairs"))
        self.query.textChanged.connect(self.refill)
        self.forms = [
            SettingsForm(CollocationSettings(), [name]) for name in ("measure", "span", "min_count")
        ]
        for form in self.forms:
            form.changed.connect(self.refill)
        self.build(self.query, row(*self.forms), self.table, stretch=self.table)

    def fill(self, viewed: Viewed) -> None:
        values = {
            name: form.settings().record()[name] for form in self.forms for name in form.fields
        }
        settings, text = CollocationSettings().updated(values), self.query.text()
        self.forms[1].setEnabled(bool(text.strip()))

        def work(progress: Progress) -> Associations:
            return collocations(
                viewed.stream(progress), viewed.reading.forms(text), settings, progress
            )

        def show(found: Associations) -> None:
            self.list_rows(
                found,
                settings.measure,
                list(MEASURES),
                Column(
                    tr("Collocate") if text.strip() else tr("Pair"),
                    found.name,
                    wide=True,
                    words=True,
                ),
                Column(tr("Together"), found.observed, ","),
                Column(tr("Expected"), found.expected, ",.2f"),
            )

        self.task.start(work, show)


class KeywordsPage(AssociationsPage):
    title = msg("Keywords")

    def __init__(self, workspace: Workspace, loader: Loader) -> None:
        super().__init__(workspace, loader)
        self.group, self.other = GroupChoice(), GroupChoice(tr("All the others"))
        self.group.changed.connect(self._compare)
        self.other.changed.connect(self._compare)
        choices = row(Label(tr("Words of")), self.group, Label(tr("against")), self.other)
        self.build(choices, self.table, stretch=self.table)

    def clear(self) -> None:
        super().clear()
        self.group.show_corpus(None)
        self.other.show_corpus(None)

    def fill(self, viewed: Viewed) -> None:
        self.group.show_corpus(viewed.corpus)
        self.other.show_corpus(viewed.corpus)
        self._compare()

    def _compare(self) -> None:
        assert self.subject
        viewed, masks = self.subject, (self.group.documents(), self.other.documents())
        self.task.start(lambda progress: keywords(viewed.stream(progress), *masks), self._show)

    def _show(self, found: Associations) -> None:
        rates = (
            per_million(found.observed, found.places),
            per_million(found.elsewhere, found.total - found.places),
        )
        self.list_rows(
            found,
            "log-likelihood",
            ["log-likelihood"],
            Column(tr("Word"), found.name, wide=True, words=True),
            Column(tr("Here"), found.observed, ","),
            Column(tr("Per million"), rates[0], ",.1f"),
            Column(tr("There"), found.elsewhere, ","),
            Column(tr("Per million"), rates[1], ",.1f"),
        )

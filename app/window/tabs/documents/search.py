"""Search as you type, by cosine, BM25 or Best match."""

import functools

from PySide6.QtWidgets import QButtonGroup, QRadioButton

from app.i18n import shown, tr
from app.window.jobs import Lane, Task
from app.window.tabs.documents.hits import HitList
from app.window.tabs.documents.page import Weighed, WeightsPage
from app.window.widgets.layout import column, row, split
from app.window.widgets.text import ElidedLabel, button, query_field
from app.window.widgets.viewer import DocumentViewer
from app.window.workspace import Workspace
from core.documents.listing import Entry, list_hits
from core.documents.marks import marked_page
from core.documents.query import Query, read_query
from core.documents.rankers import ranker_beside
from core.documents.search import Ranker, Results
from core.documents.working import explain_weight
from core.messages import msg, plural
from core.progress import Progress

_FIRST_HITS, _MOST_HITS = 50, 1000
_RANKINGS = {
    "cosine": (msg("Cosine"), msg("The cosine between the query and the weights on show.")),
    "bm25": (msg("BM25"), msg("The sum of the BM25 weights of the query's terms.")),
    "best": (
        msg("Best match"),
        msg("BM25 with stems, latent topics and feedback. It finds related words too."),
    ),
}


class SearchPage(WeightsPage):
    title = msg("Search")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.found: Results | None = None
        self._rankers: dict[str, Ranker] = {}
        self._preparing, self._awaited = Task(workspace.jobs, Lane.LOADING, self), ""
        self.query = query_field(tr("Search the documents"))
        self.query.textChanged.connect(lambda: self._search())
        self.rankings: dict[str, QRadioButton] = {}
        group = QButtonGroup(self)
        for name, (label, help) in _RANKINGS.items():
            one = self.rankings[name] = QRadioButton(shown(label))
            one.setToolTip(shown(help))
            one.setChecked(name == "cosine")
            group.addButton(one)
        group.buttonClicked.connect(lambda: self._search())
        self.count, self.hits, self.viewer = ElidedLabel(role="muted"), HitList(), DocumentViewer()
        self.hits.row_selected.connect(self._open)
        self.hits.row_activated.connect(
            lambda row: self.document_wanted.emit(self.hits.entries[row].hit.document)
        )
        self.viewer.text.key_clicked.connect(self._explain_term)
        self.more = button(tr("Show more"), lambda: self._search(_MOST_HITS))
        self._document = 0
        for task in (self.task, self._preparing):
            task.failed.connect(lambda message: self._say(shown(message)))
        self._preparing.cancelled.connect(lambda: self._say(tr("Type to search.")))
        listing = column(self.hits, self.more, stretch=self.hits)
        body = split((listing, 4), (self.viewer, 3))
        tools = row(self.query, *self.rankings.values(), stretch=self.query)
        self.build(tools, self.count, body, stretch=body)
        self.setFocusProxy(self.query)

    def clear(self) -> None:
        self._preparing.cancel()
        self._say("")

    def present(self, subject: Weighed | None) -> None:
        """Best match takes the longest to prepare, and no formula changes it."""

        def basis(ranker: Ranker | Weighed) -> tuple:
            return ranker.weights.corpus, ranker.weights.counts.settings.view

        best = self._rankers.get("best")
        self._rankers = {"best": best} if best and subject and basis(best) == basis(subject) else {}
        super().present(subject)

    def fill(self, subject: Weighed) -> None:
        self._search()

    def _say(self, text: str) -> None:
        self.found = None
        self.count.clear()
        self.hits.show_hits([], (), text)
        self.viewer.clear()
        self.more.hide()
        self.explain(None)

    def _search(self, top: int = _FIRST_HITS) -> None:
        self.task.cancel()
        name = next(name for name, one in self.rankings.items() if one.isChecked())
        text, ranker = self.query.text(), self._rankers.get(name)
        if not ranker:
            self._prepare(name)
            return
        if not text.strip():
            self._say(tr("Type to search."))
            return

        def work(progress: Progress) -> tuple[Query, Results, list[Entry]]:
            query = read_query(ranker.weights.terms, text, typing=True)
            found = ranker.rank(query, top)
            return query, found, list_hits(found, progress)

        self.task.start(work, lambda result: self._show(*result))

    def _prepare(self, name: str) -> None:
        def adopt(ranker: Ranker) -> None:
            self._rankers[name] = ranker
            self._search()

        if self.subject and not (self._preparing.busy and name == self._awaited):
            self._awaited = name
            self._say(tr("Preparing the search…"))
            work = functools.partial(ranker_beside, self.subject.weights, name)
            self._preparing.start(work, adopt, msg("Preparing the search"))

    def _show(self, query: Query, found: Results, entries: list[Entry]) -> None:
        self._say("")
        self.found = found
        parts = [
            plural(
                "{count:,} document matches",
                "{count:,} documents match",
                count=found.matches,
            )
        ]
        if query.completed:
            parts.append(msg("the last word is read as “{word}”", word=query.completed))
        if query.unknown:
            parts.append(msg("none has: {words}", words=", ".join(query.unknown)))
        if query.left_out:
            parts.append(msg("left out: {words}", words=", ".join(query.left_out)))
        self.count.setText(" · ".join(map(shown, parts)))
        empty = tr("No document has any of these words.")
        if query.left_out and not query.unknown:
            empty = tr("These words are all left out, as stop words or by a limit.")
        self.hits.show_hits(entries, set(query.columns.tolist()), empty)
        self.more.setVisible(len(entries) == _FIRST_HITS)
        self.hits.select(0)

    def _open(self, row: int) -> None:
        assert self.found
        found, entry = self.found, self.hits.entries[row]
        self._document = entry.hit.document
        pages = functools.partial(
            marked_page, found.weights.counts, self._document, entry.strengths
        )
        self.viewer.open(
            entry.title, pages, entry.snippet.page, self.hits.asked, entry.snippet.token
        )
        self.explain(lambda: found.explain(entry.hit))

    def _explain_term(self, column: int) -> None:
        assert self.found
        self.explain(functools.partial(explain_weight, self.found.weights, self._document, column))

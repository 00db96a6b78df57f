"""Some words' cosines with each other, and the odd one out."""

from app.i18n import shown, tr
from app.window.tabs.embeddings.page import Shown, VectorsPage, dots_of
from app.window.widgets.cards import Card
from app.window.widgets.layout import row, split
from app.window.widgets.scatter.widget import Scatter
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import query_field
from app.window.workspace import Workspace
from core.embeddings.projection import Layout
from core.embeddings.questions import Company
from core.explanation import figure
from core.messages import Message, msg
from core.progress import Progress

_HINT = msg("Type two words for their similarity, or more to find the odd one out.")


class SimilarityPage(VectorsPage):
    title = msg("Similarity")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.company: Company | None = None
        self.task.failed.connect(self._say)
        self.query = query_field(tr("Two or more words, such as: breakfast dinner lunch river"))
        self.query.textEdited.connect(self.refill)
        self.setFocusProxy(self.query)
        self.cosine, self.one_hot = Card(workspace, tr("Cosine")), Card(workspace, tr("As one-hot"))
        self.odd = Card(workspace, tr("Odd one out"))
        self.table = DataTable(tr("Cosines"), grid=True)
        self.table.cell_selected.connect(self._explain)
        self.map = Scatter(tr("Map of these words"), words=True)
        body = split((self.table, 2), (self.map, 3), vertical=True)
        self.build(self.query, row(self.cosine, self.one_hot, self.odd), body, stretch=body)

    def clear(self) -> None:
        self._say(_HINT)

    def fill(self, subject: Shown) -> None:
        model, text = subject.model, self.query.text()

        def work(progress: Progress) -> tuple[Company, Layout]:
            company = Company(model.vectors, model.find_each(text))
            return company, company.layout()

        if text.strip():
            self.task.start(work, self._show)
        else:
            self.task.cancel()
            self.clear()

    def turned_to(self) -> None:
        super().turned_to()
        self._explain(0, 2)

    def _show(self, found: tuple[Company, Layout]) -> None:
        assert self.subject
        company, layout = found
        self.company, names = company, list(map(company.vectors.name, company.rows))
        cosines, several = company.cosines, len(names) > 2
        odd = frozenset([company.odd] * several)
        self.table.fill(
            len(names),
            Column(tr("Word"), names, words=True, marked=odd),
            *(Column(name, cosines[i].tolist(), ".3f") for i, name in enumerate(names)),
            *[Column(tr("Mean"), company.fits.tolist(), ".3f", strong=True)] * several,
        )
        self.map.show_dots(dots_of(company.vectors.name, layout)._replace(to_scale=True))
        self.map.mark(list(odd))
        pair = self.subject.explainer(*company.rows[:2])
        self.cosine.caption.setText(tr("Cosine of {a} and {b}", a=names[0], b=names[1]))
        self.cosine.show_value(figure(cosines[0, 1], ".3f"), pair)
        self.one_hot.show_value("0", pair)
        if several:
            self.odd.show_value(names[company.odd], lambda: company.explain(company.odd))
        else:
            self.odd.show_value("–")
        self._explain(company.odd, 0) if several else self._explain(0, 2)

    def _say(self, reason: Message) -> None:
        self.company = None
        self.table.fill(0)
        self.map.say(shown(reason))
        self.cosine.caption.setText(tr("Cosine"))
        for card in (self.cosine, self.one_hot, self.odd):
            card.show_value("–")
        self.explain(None)

    def _explain(self, place: int, column: int) -> None:
        if (company := self.company) and self.subject:
            if 0 < column <= len(company.rows):
                self.explain(self.subject.explainer(company.rows[place], company.rows[column - 1]))
            else:
                self.explain(lambda: company.explain(place))

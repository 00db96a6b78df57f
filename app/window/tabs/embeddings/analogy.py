"""An analogy, with its answers and its two arrows."""

from PySide6.QtWidgets import QLineEdit

from app.i18n import shown, tr
from app.window.tabs.embeddings.page import Shown, VectorsPage, dots_of, list_words
from app.window.widgets.layout import row, split
from app.window.widgets.scatter.widget import Scatter
from app.window.widgets.table import DataTable
from app.window.widgets.text import Label, query_field
from app.window.workspace import Workspace
from core.embeddings.questions import Analogy
from core.embeddings.vectors import Neighbour
from core.messages import Message, msg
from core.progress import Progress

_ANSWERS = 10
_HINT = msg(
    "Type three words. The step from the first to the second is taken again from the third."
)


class AnalogyPage(VectorsPage):
    title = msg("Analogy")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.analogy: Analogy | None = None
        self.answers: list[Neighbour] = []
        self.task.failed.connect(self._say)
        self.words: list[QLineEdit] = list(map(query_field, (tr("man"), tr("king"), tr("woman"))))
        for field in self.words:
            field.textEdited.connect(self.refill)
        self.setFocusProxy(self.words[0])
        self.map = Scatter(tr("Analogy"), words=True)
        self.table = DataTable(tr("Answers"))
        self.table.row_selected.connect(self._draw)
        a, b, c = self.words
        question = row(a, Label(tr("is to")), b, Label(tr("as")), c, Label(tr("is to …")))
        body = split((self.map, 7), (self.table, 3))
        self.build(question, body, stretch=body)

    def clear(self) -> None:
        self._say(_HINT)

    def fill(self, subject: Shown) -> None:
        model, words = subject.model, [field.text() for field in self.words]

        def work(progress: Progress) -> tuple[Analogy, list[Neighbour]]:
            a, b, c = map(model.find, words)
            analogy = Analogy(model.vectors, (a, b, c))
            return analogy, analogy.answers(_ANSWERS)

        if all(map(str.strip, words)):
            self.task.start(work, self._show)
        else:
            self.task.cancel()
            self.clear()

    def turned_to(self) -> None:
        super().turned_to()
        self._draw(int(next(iter(self.table.selected_rows()), 0)))

    def _show(self, found: tuple[Analogy, list[Neighbour]]) -> None:
        self._say(msg("There is no other word to answer with."))
        self.analogy, self.answers = found
        list_words(self.table, tr("Answer"), self.answers)
        self.table.select(0)

    def _draw(self, place: int) -> None:
        if (analogy := self.analogy) and self.answers:
            answer = self.answers[place]
            layout = analogy.layout(answer, self.answers)
            a, b, c, d = layout.places_of([*analogy.rows, answer.id])
            self.map.show_dots(dots_of(analogy.vectors.name, layout))
            self.map.mark([d, a, b, c], [(a, b), (c, d)])
            self.explain(lambda: analogy.explain(answer))

    def _say(self, reason: Message) -> None:
        self.analogy = None
        self.table.fill(0)
        self.map.say(shown(reason))
        self.explain(None)

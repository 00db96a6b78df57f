"""The model on show, judged by the user's word pairs and analogies."""

from PySide6.QtWidgets import QStackedWidget

from app.i18n import shown, tr
from app.window.jobs import Lane, Task
from app.window.tabs.embeddings.judges import Judges
from app.window.tabs.embeddings.page import Shown, VectorsPage
from app.window.widgets.layout import column, row, split
from app.window.widgets.scatter.dots import Dots
from app.window.widgets.scatter.widget import Scatter
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import ElidedLabel, button
from app.window.workspace import Workspace
from core.embeddings.evaluation import Score, evaluate
from core.embeddings.questions import Analogy
from core.messages import msg
from core.progress import Progress


class ScoresPage(VectorsPage):
    title = msg("Scores")

    def __init__(self, workspace: Workspace, judges: Judges) -> None:
        super().__init__(workspace)
        self.judges = judges
        self.scores: list[Score] = []
        self._open: Score | None = None
        self.task = Task(workspace.jobs, Lane.LOADING, self)
        self.table, self.items = DataTable(tr("Scores")), DataTable(tr("Analogies"), compact=True)
        self.table.cell_selected.connect(self._select)
        self.task.failed.connect(self.table.say)
        self.task.cancelled.connect(lambda: self.table.say(msg("The scores were not worked out.")))
        self.items.row_selected.connect(self._explain_item)
        self.pairs = Scatter(tr("Word pairs"))
        self.pairs.point_clicked.connect(self._explain_item)
        self.detail, self.stack = QStackedWidget(), QStackedWidget()
        self.detail.addWidget(self.pairs)
        self.detail.addWidget(self.items)
        hint = ElidedLabel(tr("Select a file, then any of its items."), "muted")
        buttons = button(tr("Add files…"), judges.add), button(tr("Remove all"), judges.forget)
        body = split((self.table, 1), (self.detail, 2), vertical=True)
        about = tr("Judge the vectors by people's ratings, or by analogies.")
        self.stack.addWidget(judges.placeholder(tr("How good are they?"), about))
        self.stack.addWidget(column(body, row(hint, *buttons, stretch=hint), stretch=body))
        self.build(self.stack, stretch=self.stack)
        judges.changed.connect(lambda: self.present(self.subject))

    def clear(self) -> None:
        self.scores, self._open = [], None
        self.table.say(msg("Working out the scores…"))
        self.items.fill(0)
        self.pairs.say("")
        self.stack.setCurrentIndex(bool(self.judges.files))

    def fill(self, subject: Shown) -> None:
        files = list(self.judges.files)

        def work(progress: Progress) -> list[Score]:
            return [evaluate(subject.model, one, progress) for one in files]

        if files:
            self.task.start(work, self._show, self.title)

    def _show(self, scores: list[Score]) -> None:
        self.scores = scores
        self.table.fill(
            len(scores),
            Column(tr("File"), [score.judgements.name for score in scores]),
            Column(tr("Measure"), [shown(score.measure) for score in scores]),
            Column(tr("Score"), [score.value for score in scores], ".3f", strong=True),
            Column(tr("Coverage"), [score.coverage for score in scores], ".1%"),
            Column(tr("Items"), [score.total for score in scores], ","),
        )
        self.table.select(len(scores) - 1)

    def _select(self, place: int, column: int) -> None:
        score = self.scores[place]
        self.explain(score.explain_coverage if column >= 3 else score.explain)
        if score is self._open:
            return
        self._open, name = score, score.vectors.name
        self.detail.setCurrentWidget(self.items if score.judgements.questions else self.pairs)
        if score.judgements.questions:
            right = score.right
            self.items.empty = tr("No item has vectors for all its words.")
            self.items.fill(
                len(right),
                Column(
                    tr("Analogy"), lambda i: "{} : {} = {} : ?".format(*map(name, score.rows[i]))
                ),
                Column(tr("Expected"), lambda i: name(score.rows[i, 3])),
                Column(tr("Answer"), lambda i: name(score.results[i]), words=True),
                Column(tr("Correct"), lambda i: "✓" * int(right[i])),
            )
        elif len(score.covered):
            captions = tr("People's score"), tr("Cosine")
            self.pairs.show_dots(Dots(score.points, score.pair_name, captions, labelled=40))
        else:
            self.pairs.say(tr("No item has vectors for all its words."))

    def _explain_item(self, item: int) -> None:
        if not ((score := self._open) and self.subject):
            return
        if score.judgements.pairs:
            self.pairs.mark([item])
            self.explain(self.subject.explainer(*score.rows[item].tolist()))
        else:
            analogy = Analogy(score.vectors, tuple(score.rows[item, :3].tolist()))
            self.explain(lambda: analogy.explain(analogy.answer(int(score.results[item]))))

"""A sweep: quality against training time, with one thing changed from run to run."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QCheckBox, QStackedWidget

from app.i18n import shown, tr
from app.window.jobs import Task
from app.window.tabs.embeddings.judges import Judges
from app.window.tabs.embeddings.page import Shown, VectorsPage
from app.window.widgets.choice import Choice
from app.window.widgets.form import summary
from app.window.widgets.layout import column, row, split
from app.window.widgets.scatter.dots import Dots
from app.window.widgets.scatter.widget import Scatter
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import ElidedLabel, Label, button
from app.window.workspace import Workspace
from core.embeddings.judgements import Judgements
from core.embeddings.settings import EmbeddingSettings
from core.embeddings.sweep import VARIED, Outcome, judge, plan, sweep
from core.embeddings.table import embedding_table
from core.embeddings.vectors import EmbeddingModel
from core.messages import msg
from core.neural.settings import NeuralSettings
from core.progress import Progress


class SweepPage(VectorsPage):
    title = msg("Sweep")

    def __init__(
        self,
        workspace: Workspace,
        judges: Judges,
        settings: Callable[[], EmbeddingSettings],
        task: Task,
    ) -> None:
        super().__init__(workspace)
        self.judges, self._settings, self._running = judges, settings, task
        self.outcomes: list[Outcome] = []
        self._files: list[Judgements] = []
        self._runs = 0  # the outcomes after so many are the project's models
        self._plotted: list[int] = []
        self.varied, self.file = Choice(tr("What to vary"), 9), Choice(tr("The file to show"), 14)
        self.varied.offer((shown(label), name) for name, label in VARIED.items())
        self.file.activated.connect(self._draw)
        self.file.activated.connect(lambda: self.explain(None))
        self.others = QCheckBox(tr("Add the project's vectors"))
        self.others.setChecked(True)
        self.others.setToolTip(tr("Those trained or imported here, and neural models' tables."))
        self.start_button = button(tr("Run the sweep"), self.start, "main")
        self.plot, self.table = (
            Scatter(tr("Quality against training time")),
            DataTable(tr("Sweep"), compact=True),
        )
        self.plot.point_clicked.connect(lambda point: self.table.select(self._plotted[point]))
        self.table.cell_selected.connect(self._explain)
        self.caption, gap = ElidedLabel(role="muted"), Label()
        tools = row(
            Label(tr("Vary")), self.varied, self.others, gap, self.start_button, stretch=gap
        )
        body = split((self.plot, 3), (self.table, 2), vertical=True)
        foot = row(self.caption, self.file, stretch=self.caption)
        self.stack = QStackedWidget()
        about = tr("Train several models, and judge each by word pairs or analogies.")
        self.stack.addWidget(judges.placeholder(tr("What does more time buy?"), about))
        self.stack.addWidget(column(tools, body, foot, stretch=body))
        self.build(self.stack, stretch=self.stack)
        for signal in (judges.changed, task.busy_changed, workspace.changed):
            signal.connect(self._refresh)
        workspace.replaced.connect(self._reset)
        self._reset()

    def clear(self) -> None:
        """A sweep stays, whichever model is on show."""

    def fill(self, subject: Shown) -> None:
        """The same."""

    def start(self) -> None:
        project, corpus = self.workspace.project, self.workspace.corpus
        assert corpus
        rest = [
            entry.corpus
            for entry in project.corpora
            if entry.corpus is not corpus and not entry.lesson
        ]
        runs = plan(self.varied.value, self._settings(), [corpus, *rest])
        entries = project.models * self.others.isChecked()
        self._reset()
        self._files = files = list(self.judges.files)
        self._runs = len(runs)
        self.file.offer((one.name, place) for place, one in enumerate(files))
        values = {"varied": VARIED[self.varied.value], "settings": summary(self._settings())}
        made = tr("{varied} varied, on {corpus}, from: {settings}", corpus=corpus.name, **values)
        self._made = corpus.id, made
        self.plot.say(tr("Training the first model…"))

        def work(progress: Progress) -> None:
            for outcome in sweep(runs, files, progress):
                progress.publish(outcome)
            for entry in entries * (not progress.stopped):
                neural = isinstance(entry.model.record.settings, NeuralSettings)
                model = embedding_table(entry.model) if neural else entry.model
                if isinstance(model, EmbeddingModel):
                    progress.publish(judge(entry.name, model, files, progress))

        self._running.start(work, lambda _: None, self.title, self._add, can_stop=True)

    def _refresh(self) -> None:
        self.stack.setCurrentIndex(bool(self.judges.files or self.outcomes))
        ready = self.workspace.corpus and self.judges.files and not self._running.busy
        self.start_button.setEnabled(bool(ready))
        corpus_id, made = self._made
        if made and corpus_id != (self.workspace.corpus and self.workspace.corpus.id):
            made = tr("Not of the corpus as it is now. {made}", made=made)
        self.caption.setText(made)
        self.file.setVisible(len(self._files) > 1)
        if not self.outcomes and not self._running.busy:
            self.plot.say(tr("Each run takes the settings on the left, with one thing changed."))

    def _reset(self) -> None:
        self.outcomes, self._files = [], []
        self.table.fill(0)
        self._made = "", ""  # the corpus's id, and a line on how
        self._refresh()

    def _add(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        self._draw()

    def _draw(self) -> None:
        outcomes, file = self.outcomes, self.file.value
        names = [shown(one.name) for one in outcomes]
        seconds = [math.nan if one.seconds is None else one.seconds for one in outcomes]
        marks = [one.marks[file][:2] if one.marks else (math.nan,) * 2 for one in outcomes]
        values, coverages = np.reshape(marks, (-1, 2)).T
        problems = [shown(one.problem or "") for one in outcomes]
        self.table.fill(
            len(outcomes),
            Column(tr("Run"), names),
            Column(tr("Seconds"), seconds, ",.1f"),
            Column(tr("Score"), values.tolist(), ".3f", strong=True),
            Column(tr("Coverage"), coverages.tolist(), ".1%"),
            *[Column(tr("Problem"), problems, wide=True)] * any(problems),
        )
        points = np.column_stack([seconds, values])
        plotted = self._plotted = np.flatnonzero(np.isfinite(points).all(axis=1)).tolist()
        if not plotted:
            self.plot.say(tr("No run has a score yet: the vectors cover too little of the file."))
            return
        captions = tr("Seconds of training"), tr("Score on {name}", name=self._files[file].name)
        groups = (np.array(plotted) >= self._runs).astype(int)
        legend = [tr("This sweep"), tr("The project's vectors")][: groups.max() + 1]
        self.plot.show_dots(
            Dots(points[plotted], lambda i: names[plotted[i]], captions, groups, legend)
        )

    def _explain(self, place: int, column: int) -> None:
        if marks := self.outcomes[place].marks:
            mark = marks[self.file.value]
            self.explain(lambda: mark.coverage_explanation if column == 3 else mark.explanation)
        else:
            self.explain(None)

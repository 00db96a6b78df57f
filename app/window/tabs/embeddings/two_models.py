"""One word's neighbours in two models, side by side."""

import functools

from app.i18n import tr
from app.window.tabs.embeddings.page import NEIGHBOURS, Shown, WordPage, list_words, shown_of
from app.window.widgets.choice import Choice
from app.window.widgets.layout import row
from app.window.widgets.table import DataTable
from app.window.widgets.text import ElidedLabel, Label
from app.window.workspace import Workspace
from core.embeddings.questions import Side, side_by_side
from core.embeddings.vectors import EmbeddingModel
from core.messages import msg


class TwoModelsPage(WordPage):
    title = msg("Two models")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._sides: list[tuple[Shown, Side]] = []
        self._other: Shown | None = None
        self.other = Choice(tr("The other model"), 18)
        self.other.activated.connect(self.show_word)
        self.tables = DataTable(tr("Neighbours in this model")), DataTable(tr("In the other"))
        for side, table in enumerate(self.tables):
            table.row_selected.connect(functools.partial(self._explain, side))
            table.row_activated.connect(functools.partial(self._choose, side))
        self.caption = ElidedLabel(role="muted")
        tools, body = (
            row(self.query, Label(tr("beside")), self.other, stretch=self.query),
            row(*self.tables),
        )
        self.build(tools, body, self.caption, stretch=body)
        workspace.models_changed.connect(self._models_changed)

    def clear(self) -> None:
        self._sides = []
        self.caption.clear()
        for table in self.tables:
            table.say(msg("Type a word to see its neighbours."))

    def fill(self, subject: Shown) -> None:
        self.show_word()

    def show_word(self) -> None:
        self.task.cancel()
        self.clear()
        if not self.subject:
            self._other = None
            return
        project, word = self.workspace.project, self.query.text()
        entries = (e for e in reversed(project.models) if isinstance(e.model, EmbeddingModel))
        self.other.offer((e.name, e.id) for e in entries if e.model is not self.subject.model)
        self.other.setEnabled(bool(self.other.count()))
        entry = project.find_model(self.other.value or "")
        self._other = shown_of(self.workspace, entry, self._other)
        both = [self.subject, *filter(None, [self._other])]
        if not entry:
            self.tables[1].say(msg("Train or import a second model to set beside this one."))
        if word.strip():
            self.task.start(
                lambda _: side_by_side([one.model for one in both], word, NEIGHBOURS),
                lambda sides: self._show(list(zip(both, sides, strict=True))),
            )

    def _models_changed(self) -> None:
        if not self.isVisible():  # so that a deleted model is let go of
            self._other = None
            self.clear()
        self.renew()

    def _show(self, sides: list[tuple[Shown, Side]]) -> None:
        self._sides, headers = sides, (tr("In this model"), tr("In the other"))
        for table, header, (_, side) in zip(self.tables, headers, sides, strict=False):
            if side.problem:
                table.say(side.problem)
            else:
                list_words(table, header, side.neighbours, side.shared)
        if len(sides) == 2 and all(side.neighbours for _, side in sides):
            count = len(sides[0][1].shared)
            self.caption.setText(
                tr("Shaded: the neighbours that both have ({count}).", count=count)
            )
        if sides[0][1].neighbours:
            self._explain(0, 0)

    def _explain(self, which: int, place: int) -> None:
        subject, side = self._sides[which]
        self.explain(subject.explainer(side.row, side.neighbours[place].id))

    def _choose(self, which: int, place: int) -> None:
        self.word_changed.emit(self._sides[which][1].neighbours[place].word)

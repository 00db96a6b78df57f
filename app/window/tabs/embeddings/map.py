"""The map of words, beside one word's neighbours."""

from itertools import chain

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from app.i18n import shown, tr
from app.window.jobs import Lane, Task
from app.window.tabs.embeddings.page import NEIGHBOURS, Shown, WordPage, dots_of, list_words
from app.window.widgets import dialogs
from app.window.widgets.choice import Choice
from app.window.widgets.host import request_save
from app.window.widgets.layout import column, row, split
from app.window.widgets.scatter.widget import Scatter
from app.window.widgets.table import DataTable
from app.window.widgets.text import ElidedLabel, Label, button, menu_button
from app.window.workspace import Workspace
from core.embeddings.chart import Chart, Wish, chart
from core.embeddings.projection import Layout
from core.embeddings.training import LIVE_WORDS
from core.embeddings.vectors import Neighbour
from core.messages import Message, msg
from core.progress import Progress
from core.storage.tables import write_table

_MARKED = 10
_USUAL_SIZE = LIVE_WORDS  # so that the map goes on from the last frame of training
_SIZES = (200, _USUAL_SIZE, 3000, 10_000, 50_000)


class MapPage(WordPage):
    title = msg("Map")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart: Chart | None = None
        self._like: Layout | None = None
        self.neighbours: list[Neighbour] = []
        self._row, self._rows = 0, np.arange(0)  # the word; the words of the dots
        self._group: np.ndarray | None = None  # the words of a lasso
        self._drawing = Task(workspace.jobs, Lane.LOADING, self)
        self._drawing.failed.connect(self._show_no_map)
        self._drawing.cancelled.connect(lambda: self._show_no_map(msg("The map was not made.")))
        self.task.failed.connect(self._show_none)
        self.map = Scatter(tr("Map of words"), words=True)
        self.map.can_lasso = True
        self.map.point_clicked.connect(self._click)
        self.map.lassoed.connect(self._project_again)
        self.query.returnPressed.connect(self.map.zoom_to_marked)
        self.table = DataTable(tr("Nearest neighbours"))
        self.table.row_selected.connect(self._explain)
        self.table.row_activated.connect(
            lambda at: self.word_changed.emit(self.neighbours[at].word)
        )
        body = split((self.map, 7), (column(self.query, self.table, stretch=self.table), 3))
        self.build(self._choices(), self._axes(), body, self._tools(), stretch=body)

    def _choices(self) -> QWidget:
        self.method, self.sizes = Choice(tr("Projection"), 6), Choice(tr("Words on the map"), 9)
        self.colour = Choice(tr("Colour by"), 12)
        self.method.offer([(tr("PCA"), "pca"), (tr("t-SNE"), "tsne"), (tr("Own axes"), "axes")])
        self.colour.offer(
            [
                (tr("Colour by cluster"), "cluster"),
                (tr("Colour by frequency"), "frequency"),
                (tr("One colour"), ""),
            ]
        )
        self.method.activated.connect(self.refill)
        self.sizes.activated.connect(self._ungroup)
        self.colour.activated.connect(self._recolour)
        exports = {tr("Picture…"): self.map.save, tr("Coordinates…"): self.export}
        gap = Label()
        return row(
            self.method,
            self.sizes,
            self.colour,
            gap,
            menu_button(tr("Export"), exports),
            stretch=gap,
        )

    def _axes(self) -> QWidget:
        hints = tr("Left: war"), tr("Right: peace"), tr("Bottom: past"), tr("Top: future")
        self.ends = [QLineEdit(placeholderText=hint) for hint in hints]
        for field in self.ends:
            field.setAccessibleName(field.placeholderText())
            field.textEdited.connect(self.refill)
        left, right, bottom, top = self.ends
        self.axes = row(left, Label("↔"), right, Label(" "), bottom, Label("↕"), top)
        self.axes.hide()
        return self.axes

    def _tools(self) -> QWidget:
        self.hint = ElidedLabel(role="muted")
        tip = tr(
            "Draw a loop round some words to map them by themselves. Shift and drag does it too."
        )
        self.lasso = button(tr("Lasso"), lambda: None, tip=tip)
        self.lasso.setCheckable(True)
        self.lasso.toggled.connect(self._arm)
        zoom = button(tr("Zoom to word"), self.map.zoom_to_marked)
        return row(
            self.hint, self.lasso, zoom, button(tr("Whole map"), self._show_all), stretch=self.hint
        )

    def clear(self) -> None:
        self._drawing.cancel()
        self._group = self._like = None
        self._show_no_map(msg("Making the map…"))
        self._show_none(msg("Click a word on the map, or type one, to see its neighbours."))

    def fill(self, subject: Shown) -> None:
        total, wanted = len(subject.model.vectors), self.sizes.value or _USUAL_SIZE
        sizes = [size for size in _SIZES if size < total] + [total] * (total <= _SIZES[-1])
        entries = [(tr("{count:,} words", count=size), size) for size in sizes]
        self.sizes.offer(entries, wanted if wanted in sizes else min(total, _USUAL_SIZE))
        self.axes.setVisible(self.method.value == "axes")
        rows = np.arange(self.sizes.value) if self._group is None else self._group
        ends = tuple(field.text() for field in self.ends)
        wish = Wish(rows, self.method.value, self.colour.value, ends, self._like)
        self._show_no_map(msg("Making the map…"))
        slow = self.title if wish.method == "tsne" else None

        def done(made: Chart) -> None:
            self._draw(made)
            if self.colour.value != wish.colour:  # it was changed meanwhile
                self._recolour()

        self._drawing.start(lambda progress: chart(subject.model, wish, progress), done, slow)

    def keep_axes(self, like: Layout | None) -> None:
        """Let the axes point as they did in the last frame of training."""
        self._like = like
        if self.isVisible():
            self.refill()

    def show_word(self) -> None:
        if not self.subject:
            return
        model, word = self.subject.model, self.query.text()

        def work(progress: Progress) -> tuple[int, list[Neighbour]]:
            row = model.find(word)
            return row, model.vectors.neighbours(row, NEIGHBOURS)

        if word.strip():
            self.task.start(work, self._show)
        else:
            self.task.cancel()
            self._show_none(msg("Click a word on the map, or type one, to see its neighbours."))

    def export(self) -> None:
        if not (self.subject and self.chart):
            return
        kinds = dialogs.table_kinds()
        rows = chain([(tr("Word"), "x", "y")], self.chart.layout.table(self.subject.model.vectors))
        if path := dialogs.ask_save_path(self, tr("Export coordinates"), tr("Map of words"), kinds):
            request_save(self, path, lambda progress: write_table(path, rows, progress))

    def _draw(self, made: Chart) -> None:
        self.chart = made
        self._mark(keep_view=False)
        self._arm(self.lasso.isChecked())
        if self.neighbours or not self.query.text().strip():
            self.explain(made.layout.explain)
        else:
            self.show_word()

    def _recolour(self) -> None:
        if (made := self.chart) and (subject := self.subject):
            by, vectors = self.colour.value, subject.model.vectors
            self._drawing.start(lambda progress: made.coloured(vectors, by, progress), self._keep)

    def _keep(self, made: Chart) -> None:
        self.chart = made
        self._mark()

    def _mark(self, keep_view: bool = True) -> None:
        """The word and its nearest neighbours join the map, if it lacks them."""
        if self.subject and self.chart:
            rows = [self._row, *(one.id for one in self.neighbours[:_MARKED])] * bool(
                self.neighbours
            )
            layout, groups = self.chart.including(rows)
            self._rows = layout.rows
            dots = dots_of(self.subject.model.vectors.name, layout, groups)
            self.map.show_dots(dots, keep_view, layout.places_of(rows))

    def _click(self, point: int) -> None:
        assert self.subject
        self.word_changed.emit(self.subject.model.vectors.name(self._rows[point]))

    def _arm(self, armed: bool) -> None:
        self.map.lassoing = armed
        usual = tr("Drag to move, scroll to zoom.")
        if self._group is not None:
            usual = tr("{count:,} words, mapped by themselves", count=len(self._group))
        self.hint.setText(tr("Draw a loop round some words.") if armed else usual)

    def _project_again(self, points: np.ndarray) -> None:
        if len(points) < 3:
            self.hint.setText(tr("A loop needs three words or more."))
            return
        self._group = np.sort(self._rows[points])
        self.lasso.setChecked(False)
        self.word_changed.emit("")
        self.refill()

    def _ungroup(self) -> None:
        self._group = None
        self.refill()

    def _show_all(self) -> None:
        if self.chart and self._group is None:
            self.map.show_all()
            self.explain(self.chart.layout.explain)
        else:
            self._ungroup()

    def _show(self, found: tuple[int, list[Neighbour]]) -> None:
        self._row, self.neighbours = found
        list_words(self.table, tr("Neighbour"), self.neighbours)
        self._mark()
        if self.chart and (explain := self.chart.layout.explain_word):
            self.explain(lambda: explain(found[0]))
        elif self.neighbours:
            self._explain(0)

    def _show_none(self, reason: Message) -> None:
        self.neighbours = []
        self.table.say(reason)
        self._mark()
        self.explain(self.chart.layout.explain if self.chart else None)

    def _show_no_map(self, reason: Message) -> None:
        self.chart = None
        self.map.say(shown(reason))

    def _explain(self, place: int) -> None:
        assert self.subject
        self.explain(self.subject.explainer(self._row, self.neighbours[place].id))

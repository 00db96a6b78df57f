"""What smoothing does to the next-word distribution, and the controls that change it."""

import functools

from PySide6.QtCore import Signal

from app.i18n import shown, tr
from app.window.tabs.ngrams.tuning import CurvePlot, Sliders
from app.window.widgets.choice import Choice
from app.window.widgets.layout import column, row, split
from app.window.widgets.pages import Page
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import ElidedLabel, Label, button, query_field
from app.window.workspace import Workspace
from core.messages import msg
from core.ngram.backoff import BackoffModel
from core.ngram.model import NgramModel
from core.ngram.shift import Shift, shift
from core.ngram.smoothing import METHODS
from core.ngram.tuning import TUNERS


class SmoothingPage(Page[BackoffModel]):
    title = msg("Smoothing")
    change_wanted = Signal(dict)  # of the settings of the model on show

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._shift: Shift | None = None
        self.field = query_field(tr("Type a context"))
        self.field.textChanged.connect(self._ask)
        self.method = Choice(tr("Smooth this model's counts in another way"), 19)
        self.method.offer((shown(method.label), name) for name, method in METHODS.items())
        self.method.activated.connect(self._choose)
        self.caption = ElidedLabel(role="muted")
        self.table = DataTable(tr("Before and after smoothing"), compact=True)
        self.table.cell_selected.connect(self._explain)
        self.task.failed.connect(self.table.say)
        self.plot, self.sliders = CurvePlot(), Sliders()
        self.plot.canvas.mpl_connect("button_press_event", lambda _: self._explain_tuning())
        self.sliders.moved.connect(self.change_wanted)
        self.automatic = button(tr("Tune on the validation text"), self._choose)
        self.untuned = Label(tr("With no validation text there is no curve."), "muted", wrap=True)
        controls = column(self.sliders, self.untuned, self.automatic)
        controls.layout().insertStretch(2)  # type: ignore[union-attr]
        self.tuning = row(self.plot, controls, stretch=self.plot)
        controls.setMinimumWidth(260)
        bars = column(self.caption, self.table, stretch=self.table)
        body = split((bars, 11), (self.tuning, 8), vertical=True)
        self.build(row(self.field, self.method, stretch=self.field), body, stretch=body)
        self.setFocusProxy(self.field)

    def clear(self) -> None:
        self._shift = self.plot.tuned = None
        self.table.say(msg("A model from an ARPA file has no counts to smooth."))
        self.caption.clear()

    def fill(self, model: BackoffModel) -> None:
        self.method.setEnabled(isinstance(model, NgramModel))
        self.tuning.setVisible(isinstance(model, NgramModel) and bool(model.tuning))
        if not isinstance(model, NgramModel):
            return
        self.table.empty, name = "", model.record.settings.smoothing
        self.method.setCurrentIndex(list(METHODS).index(name))
        if tuning := model.tuning:
            self.plot.tuned = (TUNERS[name], tuning) if tuning.curve else None
            self.plot.setVisible(bool(tuning.curve))
            self.untuned.setVisible(not tuning.curve)
            self.plot.redraw()
            self.automatic.setEnabled(tuning.by_hand and bool(tuning.curve))
            if not self.sliders.moving:
                self.sliders.show_values(TUNERS[name], list(tuning.values))
        self._ask()

    def _choose(self) -> None:
        self.sliders.rest()
        self.change_wanted.emit({"smoothing": self.method.value, "k": None, "weights": ()})

    def _ask(self) -> None:
        if isinstance(model := self.subject, NgramModel):
            text = self.field.text()
            self.task.start(lambda _: shift(model, text), self._show)

    def _show(self, found: Shift) -> None:
        self._shift, rows = found, found.rows
        before, after = (
            [0.0, *(r.before for r in rows)],
            [found.to_unseen, *(r.after for r in rows)],
        )
        longest = max(*before, *after)
        self.table.fill(
            len(before),
            Column(tr("Next"), [tr("(all unseen)"), *(r.word for r in rows)]),
            Column(tr("Count"), [0, *(r.times for r in rows)], ","),
            Column(tr("Before"), before, ".3g", bars=True, longest=longest),
            Column(tr("After"), after, ".3g", bars=True, longest=longest, strong=True),
        )
        seen = tr("After “{context}”, seen: {count:,}", context=found.context, count=found.times)
        self.caption.setText(seen if found.context else tr("With no context"))
        self._explain(0, 0)

    def _explain(self, row: int, column: int) -> None:
        if found := self._shift:
            explain = found.explain_before if column in (1, 2) else found.explain_after
            word = functools.partial(explain, found.rows[row - 1])
            self.explain(word if row else found.explain_unseen)

    def _explain_tuning(self) -> None:
        if tuned := self.plot.tuned:
            self.explain(functools.partial(tuned[0].explain, tuned[1]))

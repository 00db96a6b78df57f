"""Mixing the model on show with another and a cache, and the weights of a mixture."""

import functools
import math
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from app.i18n import shown, tr
from app.window.widgets.choice import Choice
from app.window.widgets.layout import row
from app.window.widgets.pages import Page
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label, button
from app.window.workspace import Workspace
from core.hybrid.mixture import Mixture
from core.hybrid.partners import partners
from core.lm.mixed_model import why_not_mixed
from core.messages import msg


class MixturePage(Page[Any]):
    title = msg("Mix")
    mix_wanted = Signal(object, bool)  # the other model's entry or None, and whether with a cache

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.others = Choice(tr("The model to mix with"))
        self.cache = QCheckBox(tr("Cache"))
        self.cache.setToolTip(tr("Also favour the tokens, pairs and triples of the text so far."))
        self.cache.setChecked(True)
        self.button = button(tr("Tune a mixture"), self._ask)
        self.table = DataTable(tr("Mixture weights"))
        self.table.cell_selected.connect(self._explain)
        self.caption = Label(role="muted", wrap=True)
        tools = row(
            Label(tr("Mix with")), self.others, self.cache, self.button, stretch=self.others
        )
        self.build(tools, self.table, self.caption, stretch=self.table)
        workspace.models_changed.connect(self.renew)

    def clear(self) -> None:
        self.others.offer(())
        self.caption.hide()
        self.table.say(
            msg(
                "A network, an n-gram model and a cache of the text so far make different "
                "mistakes, so their weighted mean beats each of them. The weights are tuned on "
                "the validation text, and the mixture becomes a model of its own."
            )
        )

    def fill(self, model: Any) -> None:
        offered = partners(model, self.workspace.project.models)
        fitting = ((e.name, e.id) for e in offered if not why_not_mixed(model, e.model))
        self.others.offer([*fitting, (tr("No other model"), "")])
        if not isinstance(model, Mixture):
            return
        tuned = model.tuned
        alone = [math.inf if value is None else value for value in tuned.alone]
        alone += [math.nan] * (len(model.weights) - len(alone))
        self.table.fill(
            len(alone),
            Column(tr("Member"), list(map(shown, model.names))),
            Column(tr("Perplexity alone"), alone, ",.1f"),
            Column(tr("Weight"), model.weights, ".3f", bars=True, longest=1),
        )
        self.caption.setText(
            tr(
                "Together their perplexity is {value:,.1f}, on {count:,} validation tokens.",
                value=tuned.perplexity,
                count=tuned.tokens,
            )
        )
        self.caption.show()
        self.turned_to()

    def turned_to(self) -> None:
        if isinstance(self.subject, Mixture):
            self.explain(self.subject.explain_tuning)

    def _ask(self) -> None:
        other = self.workspace.project.find_model(self.others.value or "")
        self.mix_wanted.emit(other, self.cache.isChecked())

    def _explain(self, at: int, _: int) -> None:
        if isinstance(self.subject, Mixture):
            self.explain(functools.partial(self.subject.explain_weight, at))

"""Type a translation of your own, and see how likely it is, with its source and without."""

import functools
from typing import Any

import numpy as np

from app.i18n import tr
from app.window.widgets.cards import Card
from app.window.widgets.choice import Choice
from app.window.widgets.layout import row
from app.window.widgets.pages import Page
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label, query_field
from app.window.workspace import Workspace
from core.explanation import figure
from core.lm.protocol import LanguageModel
from core.messages import Message, msg
from core.progress import Progress
from core.translation.own_version import OwnVersion, own_version, target_model

_EMPTY = msg("Type a sentence, and your own translation of it.")


class OwnVersionPage(Page[Any]):
    title = msg("Your version")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.version: OwnVersion | None = None
        self._target_model = functools.lru_cache(1)(lambda pairs: target_model(pairs, Progress()))
        self.source = query_field(tr("Type a sentence to translate"))
        self.target = query_field(tr("Type your own translation"))
        self.models = Choice(tr("The language model"))
        for signal in (self.source.textChanged, self.target.textChanged, self.models.activated):
            signal.connect(self.renew)
        workspace.changed.connect(self.renew)
        self.task.failed.connect(self._say)
        self.cards = (
            Card(workspace, tr("ln P(target | source)")),
            Card(workspace, tr("ln P(target)")),
        )
        self.table = DataTable(tr("Word by word"))
        self.table.cell_selected.connect(self._explain)
        chooser = row(Label(tr("P(target) by")), self.models, stretch=self.models)
        self.build(
            self.source, self.target, row(*self.cards), self.table, chooser, stretch=self.table
        )
        self.setFocusProxy(self.target)

    def clear(self) -> None:
        self._say(_EMPTY)

    def fill(self, translator: Any) -> None:
        project, source, target = self.workspace.project, self.source.text(), self.target.text()
        entries = [(e.name, e.id) for e in project.models if isinstance(e.model, LanguageModel)]
        own = [(tr("An n-gram model of the pairs' targets"), "")] * bool(project.pairs)
        self.models.offer([*own, *entries])
        chosen, direction = project.find_model(self.models.value or ""), project.pairs

        def work(_: Progress) -> OwnVersion:
            model = (
                chosen.model
                if chosen
                else self._target_model(direction and direction.parts.training)
            )
            return own_version(translator, model, source, target)

        self.task.cancel()
        if not (chosen or direction):
            self._say(msg("Open sentence pairs, or train a language model of the target language."))
        elif source.strip() and target.strip():
            self.task.start(work, self._show)
        else:
            self._say(_EMPTY)

    def _say(self, message: Message) -> None:
        self.version = None
        self.table.say(message)
        for card in self.cards:
            card.show_value("–")
        self.explain(None)

    def _show(self, version: OwnVersion) -> None:
        self.version, logs = version, version.log_probabilities
        for side, card in enumerate(self.cards):
            card.show_value(
                figure(logs[:, side].sum(), ",.2f"), functools.partial(version.explain_total, side)
            )
        self.table.fill(
            len(logs),
            Column(tr("Word"), [word.text for word in version.words], words=True),
            Column(tr("With the source"), np.exp(logs[:, 0]), ".2g", bars=True, longest=1),
            Column(tr("Without it"), np.exp(logs[:, 1]), ".2g", bars=True, longest=1),
        )
        self.explain(functools.partial(version.explain_total, 0))

    def _explain(self, at: int, column: int) -> None:
        if self.version:
            self.explain(functools.partial(self.version.explain, at, int(column == 2)))

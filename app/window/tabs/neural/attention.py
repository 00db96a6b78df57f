"""A Transformer's attention over a typed text."""

import functools
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from app.i18n import shown, tr
from app.window.widgets.choice import Choice
from app.window.widgets.heat_map import COLOURS, NUMBERS, Cells, HeatMap
from app.window.widgets.layout import row
from app.window.widgets.pages import Page
from app.window.widgets.text import Label, query_field
from app.window.workspace import Workspace
from core.messages import Message, msg
from core.neural.inside import Attention, attention


class AttentionPage(Page[Any]):
    title = msg("Attention")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.found: Attention | None = None
        self.field = query_field(tr("Type a sentence"))
        self.field.textChanged.connect(self.renew)
        self.layer, self.head = Choice(tr("Layer"), 6), Choice(tr("Head"), 7)
        for choice in (self.layer, self.head):
            choice.activated.connect(self._draw)
        self.map = HeatMap(tr("Attention"))
        self.map.cell_selected.connect(self._explain)
        self.message = Label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.message)
        self._stack.addWidget(self.map)
        self.task.failed.connect(self._say)
        tools = row(self.field, self.layer, self.head, stretch=self.field)
        self.build(tools, self._stack, stretch=self._stack)
        self.setFocusProxy(self.field)

    def clear(self) -> None:
        self.found = None
        self.map.show_cells(None)
        self.layer.hide()
        self.head.hide()

    def fill(self, model: Any) -> None:
        text = self.field.text()
        self.task.start(lambda _: attention(model, text), self._show)

    def _show(self, found: Attention) -> None:
        self.found, (layers, heads) = found, found.weights.shape[:2]
        self.layer.offer((tr("Layer {number}", number=n + 1), n) for n in range(layers))
        each = ((tr("Head {number}", number=n + 1), n) for n in range(heads))
        self.head.offer([(tr("All heads"), None), *each])
        self.layer.show()
        self.head.show()
        self._stack.setCurrentWidget(self.map)
        self._draw()

    def _draw(self) -> None:
        if found := self.found:
            matrix, name = found.matrix(self.layer.value, self.head.value), found.tokens.__getitem__
            matrix = matrix.astype(float).round(3)
            em = self.fontMetrics().height()
            self.map.set_zoom(NUMBERS if (10 + 4 * len(matrix)) * em < self.width() else COLOURS)
            self.map.show_cells(
                Cells(matrix.shape, lambda *at: matrix[np.ix_(*at)], name, name, 1.0)
            )
            self.map.select(len(matrix) - 1, int(matrix[-1].argmax()))

    def _say(self, message: Message) -> None:
        self.clear()
        self.message.setText(shown(message))
        self._stack.setCurrentWidget(self.message)
        self.explain(None)

    def _explain(self, row: int, column: int) -> None:
        if self.found:
            place = self.layer.value, self.head.value, row, column
            self.explain(functools.partial(self.found.explain, *place))

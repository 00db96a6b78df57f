"""A network drawn as its layers, with their real shapes."""

import functools
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from app.i18n import shown, tr
from app.window.widgets.pages import Page
from app.window.widgets.text import ElidedLabel, Label
from app.window.workspace import Workspace
from core.messages import msg
from core.neural.layers import Layer


class LayerBox(QPushButton):
    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(shown(layer.name))
        self.setToolTip(layer.shapes)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(12, 5, 12, 5)
        self._grid.addWidget(ElidedLabel(shown(layer.name), "heading"), 0, 0)
        self._grid.addWidget(Label(layer.formula), 0, 1, Qt.AlignmentFlag.AlignRight)
        self._grid.setVerticalSpacing(0)
        if layer.weights:
            self._grid.addWidget(ElidedLabel(layer.shapes, "muted"), 1, 0, 1, 2)

    def sizeHint(self) -> QSize:
        return self._grid.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._grid.minimumSize()


class NetworkPage(Page[Any]):
    title = msg("Network")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.boxes: list[LayerBox] = []
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.build(self._scroller, stretch=self._scroller)

    def clear(self) -> None:
        self.boxes = []
        self._scroller.setWidget(QWidget())

    def fill(self, model: Any) -> None:
        holder, layers = QWidget(), model.network.layers()
        column = QVBoxLayout(holder)
        column.setContentsMargins(0, 0, 4, 0)
        column.setSpacing(1)
        self.boxes = list(map(LayerBox, layers))
        for layer, box in zip(layers, self.boxes, strict=True):
            box.clicked.connect(functools.partial(self._explain, layer))
            column.addWidget(box)
            if layer is not layers[-1]:
                flow = Label(tr("↓ {count:,} numbers", count=layer.width), "muted")
                column.addWidget(flow, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addStretch()
        self._scroller.setWidget(holder)
        self.turned_to()

    def turned_to(self) -> None:
        self.explain(self.subject.explain_size if self.subject else None)

    def _explain(self, layer: Layer, *_: object) -> None:
        self.explain(layer.explain)

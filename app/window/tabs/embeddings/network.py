"""A drawing of one example's pass through the network, with its real numbers."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.i18n import shown, tr
from app.window.theme import colours, tint
from app.window.widgets.picture import save_picture
from core.embeddings.trace import Trace

_MOST_ROWS, _MOST_PLACES = 8, 10
_EDGES = 0.015, 0.17, 0.22, 0.385, 0.435, 0.465, 0.515, 0.68, 0.84, 0.985  # of the columns
_Align = Qt.AlignmentFlag


class Network(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.trace: Trace | None = None
        self.setAccessibleName(tr("The pass through the network"))
        self.setMinimumHeight(10 * self.fontMetrics().height())
        save = QAction(tr("Save as picture…"), self)
        save.triggered.connect(lambda: save_picture(self, self.size(), self._draw))
        self.addAction(save)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_trace(self, trace: Trace | None) -> None:
        self.trace = trace
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._draw(painter)

    def _draw(self, painter: QPainter) -> None:
        c, trace = colours(), self.trace
        painter.fillRect(self.rect(), QColor(c.base))
        painter.setPen(c.border)
        painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
        if not trace:
            return
        painter.setFont(self.font())
        vectors, line = trace.model.vectors, self.fontMetrics().height()
        x, top = np.multiply(_EDGES, self.width()).tolist(), 2 * line + 10
        most = min(_MOST_ROWS, (self.height() - top - 6) // (line - 2))
        step = min((self.height() - top - 6) / most, 1.7 * line)

        def write(first: int, last: int, y: float, text: str, side: Qt.AlignmentFlag) -> None:
            area = QRectF(x[first], y, x[last] - x[first], step)
            cut = self.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, int(area.width())
            )
            painter.drawText(area, side | _Align.AlignVCenter | Qt.TextFlag.TextDontClip, cut)

        def shade(area: QRectF, matrix: np.ndarray, faint: bool = False) -> None:
            width, height = area.width() / matrix.shape[1], area.height() / len(matrix)
            for (i, j), value in np.ndenumerate(matrix / max(np.abs(matrix).max(), 1e-9)):
                cell = QRectF(
                    area.left() + j * width, area.top() + i * height, width - 1, height - 1
                )
                strength = (0.12 + 0.85 * abs(value)) * (0.3 if faint else 1)
                painter.fillRect(cell, tint(c.accent if value > 0 else c.second, strength))

        words, dim = vectors.matrix.shape
        size = {"words": words, "dim": dim}
        headings = (
            (0, 2, tr("One-hot input"), tr("{words:,} places", **size)),
            (2, 3, tr("First matrix"), tr("{words:,} × {dim}", **size)),
            (3, 6, tr("Hidden"), str(dim)),
            (6, 7, tr("Second matrix"), tr("{words:,} × {dim}", **size)),
            (7, 9, tr("Output"), tr("probability")),
        )
        for first, last, name, shape in headings:
            for down, text, colour in ((0, name, c.text), (line, shape, c.muted)):
                painter.setPen(colour)
                write(first, last, 4 + down + (line - step) / 2, text, _Align.AlignHCenter)

        chosen = list(dict.fromkeys(trace.example.inputs))[: most - 1]
        idle = [row for row in range(min(words, 2 * most)) if row not in trace.example.inputs]
        for i, row in enumerate(sorted([*chosen, *idle[: most - len(chosen)]])):
            y = top + i * step
            painter.setPen(c.text if row in chosen else c.muted)
            write(0, 1, y, vectors.name(row), _Align.AlignRight)
            write(1, 2, y, str(int(row in chosen)), _Align.AlignHCenter)
            numbers = vectors.matrix[row : row + 1, :_MOST_PLACES]
            shade(QRectF(x[2], y, x[3] - x[2], step), numbers, row not in chosen)
        shade(
            QRectF(x[4], top, x[5] - x[4], most * step), trace.forward.hidden[:_MOST_PLACES, None]
        )
        painter.setPen(c.muted)
        for first in (3, 5):
            write(first, first + 1, top + (most - 1) * step / 2, "→", _Align.AlignHCenter)

        outputs, shown_places = trace.outputs, trace.shown[:most]
        for i, place in enumerate(shown_places):
            y, chance = (
                top + (i + (most - len(shown_places)) / 2) * step,
                trace.forward.probabilities[place],
            )
            shade(QRectF(x[6], y, x[7] - x[6] - 6, step), outputs[place : place + 1, :_MOST_PLACES])
            bar = QRectF(x[8], y + 2, max((x[9] - x[8]) * chance, 1), step - 5)
            painter.fillRect(bar, tint(c.accent if trace.labels[place] else c.muted, 0.4))
            painter.setPen(c.accent if trace.labels[place] else c.text)
            write(7, 8, y, shown(trace.output_name(place)), _Align.AlignLeft)
            write(8, 9, y, f"{chance:.3f}", _Align.AlignRight)

"""The scatter plot of words: labels that never overlap, hover, click, pan and zoom."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.text import Annotation
from matplotlib.textpath import text_to_path

from app.i18n import tr
from app.window.widgets.point_map import PointMap
from core.embeddings.projection import Projection

_MOST_LABELS = 110
_MOST_TRIES = 700
_LONGEST_LABEL = 24
_OFFSET, _HEIGHT, _PADDING = 3, 12, 5  # of a label, in points


class WordMap(PointMap):
    def __init__(self) -> None:
        self.projection: Projection | None = None
        super().__init__(tr("Map of words"))
        self.labels: list[Annotation] = []
        self._words: Sequence[str] = ()
        self._chosen: list[int] = []  # a word, then its neighbours
        self._rows = np.arange(0)  # those drawn, in the order in which they get labels
        self._widths: dict[str, float] = {}

    def show_words(self, words: Sequence[str], projection: Projection | None) -> None:
        self._words, self.projection, self._chosen = words, projection, []
        self.redraw()

    def choose(self, rows: list[int]) -> None:
        """Mark a word and its neighbours. The view stays, if they are in it."""
        limits = self.axes.get_xlim(), self.axes.get_ylim()
        self._chosen = rows
        keep = self.isVisible() and all(
            self.axes.bbox.contains(*place) for place in self.places(rows[:1])
        )
        self.redraw()
        if keep:
            self.axes.set(xlim=limits[0], ylim=limits[1])
            self.settle()

    def zoom_to_chosen(self) -> None:
        if self.projection and self._chosen:
            points = self.projection.points[self._chosen]
            low, high = points.min(axis=0), points.max(axis=0)
            margin = np.maximum((high - low) * 0.25, 0.01)
            low, high = low - margin, high + margin
            self.axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
            self.settle()

    def places(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        """Where words are on the canvas, in its pixels from the lower left."""
        assert self.projection
        return self.axes.transData.transform(self.projection.points[rows].reshape(-1, 2))

    def draw_content(self) -> None:
        self.labels = []
        if self.projection is None:
            return
        c, points, common = self.colours, self.projection.points, np.arange(self.projection.fitted)
        self._rows = np.concatenate([self._chosen, np.setdiff1d(common, self._chosen)]).astype(int)
        dots: dict[str, Any] = {"linestyle": "", "marker": "o", "markeredgewidth": 0}
        size, opacity = (3, 0.22) if len(common) > 300 else (5, 0.7)
        self.axes.plot(*points[common].T, color=c.accent, alpha=opacity, markersize=size, **dots)
        self.axes.plot(*points[self._chosen[1:]].T, color=c.second, markersize=5, **dots)
        self.axes.plot(*points[self._chosen[:1]].T, color=c.second, markersize=9, **dots)
        across, up = self.projection.shares
        self.axes.set_xlabel(tr("First component: {share:.1%} of the variance", share=across))
        self.axes.set_ylabel(tr("Second component: {share:.1%}", share=up))
        self.axes.margins(0.07)
        self.axes.autoscale_view()
        self.settle()

    def _clear_labels(self) -> None:
        for label in self.labels:
            label.remove()
        self.labels = []

    def settle(self) -> None:
        """Label the chosen words, then the commonest, wherever a label still has room."""
        self._clear_labels()
        if self.projection is None:
            return
        scale = 72 / self.figure.dpi
        left, bottom, right, top = np.multiply(self.axes.bbox.extents, scale)
        places = self.places(self._rows) * scale
        inside = ((places > (left, bottom)) & (places < (right, top))).all(axis=1)
        taken = np.empty((0, 4))
        tries = zip(
            self._rows[inside][:_MOST_TRIES].tolist(), places[inside].tolist(), strict=False
        )
        for row, (x, y) in tries:
            chosen, word = row in self._chosen, self._words[row]
            text = word if len(word) <= _LONGEST_LABEL else word[:_LONGEST_LABEL] + "…"
            width = self._width(text) * (1.25 if chosen else 1)
            corners = [(dx, dy) for dx in (_OFFSET, -_OFFSET - width) for dy in (0, -_HEIGHT)]
            for dx, dy in corners if chosen or len(places) < _MOST_LABELS else corners[:1]:
                box = x + dx, y + dy, x + dx + width, y + dy + _HEIGHT
                fits = box[0] > left and box[1] > bottom and box[2] < right and box[3] < top
                if fits and not ((taken[:, :2] < box[2:]) & (taken[:, 2:] > box[:2])).all(1).any():
                    room = 1 if chosen else _PADDING
                    taken = np.vstack([taken, np.add(box, (-room, -room / 3, room, room / 3))])
                    self._add_label(text, row, (dx, dy + 2.5), chosen)
                    break
            if len(self.labels) == _MOST_LABELS:
                break
        self.canvas.draw_idle()

    def _add_label(self, text: str, row: int, offset: tuple[float, float], chosen: bool) -> None:
        assert self.projection
        c = self.colours
        label = self.axes.annotate(
            text,
            tuple(self.projection.points[row]),
            offset,
            textcoords="offset points",
            gid=str(row),
            color=c.second if chosen else c.text,
            bbox={"facecolor": c.base, "edgecolor": "none", "alpha": 0.6, "pad": 0.3},
            fontweight="bold" if chosen else "normal",
        )
        self.labels.append(label)

    def _width(self, text: str) -> float:
        if text not in self._widths:
            measured = text_to_path.get_text_width_height_descent(text, FontProperties(), False)
            self._widths[text] = measured[0]
        return self._widths[text]

    def unsettle(self) -> None:
        """Labels are slow to draw, so they wait until the view has settled."""
        self._clear_labels()

    def point_at(self, event: Any) -> int | None:
        """The word whose label or point is under the pointer."""
        if self.projection is None:
            return None
        distances = np.hypot(*(self.places(self._rows) - (event.x, event.y)).T)
        nearest = int(distances.argmin())
        if distances[nearest] > 2:
            for label in self.labels:
                if label.get_window_extent().contains(event.x, event.y):
                    return int(label.get_gid() or 0)
        return int(self._rows[nearest]) if distances[nearest] < self.reach else None

    def name_of(self, point: int) -> str:
        return self._words[point]

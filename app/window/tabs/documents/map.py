"""The map of all documents, coloured by their metadata."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import colormaps

from app.i18n import shown, tr
from app.window.jobs import Lane, Task
from app.window.tabs.documents.page import Weighed, WeightsPage
from app.window.theme import DARK
from app.window.widgets.choice import Choice
from app.window.widgets.layout import row
from app.window.widgets.plot import SERIES
from app.window.widgets.point_map import PointMap
from app.window.widgets.text import ElidedLabel, Label, button
from app.window.workspace import Workspace
from core.documents.map import Colouring, DocumentMap, colouring, map_of
from core.messages import msg

_CORNERS: dict[Any, tuple[int, int]] = {
    "upper right": (1, 1), "upper left": (0, 1), "lower right": (1, 0), "lower left": (0, 0),
}  # fmt: skip
_MOST_DRAWN = 20_000
_MOST_NAMED = 12
_LONGEST_LABEL = 22


def _label(text: str) -> str:
    return text[:_LONGEST_LABEL] + "…" * (len(text) > _LONGEST_LABEL)


class MapPlot(PointMap):
    def __init__(self) -> None:
        self.map: DocumentMap | None = None
        super().__init__(tr("Map of documents"))
        self.colouring: Colouring | None = None
        self._title: Callable[[int], str] = str
        self._lines: dict[int, Any] = {}
        self._drawn = np.arange(0)

    def show_map(
        self, found: DocumentMap | None, title: Callable[[int], str], groups: Colouring | None
    ) -> None:
        self.map, self._title, self.colouring = found, title, groups
        self.redraw()

    def places(self, documents: np.ndarray) -> np.ndarray:
        """Where documents are on the canvas, in its pixels from the lower left."""
        assert self.map
        return self.axes.transData.transform(self.map.points[documents])

    def draw_content(self) -> None:
        self._lines, self._drawn = {}, np.arange(0)
        self.axes.set_visible(self.map is not None)
        if self.map is None:
            return
        c, points = self.colours, self.map.points
        labels = list(map(shown, self.colouring.labels)) if self.colouring else []
        palette: Any = [style["color"] for style in SERIES]
        if self.colouring and self.colouring.ordered:
            low = 0.25 if c is DARK else 0
            palette = colormaps["viridis"](np.linspace(low, low + 0.8 - low / 5, len(labels)))
        size, opacity = (3, 0.55) if len(points) > 3000 else (5.5, 0.85)
        for group in range(-1, len(labels)):
            colour = palette[group] if group >= 0 else c.border if labels else c.accent
            (self._lines[group],) = self.axes.plot(
                [], [], "o", color=colour, mew=0, ms=size, alpha=opacity
            )
        low_corner, high_corner = points.min(axis=0), points.max(axis=0)
        margin = np.maximum((high_corner - low_corner) * 0.08, 0.01)
        corners = np.array([low_corner - margin, high_corner + margin])
        self.axes.set(xlim=corners[:, 0], ylim=corners[:, 1])
        if self.colouring:
            others = [tr("Other")] * bool((self.colouring.groups < 0).any())
            self._add_legend([*labels, *others], (points - corners[0]) / np.ptp(corners, axis=0))
        across, up = self.map.shares
        self.axes.set_xlabel(tr("First component: {share:.1%} of the variance", share=across))
        self.axes.set_ylabel(tr("Second component: {share:.1%}", share=up))
        self.settle()

    def settle(self) -> None:
        """Draw those in view, or an even share of very many. A few are named."""
        if self.map is None or not self._lines:
            return
        points, (low, high) = self.map.points, self.axes.viewLim.get_points()
        inside = np.flatnonzero(((points >= low) & (points <= high)).all(axis=1))
        drawn = self._drawn = inside[:: len(inside) // _MOST_DRAWN + 1]
        groups = self.colouring.groups[drawn] if self.colouring else np.full(len(drawn), -1)
        for group, line in self._lines.items():
            line.set_data(*points[drawn[groups == group]].T)
        for text in list(self.axes.texts):
            text.remove()
        named: list[np.ndarray] = []
        for document in drawn if len(drawn) <= _MOST_NAMED else ():
            place = self.places(document) * 72 / self.figure.dpi
            if all((np.abs(place - other) > (110, 12)).any() for other in named):
                named.append(place)
                right = points[document, 0] > (low[0] + high[0]) / 2
                self.axes.annotate(
                    _label(self._title(document)),
                    tuple(points[document]),
                    (-6 if right else 6, -3),
                    textcoords="offset points",
                    ha="right" if right else "left",
                    color=self.colours.text,
                )
        self.canvas.draw_idle()

    def point_at(self, event: Any) -> int | None:
        if not len(self._drawn):
            return None
        distances = np.hypot(*(self.places(self._drawn) - (event.x, event.y)).T)
        return int(self._drawn[distances.argmin()]) if distances.min() < self.reach else None

    def name_of(self, point: int) -> str:
        return self._title(point)

    def _add_legend(self, labels: list[str], places: np.ndarray) -> None:
        """In the corner with the fewest points. Their `places` run from 0 to 1."""
        reach = 0.33, 0.05 + 0.04 * len(labels)
        corner = min(_CORNERS, key=lambda c: (np.abs(places - _CORNERS[c]) < reach).all(1).sum())
        lines = [*list(self._lines.values())[1:], self._lines[-1]][: len(labels)]
        c = self.colours
        legend = self.axes.legend(
            lines,
            [" "] * len(lines),  # a label that starts with _ would be dropped
            loc=corner,
            fontsize=8,
            labelcolor=c.text,
            facecolor=c.base,
            edgecolor=c.border,
            framealpha=0.75,
            handletextpad=0.1,
            markerscale=6 / lines[0].get_markersize(),
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(_label(label))


class MapPage(WeightsPage):
    title = msg("Map")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._map: DocumentMap | None = None
        self._making = Task(workspace.jobs, Lane.LOADING, self)
        self.plot = MapPlot()
        self.plot.point_clicked.connect(self.document_wanted)
        self.keys = Choice(tr("Colour by"), 10)
        self.keys.activated.connect(self._colour)
        self.hint = ElidedLabel(role="muted")
        self._making.failed.connect(lambda message: self.hint.setText(shown(message)))
        self._making.cancelled.connect(lambda: self.hint.setText(tr("The map was not made.")))
        self.whole = button(tr("Show all"), lambda: self._colour() if self._map else self.refill())
        tools = row(Label(tr("Colour by")), self.keys, self.hint, self.whole, stretch=self.hint)
        self.build(tools, self.plot, stretch=self.plot)

    def clear(self) -> None:
        self._making.cancel()
        self._map = None
        self.hint.clear()
        self.plot.show_map(None, str, None)

    def fill(self, subject: Weighed) -> None:
        metadata = subject.weights.corpus.sources.metadata
        entries = [*((key, key) for key in metadata), (tr("Nothing"), None)]
        self.keys.offer(entries, self.keys.value if self.keys.value in metadata else entries[0][1])
        self.keys.setEnabled(bool(metadata))
        self.hint.setText(tr("Making the map…"))
        self._making.start(
            lambda progress: map_of(subject.weights, progress), self._show, self.title
        )

    def _show(self, found: DocumentMap) -> None:
        self._map = found
        self.hint.setText(tr("Click to open, drag to move, scroll to zoom."))
        self._colour()

    def _colour(self) -> None:
        if self.subject and (found := self._map):
            corpus, key = self.subject.weights.corpus, self.keys.value
            self.task.start(
                lambda _: None if key is None else colouring(corpus, key),
                lambda groups: self.plot.show_map(found, corpus.title, groups),
            )
            self.explain(found.explain)

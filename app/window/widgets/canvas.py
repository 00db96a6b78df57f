"""A matplotlib canvas that draws in short steps, between which the window answers the user."""

import functools
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.legend import Legend
from PySide6.QtGui import QImage, QPainter, QPaintEvent

from app.window.turns import Steps


def _draw(artist: Artist, renderer: RendererAgg) -> Iterator[object]:
    """A legend's labels are measured, and then drawn, one at a time."""
    labels = artist.get_texts() if isinstance(artist, Legend) else []
    for label in labels:
        yield label.get_window_extent(renderer)
    for label in labels:
        label.set_visible(False)
    artist.draw(renderer)
    for label in labels:
        label.set_visible(True)
    yield artist
    for label in labels:
        label.draw(renderer)
        yield label


class Canvas(FigureCanvasQTAgg):
    """It shows its last whole picture until the next is ready."""

    picture: QImage | None = None
    compose: Callable[[], Iterable[object]] = tuple  # the steps that bring the figure up to date

    @functools.cached_property
    def _drawing(self) -> Steps:
        return Steps(self)

    def draw_idle(self) -> None:
        self._drawing.start(self._steps())

    def finish(self) -> None:
        """For those who need the figure or its picture now."""
        if self._drawing.busy:
            self._drawing.start(iter(()))
            deque(self._steps(), 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            if self.picture:
                painter.drawImage(self.rect(), self.picture)

    def _steps(self) -> Iterator[object]:
        """What `Figure.draw` does for plain axes, an artist at a time."""
        yield from self.compose()
        width, height = (max(side, 1) for side in self.get_width_height(physical=True))
        renderer = RendererAgg(width, height, self.figure.dpi)
        self.figure.patch.draw(renderer)
        for axes in filter(Artist.get_visible, self.figure.axes):
            for ticks in (axes.get_xticklabels, axes.get_yticklabels):  # most of an axis's work
                yield (labels := ticks())
                yield from (label.get_window_extent(renderer) for label in labels)
            rest = (one for one in axes.get_children() if one is not axes.patch)
            for artist in (axes.patch, *sorted(rest, key=Artist.get_zorder)):
                yield from _draw(artist, renderer)
        pixels = bytes(renderer.buffer_rgba())
        self.picture = QImage(pixels, width, height, QImage.Format.Format_RGBA8888).copy()
        self.update()

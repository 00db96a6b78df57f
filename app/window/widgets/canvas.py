"""A matplotlib canvas that draws in short steps, between which the window answers the user."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar

import shiboken6
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.legend import Legend
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent

from app.window.hurry import hurried

_BREATH = 3  # ms
_TURN = 0.012  # seconds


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
    """It shows its last whole picture until the next is ready. All canvases share one queue."""

    _queue: ClassVar[dict["Canvas", Iterator[object]]] = {}
    picture: QImage | None = None
    compose: Callable[[], Iterable[object]] = tuple  # the steps that bring the figure up to date

    def draw_idle(self) -> None:
        if not self._queue:
            QTimer.singleShot(_BREATH, Canvas._take_turn)
        self._queue[self] = self._steps()

    def finish(self) -> None:
        """For those who need the figure or its picture now."""
        if self in self._queue:
            self._queue[self] = iter(())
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
            yield axes.get_xticklabels()  # making the ticks is half of an axis's work
            yield axes.get_yticklabels()
            rest = (one for one in axes.get_children() if one is not axes.patch)
            for artist in (axes.patch, *sorted(rest, key=Artist.get_zorder)):
                yield from _draw(artist, renderer)
        pixels = bytes(renderer.buffer_rgba())
        self.picture = QImage(pixels, width, height, QImage.Format.Format_RGBA8888).copy()
        self.update()

    @staticmethod
    @hurried()
    def _take_turn() -> None:
        (canvas, steps), end = next(iter(Canvas._queue.items())), time.monotonic() + _TURN
        unfinished = False
        try:
            unfinished = shiboken6.isValid(canvas) and any(time.monotonic() > end for _ in steps)
        finally:
            if not unfinished:
                del Canvas._queue[canvas]
            if Canvas._queue:
                QTimer.singleShot(_BREATH, Canvas._take_turn)

"""A matplotlib canvas that draws in short steps, between which the window answers the user."""

import sys
import time
from collections.abc import Iterator
from typing import ClassVar

import shiboken6
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent

_BREATH = 3  # ms
_TURN = 0.012  # seconds
_HURRIED = 0.00002  # seconds that a worker may keep the interpreter lock meanwhile


class Canvas(FigureCanvasQTAgg):
    """It shows its last whole picture until the next is ready. All canvases share one queue."""

    _queue: ClassVar[dict["Canvas", Iterator[object]]] = {}
    picture: QImage | None = None

    def draw_idle(self) -> None:
        if not self._queue:
            QTimer.singleShot(_BREATH, Canvas._take_turn)
        self._queue[self] = self._steps()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            if self.picture:
                painter.drawImage(self.rect(), self.picture)

    def _steps(self) -> Iterator[object]:
        """What `Figure.draw` does for plain axes, an artist at a time."""
        width, height = (max(side, 1) for side in self.get_width_height(physical=True))
        renderer = RendererAgg(width, height, self.figure.dpi)
        self.figure.patch.draw(renderer)
        for axes in filter(Artist.get_visible, self.figure.axes):
            yield axes.get_xticklabels()  # making the ticks is half of an axis's work
            yield axes.get_yticklabels()
            rest = (one for one in axes.get_children() if one is not axes.patch)
            for artist in (axes.patch, *sorted(rest, key=Artist.get_zorder)):
                artist.draw(renderer)
                yield artist
        pixels = bytes(renderer.buffer_rgba())
        self.picture = QImage(pixels, width, height, QImage.Format.Format_RGBA8888).copy()
        self.update()

    @staticmethod
    def _take_turn() -> None:
        (canvas, steps), end = next(iter(Canvas._queue.items())), time.monotonic() + _TURN
        # Drawing gives the lock up thousands of times, and waits for it each time.
        interval, unfinished = sys.getswitchinterval(), False
        sys.setswitchinterval(_HURRIED)
        try:
            unfinished = shiboken6.isValid(canvas) and any(time.monotonic() > end for _ in steps)
        finally:
            sys.setswitchinterval(interval)
            if not unfinished:
                del Canvas._queue[canvas]
            if Canvas._queue:
                QTimer.singleShot(_BREATH, Canvas._take_turn)

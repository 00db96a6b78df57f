"""A matplotlib canvas that draws in short steps, between which the window answers the user."""

import sys
from collections.abc import Callable
from typing import ClassVar

import shiboken6
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from PySide6.QtCore import QTimer

_BREATH = 4  # ms
_HURRIED = 0.00002  # seconds that a worker may keep the lock meanwhile


class Canvas(FigureCanvasQTAgg):
    """All canvases share one queue, or two plots on a page would draw back to back."""

    _queue: ClassVar[list[tuple["Canvas", Callable[["Canvas"], None]]]] = []
    _drawn_size: tuple[int, int] | None = None

    def draw_idle(self) -> None:
        if self._drawn_size not in (None, self.get_width_height(physical=True)):
            super().draw_idle()  # a resized canvas is blank until it is drawn
        elif (self, Canvas.draw) not in self._queue:
            if not self._queue:
                QTimer.singleShot(_BREATH, Canvas._step)
            self._queue.extend([(self, Canvas._make_ticks), (self, Canvas.draw)])

    def draw(self) -> None:
        self._drawn_size = self.get_width_height(physical=True)
        # Drawing gives the interpreter lock up thousands of times, and waits for it each time.
        interval = sys.getswitchinterval()
        sys.setswitchinterval(_HURRIED)
        try:
            super().draw()
        finally:
            sys.setswitchinterval(interval)
        self.update()

    def _make_ticks(self) -> None:
        """That is half of the work of a first drawing."""
        for axes in self.figure.axes:
            axes.get_xticklabels()
            axes.get_yticklabels()

    @staticmethod
    def _step() -> None:
        canvas, step = Canvas._queue[0]
        try:
            if shiboken6.isValid(canvas) and canvas.width() > 0 and canvas.height() > 0:
                step(canvas)
        finally:
            del Canvas._queue[0]
            if Canvas._queue:
                QTimer.singleShot(_BREATH, Canvas._step)

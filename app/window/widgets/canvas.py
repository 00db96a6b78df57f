"""A matplotlib canvas that draws in short steps, between which the window answers the user."""

import functools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.legend import Legend
from matplotlib.text import Text
from PySide6.QtGui import QImage, QPainter, QPaintEvent

from app.window.turns import Steps


class _Renderer(RendererAgg):
    """Text is most of the work, so an artist's texts wait to be drawn one at a time."""

    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__(width, height, dpi)
        self._texts: deque[Callable[[], None]] = deque()

    def draw_text(self, *arguments: Any, **options: Any) -> None:
        self._texts.append(functools.partial(super().draw_text, *arguments, **options))

    def steps(self, artist: Artist) -> Iterator[object]:
        for label in _labels(artist):
            yield label.get_window_extent(self)  # which the label remembers
        artist.draw(self)
        yield artist
        while self._texts:
            yield self._texts.popleft()()


def _labels(artist: Artist) -> list[Text]:
    if isinstance(artist, Axis):
        return artist.get_ticklabels()
    return artist.get_texts() if isinstance(artist, Legend) else []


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
        renderer = _Renderer(width, height, self.figure.dpi)
        self.figure.patch.draw(renderer)
        for axes in filter(Artist.get_visible, self.figure.axes):
            yield axes.get_xticklabels()  # making the ticks is half of an axis's work
            yield axes.get_yticklabels()
            rest = (one for one in axes.get_children() if one is not axes.patch)
            for artist in (axes.patch, *sorted(rest, key=Artist.get_zorder)):
                yield from renderer.steps(artist)
        pixels = bytes(renderer.buffer_rgba())
        self.picture = QImage(pixels, width, height, QImage.Format.Format_RGBA8888).copy()
        self.update()

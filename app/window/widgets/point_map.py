"""A scatter plot to explore: hover, click, pan and zoom."""

from typing import Any

import numpy as np
from matplotlib.backend_bases import MouseButton
from PySide6.QtCore import QPoint, QTimer, Signal

from app.window.widgets.plot import Plot
from app.window.widgets.tip import Tip

_REACH = 7  # typographic points from the pointer within which a point is hit
_ZOOM = 1.3


class PointMap(Plot):
    point_clicked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._grip: tuple[float, float] | None = None
        self._dragged = False
        self.tip = Tip(self.canvas)
        self._settling = QTimer(self, singleShot=True, interval=120)
        self._settling.timeout.connect(self.settle)
        self.canvas.mpl_connect("button_press_event", self._press)
        self.canvas.mpl_connect("button_release_event", self._release)
        self.canvas.mpl_connect("motion_notify_event", self._move)
        self.canvas.mpl_connect("scroll_event", self._scroll)
        self.canvas.mpl_connect("resize_event", lambda _: self._moved())

    @property
    def reach(self) -> float:
        """In the canvas's pixels."""
        return _REACH * self.figure.dpi / 72

    def point_at(self, event: Any) -> int | None:
        """The point under the pointer."""
        raise NotImplementedError

    def name_of(self, point: int) -> str:
        raise NotImplementedError

    def settle(self) -> None:
        """The view has come to rest."""
        raise NotImplementedError

    def unsettle(self) -> None:
        """The view is moving."""

    def _moved(self) -> None:
        self.unsettle()
        self.tip.hide()
        self._settling.start()
        self.canvas.draw_idle()

    def _hit(self, event: Any) -> int | None:
        return self.point_at(event) if event.inaxes else None

    def _press(self, event: Any) -> None:
        if event.button == MouseButton.LEFT and event.inaxes:
            self._grip, self._dragged = (event.x, event.y), False

    def _release(self, event: Any) -> None:
        if self._grip and not self._dragged and (point := self._hit(event)) is not None:
            self.point_clicked.emit(point)
        self._grip = None

    def _move(self, event: Any) -> None:
        if self._grip is None:
            self._hover(event)
        elif self._dragged or np.hypot(event.x - self._grip[0], event.y - self._grip[1]) > 4:
            was, now = self.axes.transData.inverted().transform([self._grip, (event.x, event.y)])
            self._set_view(self.axes.viewLim.get_points() + was - now)
            self._grip, self._dragged = (event.x, event.y), True

    def _scroll(self, event: Any) -> None:
        if event.inaxes:
            centre = np.array([event.xdata, event.ydata])
            view = centre + (self.axes.viewLim.get_points() - centre) / _ZOOM**event.step
            if 1e-4 < view[1, 0] - view[0, 0] < 20:
                self._set_view(view)

    def _set_view(self, corners: np.ndarray) -> None:
        self.axes.set(xlim=corners[:, 0], ylim=corners[:, 1])
        self._moved()

    def _hover(self, event: Any) -> None:
        if (point := self._hit(event)) is None:
            self.tip.hide()
            return
        ratio = self.canvas.device_pixel_ratio
        place = QPoint(round(event.x / ratio), self.canvas.height() - round(event.y / ratio))
        self.tip.show_at(place, self.name_of(point)[:80])

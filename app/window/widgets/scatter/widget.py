"""The scatter plot's widget: hover, click, pan, zoom and lasso."""

from collections.abc import Sequence

import numpy as np
from matplotlib.path import Path
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QContextMenuEvent,
    QFont,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QWidget

from app.i18n import tr
from app.window.theme import Colours, colours, tint
from app.window.widgets.host import word_actions
from app.window.widgets.picture import save_picture
from app.window.widgets.scatter import painting
from app.window.widgets.scatter.dots import Dots, View, around
from app.window.widgets.scatter.labels import PointLabel, place_labels
from app.window.widgets.tip import Tip

_REACH = 9  # pixels from the pointer within which a point is hit
_ZOOM, _NEAREST, _FARTHEST = 1.3, 1e-4, 4  # the last two are shares of the whole
_Key = Qt.Key
_PANS = {
    _Key.Key_Left: (1, 0),
    _Key.Key_Right: (-1, 0),
    _Key.Key_Up: (0, 1),
    _Key.Key_Down: (0, -1),
}
_ZOOMS = {_Key.Key_Plus: 1, _Key.Key_Equal: 1, _Key.Key_Minus: -1}


class Scatter(QWidget):
    """Points are known by their places in `dots.points`."""

    point_clicked = Signal(int)
    lassoed = Signal(object)  # the points inside

    def __init__(self, name: str, words: bool = False) -> None:
        """If the points are `words`, they can be looked up in other tabs."""
        super().__init__()
        self.dots: Dots | None = None
        self.marked: Sequence[int] = ()
        self.arrows: Sequence[tuple[int, int]] = ()
        self.labels: list[PointLabel] = []
        self.empty = ""  # what to say while there are no dots
        self.can_lasso = self.lassoing = False  # with Shift; without it too
        self.tip = Tip(self)
        self.view = View(np.zeros(2), np.ones(2), QRectF(0, 0, 1, 1))
        self.pixels, self.inside = np.zeros((0, 2)), np.arange(0)
        self._picture: tuple[QPixmap, Colours] | None = None
        self._trail: list[QPointF] = []  # of the pointer, since the button went down
        self._looping = self._dragged = False
        self._pointed: int | None = None
        self.setAccessibleName(name)
        self.setMinimumSize(240, 180)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        save = QAction(tr("Save as picture…"), self)
        save.triggered.connect(self.save)
        self.addAction(save)
        self._look_ups = word_actions(self, self._pointed_name) if words else []

    def show_dots(
        self, dots: Dots | None, keep_view: bool = False, marked: Sequence[int] = ()
    ) -> None:
        self.dots, self.marked, self.arrows = dots, marked, ()
        if dots and not keep_view:
            self.show_all()
        else:
            self.mark(marked)

    def say(self, text: str) -> None:
        self.empty = text
        self.show_dots(None)

    def mark(self, points: Sequence[int], arrows: Sequence[tuple[int, int]] = ()) -> None:
        """The first stands out most, and is brought into view."""
        self.marked, self.arrows = points, arrows
        first = (
            self.view.pixels(self.dots.points[list(points[:1])]) if self.dots else np.zeros((0, 2))
        )
        if not self.view.holds(first).all():
            self.show_all()
        else:
            self._look(*self.view[:2])

    def show_all(self) -> None:
        if self.dots:
            self._look(*around(self.dots.points, 0))

    def zoom_to_marked(self) -> None:
        if self.dots and len(self.marked):
            self._look(*around(self.dots.points[list(self.marked)], 0.25))

    def point_at(self, place: QPointF) -> int | None:
        """The one whose dot or label is there."""
        if not len(self.inside) or not self.view.area.contains(place):
            return None
        for label in self.labels:
            dot = QPointF(*self.pixels[label.point])
            if label.box.translated(dot).contains(place) or (dot - place).manhattanLength() < 4:
                return label.point
        gaps = self.pixels[self.inside] - (place.x(), place.y())
        squares = np.einsum("ij,ij->i", gaps, gaps)
        return int(self.inside[squares.argmin()]) if squares.min() < _REACH**2 else None

    def save(self) -> None:
        save_picture(self, self.size(), self._draw)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None or self._picture[1] is not colours():
            picture = QPixmap(self.size() * self.devicePixelRatioF())
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            with QPainter(picture) as painter:
                self._draw(painter)
            self._picture = picture, colours()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture[0])
            painter.setPen(colours().accent if self.hasFocus() else colours().border)
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().text), 1.5))
            if self._pointed is not None:
                painter.drawEllipse(QPointF(*self.pixels[self._pointed]), 5, 5)
            if self._looping:
                painter.setBrush(tint(colours().accent, 0.15))
                painter.drawPolygon(self._trail)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_all() if self.dots and self.dots.to_scale else self._look(*self.view[:2])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.dots:
            shifted = self.can_lasso and Qt.KeyboardModifier.ShiftModifier in event.modifiers()
            self._trail, self._dragged = [event.position()], False
            self._looping = self.lassoing or shifted

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position()
        if not self._trail:
            self._hover(place)
        elif self._dragged or (place - self._trail[0]).manhattanLength() > 4:
            step, self._dragged = place - self._trail[-1], True
            self._trail.append(place)
            if self._looping:
                self.update()
            else:
                self._pan(step.x(), step.y(), relabel=False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        trail, looped = [(one.x(), one.y()) for one in self._trail], self._looping
        self._trail, self._looping = [], False
        if trail and self._dragged:
            self._look(*self.view[:2])
            if looped:
                self.lassoed.emit(
                    self.inside[Path(trail).contains_points(self.pixels[self.inside])]
                )
        elif trail and (point := self.point_at(event.position())) is not None:
            self.point_clicked.emit(point)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(event.angleDelta().y() / 120, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = _Key(event.key())
        if key in _PANS:
            self._pan(*np.multiply(_PANS[key], 40))
        elif key in _ZOOMS:
            self._zoom(_ZOOMS[key], self.view.area.center())
        elif key == _Key.Key_Home:
            self.show_all()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._pointed, menu = self.point_at(QPointF(event.pos())), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([*self._look_ups * (self._pointed is not None), *self.actions()])
        menu.popup(event.globalPos())

    @property
    def _font(self) -> QFont:
        font = self.font()
        font.setPointSizeF(0.92 * font.pointSizeF())
        return font

    def _pointed_name(self) -> str:
        return self.dots.name(self._pointed) if self.dots and self._pointed is not None else ""

    def _hover(self, place: QPointF) -> None:
        if (point := self.point_at(place)) != self._pointed:
            self._pointed = point
            self.update()
        if point is None:
            self.tip.hide()
        else:
            self.tip.show_at(place.toPoint(), self._pointed_name()[:300])

    def _pan(self, dx: float, dy: float, relabel: bool = True) -> None:
        shift = np.array([dx, dy]) / self.view.scale
        self._look(self.view.low - shift, self.view.high - shift, relabel)

    def _zoom(self, steps: float, place: QPointF) -> None:
        if self.dots:
            centre = self.view.plane(np.array([place.x(), place.y()]))
            low, high = (centre + (corner - centre) / _ZOOM**steps for corner in self.view[:2])
            share = ((high - low) / np.ptp(around(self.dots.points, 0), axis=0)).max()
            if share > _NEAREST if steps > 0 else share < _FARTHEST:
                self._look(low, high)

    def _look(self, low: np.ndarray, high: np.ndarray, relabel: bool = True) -> None:
        dots, font, self._picture, self._pointed = self.dots, self._font, None, None
        metrics = QFontMetricsF(font)
        legend = painting.legend_boxes(dots.key if dots else (), metrics, self.width())
        edge, top = 2 * metrics.height() + 9, legend[-1].bottom() + 4 if legend else 10
        area = QRectF(
            edge, top, max(self.width() - edge - 10, 1), max(self.height() - edge - top, 1)
        )
        self.view = View(low, high, area)
        if dots and dots.to_scale:
            self.view = self.view.to_scale()
        self.pixels = self.view.pixels(dots.points if dots else np.zeros((0, 2)))
        self.inside = np.flatnonzero(self.view.holds(self.pixels))
        if relabel or not dots:
            self.labels = []
        if relabel and dots and dots.labelled:
            named = self.inside if len(self.inside) <= dots.labelled else self.inside[:0]
            marked = [point for point in self.marked if self.view.holds(self.pixels[point])]
            self.labels = place_labels(self.pixels, marked, named, dots.name, area, font)
        self.tip.hide()
        self.update()

    def _draw(self, painter: QPainter) -> None:
        c, pixels = colours(), self.pixels
        painter.fillRect(self.rect(), QColor(c.base))
        if not self.dots:
            painter.setFont(self.font())
            painter.setPen(c.muted)
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(24, 0, -24, 0), flags, self.empty)
            return
        painter.setFont(self._font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painting.draw_frame(painter, self.dots, self.view, QRectF(self.rect()))
        painter.setClipRect(self.view.area)
        painting.draw_dots(painter, self.dots, self.view, pixels, self.inside)
        for start, end in self.arrows:
            painting.draw_arrow(painter, pixels[start], pixels[end])
        painting.draw_labels(painter, self.labels, pixels)
        for points, size in ((self.marked[1:], 6), (self.marked[:1], 10)):
            painting.draw_round(painter, pixels[list(points)], c.base, size + 3)
            painting.draw_round(painter, pixels[list(points)], c.second, size)

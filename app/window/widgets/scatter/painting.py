"""Painting the parts of a scatter plot."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.ticker import MaxNLocator
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen

from app.window.theme import DARK, colours, tint
from app.window.widgets.plot import SERIES
from app.window.widgets.scatter.dots import Dots, View
from app.window.widgets.scatter.labels import PointLabel, short, strong_font
from core.explanation import number

_MOST_ROUND = 1200  # the others in view are specks in an image, which costs far less
_Align = Qt.AlignmentFlag


def palette(dots: Dots) -> list[QColor]:
    """A colour for each group, and last that of points in none."""
    c, count = colours(), len(dots.legend)
    if dots.ordered:
        shades = np.linspace(0.95, 0.3, count) if c is DARK else np.linspace(0.02, 0.8, count)
        listed = [QColor.fromRgbF(*colormaps["viridis"](shade)) for shade in shades]
    else:
        listed = [QColor(SERIES[i % len(SERIES)]["color"]) for i in range(count)]
    return [*listed, QColor(c.muted if count else c.accent)]


def legend_boxes(names: Sequence[str], metrics: QFontMetricsF, width: float) -> list[QRectF]:
    """In lines from the top left."""
    boxes, x, y = [], 10.0, 6.0
    for name in names:
        needed = metrics.horizontalAdvance(short(name)) + 24
        if x + needed > width and x > 10:
            x, y = 10, y + metrics.height()
        boxes.append(QRectF(x, y, needed, metrics.height()))
        x += needed
    return boxes


def draw_frame(painter: QPainter, dots: Dots, view: View, whole: QRectF) -> None:
    """The axes, their captions and the legend."""
    c, area, metrics = colours(), view.area, QFontMetricsF(painter.font())
    line = metrics.height()
    painter.setPen(c.border)
    painter.drawPolyline([area.topLeft(), area.bottomLeft(), area.bottomRight()])
    painter.setPen(c.muted)
    for axis, length in enumerate((area.width(), area.height())):
        painter.save()
        painter.translate(area.bottomLeft())
        painter.rotate(-90 * axis)
        near, far = (-line - 2, -2 * line - 4) if axis else (2, line + 3)
        low, high = view.low[axis], view.high[axis]
        for tick in MaxNLocator(max(int(length) // 60, 3)).tick_values(low, high):
            if 14 < (at := (tick - low) / (high - low) * length) < length - 14:
                text = number(round(float(tick), 9) + 0.0)
                painter.drawText(QRectF(at - 50, near, 100, line), _Align.AlignCenter, text)
        caption = metrics.elidedText(dots.captions[axis], Qt.TextElideMode.ElideMiddle, length)
        painter.drawText(QRectF(0, far, length, line), _Align.AlignCenter, caption)
        painter.restore()
    boxes = legend_boxes(dots.key, metrics, whole.width())
    for box, name, colour in zip(boxes, dots.key, palette(dots), strict=False):
        draw_round(painter, np.array([[box.left() + 4, box.center().y()]]), colour, 8)
        painter.setPen(c.text)
        painter.drawText(box.adjusted(12, 0, 0, 0), _Align.AlignVCenter, short(name))


def draw_dots(
    painter: QPainter, dots: Dots, view: View, pixels: np.ndarray, inside: np.ndarray
) -> None:
    shades = palette(dots)
    groups = np.full(len(inside), -1) if dots.groups is None else dots.groups[inside]
    size, opacity = (7, 0.85) if len(inside) < 60 else (5, 0.7) if len(inside) < 400 else (4, 0.55)
    if len(inside) > _MOST_ROUND:
        rest = slice(None, _MOST_ROUND - 1, -1)  # the least deserving lie beneath
        _draw_specks(painter, view.area, pixels[inside[rest]], groups[rest], shades)
    for group in np.unique(groups[:_MOST_ROUND]).tolist():
        shades[group].setAlphaF(opacity)
        members = inside[:_MOST_ROUND][groups[:_MOST_ROUND] == group]
        draw_round(painter, pixels[members], shades[group], size)


def draw_round(painter: QPainter, pixels: np.ndarray, colour: QColor | str, size: float) -> None:
    if len(pixels):
        painter.setPen(QPen(QColor(colour), size, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        painter.drawPointsNp(pixels[:, 0].copy(), pixels[:, 1].copy())  # type: ignore[arg-type]


def _draw_specks(
    painter: QPainter, area: QRectF, pixels: np.ndarray, groups: np.ndarray, shades: list[QColor]
) -> None:
    ratio = painter.device().devicePixelRatioF()
    side = round((3 if len(pixels) < 12_000 else 2) * ratio)
    width, height = (int(length * ratio) + side + 1 for length in (area.width(), area.height()))
    x, y = ((pixels - (area.left(), area.top())) * ratio).astype(np.intp).T
    canvas, places = np.zeros(width * height, np.uint32), y * width + x
    inks = np.array([0x70 << 24 | shade.rgb() & 0xFFFFFF for shade in shades], np.uint32)[groups]
    for dy, dx in np.ndindex(side, side):
        canvas[places + (dy * width + dx)] = inks
    image = QImage(canvas.data, width, height, QImage.Format.Format_ARGB32)
    corner = area.topLeft() - QPointF(side, side) / (2 * ratio)
    painter.drawImage(QRectF(corner.x(), corner.y(), width / ratio, height / ratio), image.copy())


def draw_arrow(painter: QPainter, start: np.ndarray, end: np.ndarray) -> None:
    shaft = QLineF(*start, *end)
    if shaft.length() > 12:
        shaft.setLength(shaft.length() - 5)
        painter.setPen(QPen(QColor(colours().accent), 2, c=Qt.PenCapStyle.RoundCap))
        barbs = (QLineF.fromPolar(11, shaft.angle() + turn) for turn in (155, -155))
        painter.drawLines([shaft, *(barb.translated(shaft.p2()) for barb in barbs)])


def draw_labels(painter: QPainter, labels: Sequence[PointLabel], pixels: np.ndarray) -> None:
    c, fonts = colours(), (painter.font(), strong_font(painter.font()))
    backings = tint(c.base, 0.55), tint(c.base, 0.85)
    for label in labels:
        box = label.box.translated(*pixels[label.point].tolist())
        painter.fillRect(box.adjusted(-1, 2, 1, -2), backings[label.strong])
        painter.setFont(fonts[label.strong])
        painter.setPen(c.second if label.strong else c.text)
        painter.drawText(box, _Align.AlignCenter | Qt.TextFlag.TextDontClip, label.text)

"""Finding room for the names of points, so that none overlaps another."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF

_MOST_TRIES, _LONGEST = 900, 24
_CELL = 2  # pixels
_ROOM_PER_LABEL = 2100  # square pixels, so that the dots stay in sight


class PointLabel(NamedTuple):
    point: int
    text: str
    box: QRectF  # from the point
    strong: bool


def short(text: str) -> str:
    return text[:_LONGEST] + "…" * (len(text) > _LONGEST)


def strong_font(font: QFont) -> QFont:
    bold = QFont(font)
    bold.setBold(True)
    return bold


@functools.lru_cache(20_000)
def _size(font: QFont, text: str) -> tuple[float, float]:
    metrics = QFontMetricsF(font)
    return metrics.horizontalAdvance(text), metrics.height()


def place_labels(
    pixels: np.ndarray,
    marked: Sequence[int],
    others: np.ndarray,
    name: Callable[[int], str],
    area: QRectF,
    font: QFont,
) -> list[PointLabel]:
    """The marked points first, then as many of the others as have room, in their order."""
    taken = np.zeros((int(area.bottom()) // _CELL + 9, int(area.right()) // _CELL + 9), bool)
    most, few = area.width() * area.height() / _ROOM_PER_LABEL, len(others) < 120
    labels: list[PointLabel] = []
    fonts, strong = (font, strong_font(font)), set(marked)
    for point in dict.fromkeys([*marked, *others[:_MOST_TRIES].tolist()]):
        (x, y), text, bold = pixels[point].tolist(), short(name(point)), point in strong
        width, height = _size(fonts[bold], text)
        gap, room = (6, 0) if bold else (4, 0 if few else 4)
        spots = [(gap, -height / 2), (-gap - width, -height / 2)]
        if bold or few:
            spots += [(-width / 2, dy) for dy in (-height - gap / 2, gap / 2)]
            spots += [(dx, dy) for dx in (gap, -gap - width) for dy in (-height - 3, 3)]
        for dx, dy in spots:
            box = QRectF(x + dx, y + dy, width, height)
            rows = slice(int(box.top()) // _CELL, int(box.bottom()) // _CELL + 1)
            left, right = int(box.left()) // _CELL, int(box.right()) // _CELL + 1
            if area.contains(box) and not taken[rows, left:right].any():
                taken[rows, max(left - room - 1, 0) : right + room + 1] = True
                labels.append(PointLabel(point, text, QRectF(dx, dy, width, height), bold))
                break
        if len(labels) >= most + len(strong):
            break
    return labels

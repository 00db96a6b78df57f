"""What a scatter plot shows, and where that falls on the screen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF


class Dots(NamedTuple):
    points: np.ndarray  # x and y, in the order in which they deserve a label
    name: Callable[[int], str]
    captions: tuple[str, str]
    groups: np.ndarray | None = None  # each one's place in the legend; -1 for none
    legend: Sequence[str] = ()
    ordered: bool = False  # whether the groups form a scale
    labelled: float = np.inf  # names are written only while at most so many are in view
    rest: str = ""  # what the legend calls the points in no group
    to_scale: bool = False  # whether a distance is to look the same in every direction

    @property
    def key(self) -> list[str]:
        """The legend as it is shown."""
        ungrouped = self.groups is not None and bool(self.rest) and self.groups.min() < 0
        return [*self.legend, self.rest] if ungrouped else [*self.legend]


class View(NamedTuple):
    """The part of the plane that fills an area of the widget."""

    low: np.ndarray
    high: np.ndarray
    area: QRectF

    @property
    def scale(self) -> np.ndarray:
        return np.array([self.area.width(), -self.area.height()]) / (self.high - self.low)

    def to_scale(self) -> View:
        """Widened along one axis, until both have one scale."""
        half = (self.high - self.low) / 2 * np.abs(self.scale) / np.abs(self.scale).min()
        middle = (self.low + self.high) / 2
        return View(middle - half, middle + half, self.area)

    def pixels(self, points: np.ndarray) -> np.ndarray:
        return (points - self.low) * self.scale + (self.area.left(), self.area.bottom())

    def plane(self, pixels: np.ndarray) -> np.ndarray:
        return (pixels - (self.area.left(), self.area.bottom())) / self.scale + self.low

    def holds(self, pixels: np.ndarray) -> np.ndarray:
        x, y, area = pixels[..., 0], pixels[..., 1], self.area
        return (x >= area.left()) & (x < area.right()) & (y >= area.top()) & (y < area.bottom())


def around(points: np.ndarray, margin: float) -> tuple[np.ndarray, np.ndarray]:
    """The corners of a view with room on all sides."""
    low, high = points.min(axis=0).astype(float), points.max(axis=0).astype(float)
    room = np.where(high - low > 1e-5, high - low, np.maximum(np.abs(high), 1)) * (0.1 + margin)
    return low - room * 0.6, high + room * (0.9, 0.6)

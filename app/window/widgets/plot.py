"""A matplotlib plot in the window's colours, which saves as PNG or SVG."""

import functools
import io
from collections.abc import Iterator
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout

from app.i18n import tr
from app.window.theme import CHINESE_FONTS, colours, zoom
from app.window.widgets import dialogs
from app.window.widgets.canvas import Canvas
from app.window.widgets.host import request_save
from core.storage.atomic import write_bytes

SERIES: list[dict[str, Any]] = [
    {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.3}
    for colour, marker in zip(
        ("#2f7ed8", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8c8c8c", "#a89a00"),
        "os^vDPX*",
        strict=True,
    )
]
"""Line styles that stay apart in light and dark, and under colour blindness."""


def short_number(value: float, _: object = None) -> str:
    """A tick label. Those of a logarithmic axis would be formulas, which are switched off."""
    return EngFormatter(sep="")(value) if value >= 1 else f"{value:g}"


@functools.cache
def _configure_matplotlib() -> None:
    installed = set(font_manager.get_font_names())
    chinese = [family for family in CHINESE_FONTS if family in installed]
    rcParams["font.family"] = ["DejaVu Sans", *chinese[:1]]
    rcParams["font.size"] = 9
    rcParams["text.parse_math"] = False  # users' text is never a formula


class Plot(QFrame):
    """A subclass draws its content in `draw_content`, and calls `redraw` when that changes."""

    right_margin = 0.14  # inches

    def __init__(self, name: str) -> None:
        super().__init__()
        _configure_matplotlib()
        self.figure = Figure()
        self.axes = self.figure.add_subplot()
        self.canvas = Canvas(self.figure)
        self.canvas.compose = self._compose
        self.canvas.mpl_connect("resize_event", lambda _: self._fit_margins())
        self.colours = colours()
        self._outdated = True
        self.setProperty("role", "plot")
        self.setAccessibleName(name)
        self.setMinimumSize(240, 180)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.canvas)
        save = QAction(tr("Save as picture…"), self)
        save.triggered.connect(self.save)
        self.addAction(save)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def draw_content(self) -> None:
        raise NotImplementedError

    def legend(self, **placing: Any) -> None:
        self.axes.legend(frameon=False, labelcolor=self.colours.text, fontsize=8, **placing)

    def redraw(self) -> None:
        """Soon, or if the plot is hidden, when it is next shown."""
        self._outdated = True
        if self.isVisible():
            self.canvas.draw_idle()

    def _compose(self) -> Iterator[None]:
        if not self._outdated:
            return
        c = self.colours = colours()
        self.axes.set(xscale="linear", yscale="linear")  # clearing a log axis warns
        self.axes.clear()
        yield
        self.axes.set_title("", y=1)  # or each drawing would look for the title's place
        self.figure.set_facecolor(c.base)
        self.axes.set_facecolor(c.base)
        self.axes.spines[["top", "right"]].set_visible(False)
        self.axes.spines[:].set_color(c.border)
        self.axes.tick_params(color=c.border, labelcolor=c.muted, labelsize=8)
        self.axes.locator_params(nbins=6)
        self.axes.xaxis.label.set_color(c.muted)
        self.axes.yaxis.label.set_color(c.muted)
        yield
        self.draw_content()
        self.axes.minorticks_off()  # on a logarithmic axis they cost more than all the rest
        self._outdated = False
        yield

    def save(self) -> None:
        kinds = dialogs.picture_kinds()
        if path := dialogs.ask_save_path(self, tr("Save picture"), self.accessibleName(), kinds):
            self.canvas.finish()
            picture = io.BytesIO()
            kind = "svg" if path.suffix.lower() == ".svg" else "png"
            self.figure.savefig(picture, format=kind, dpi=200)
            request_save(self, path, lambda _: write_bytes(path, picture.getvalue()))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._outdated:
            self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.colours is not colours():
            self.redraw()
        elif event.type() == QEvent.Type.FontChange:
            self._fit_margins()
            self.redraw()

    def _fit_margins(self) -> None:
        """Margins of a fixed size, which cost less than a layout engine's on every frame."""
        dpi = rcParams["figure.dpi"] * zoom() * self.canvas.device_pixel_ratio
        pixels = self.figure.bbox.size
        self.figure.dpi = dpi
        self.figure.set_size_inches(tuple(pixels / dpi), forward=False)
        width, height = (max(side, 1.5) for side in self.figure.get_size_inches())
        self.figure.subplots_adjust(
            0.7 / width, 0.48 / height, 1 - min(self.right_margin / width, 0.4), 1 - 0.14 / height
        )

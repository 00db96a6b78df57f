"""A smoothing method's own values: the tuning curve with sliders, or the estimated discounts."""

import functools

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from app.i18n import shown, tr
from app.window.widgets.layout import GAP
from app.window.widgets.plot import Plot, short_number
from app.window.widgets.text import Label
from core.explanation import number
from core.ngram.settings import HIGHEST_ORDER
from core.ngram.tuning import Tuner, Tuning

_STEPS = 1000
_SETTLE = 250  # ms; a slider that is still moving starts no job


class CurvePlot(Plot):
    def __init__(self) -> None:
        self.tuned: tuple[Tuner, Tuning] | None = None
        super().__init__(tr("Tuning curve"))
        self.setMinimumHeight(130)
        self.setToolTip(tr("Click to see how the curve comes about."))

    def draw_content(self) -> None:
        if not self.tuned:
            return
        (tuner, tuning), c, axes = self.tuned, self.colours, self.axes
        axes.plot(*zip(*tuning.curve, strict=True), color=c.accent, marker=".", ms=3)
        label = tr("In use: {value}", value=number(tuning.perplexity, 4))
        if tuner.logarithmic:
            axes.set(xscale="log", yscale="log")
            axes.plot(tuning.values, tuning.perplexity, "o", color=c.second, label=label)
            axes.xaxis.set_major_formatter(short_number)
            axes.set_xticks([1e-6, 1e-4, 1e-2, 1, 100])
            axes.yaxis.set_major_formatter(short_number)
        else:
            axes.axhline(tuning.perplexity, color=c.second, ls="--", lw=1, label=label)
        axes.set(xlabel=shown(tuner.across), ylabel=tr("Perplexity"))
        self.legend(loc="best")


class Sliders(QWidget):
    """One for each of a tuner's values."""

    moved = Signal(dict)  # the change of settings, once they have come to rest

    def __init__(self) -> None:
        super().__init__()
        self._tuner: Tuner | None = None
        self._values: list[float] = []
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE)
        self._settling.timeout.connect(self._settle)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(2)
        self.rows: list[tuple[Label, QSlider, Label]] = []
        for place in range(HIGHEST_ORDER + 1):
            slider = QSlider(Qt.Orientation.Horizontal)
            slider.setRange(0, _STEPS)
            slider.setSingleStep(_STEPS // 100)
            slider.setPageStep(_STEPS // 10)
            slider.valueChanged.connect(functools.partial(self._move, place))
            slider.sliderReleased.connect(self._settling.start)
            self.rows.append((Label(), slider, Label()))
            self.rows[-1][2].setMinimumWidth(self.fontMetrics().horizontalAdvance("0.000125"))
            for column, widget in enumerate(self.rows[-1]):
                grid.addWidget(widget, place, column)

    @property
    def moving(self) -> bool:
        return self._settling.isActive() or any(row[1].isSliderDown() for row in self.rows)

    def show_values(self, tuner: Tuner, values: list[float]) -> None:
        self._tuner, self._values = tuner, values
        knobs = tuner.knobs(values)
        for place, row in enumerate(self.rows):
            for widget in row:
                widget.setVisible(place < len(knobs))
        for (name, slider, value), knob in zip(self.rows, knobs, strict=False):
            name.setText(shown(knob.label))
            slider.setAccessibleName(name.text())
            value.setText(number(knob.value, 3))
            if not slider.isSliderDown():
                with QSignalBlocker(slider):
                    slider.setValue(round(knob.position * _STEPS))

    def rest(self) -> None:
        """Forget a move that has not taken effect."""
        self._settling.stop()

    def _move(self, place: int, position: int) -> None:
        if tuner := self._tuner:
            self.show_values(tuner, tuner.moved(self._values, place, position / _STEPS))
            self._settling.start()

    def _settle(self) -> None:
        if self._tuner:
            self.moved.emit(self._tuner.change(self._values))

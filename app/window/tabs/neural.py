"""The Neural LM tab."""

from typing import Any

from PySide6.QtCore import QTimer

from app.i18n import tr
from app.window.tabs.language_model import LanguageModelTab
from app.window.widgets.cards import Card
from app.window.widgets.layout import column, row, split
from app.window.widgets.plot import Plot
from app.window.widgets.text import Label
from app.window.workspace import Workspace
from core import registry
from core.messages import msg
from core.neural.curve import Curve
from core.neural.settings import NeuralSettings
from core.progress import Progress
from core.text.split import Split

_REDRAW_EVERY = 600  # ms; drawing takes time from training


class LossPlot(Plot):
    def __init__(self) -> None:
        self.curve = Curve()
        super().__init__(tr("Loss curve"))
        self._drawing = QTimer(self, singleShot=True, interval=_REDRAW_EVERY)
        self._drawing.timeout.connect(self.redraw)
        self.redraw()

    def show_curve(self, curve: Curve) -> None:
        self.curve = curve
        if not self._drawing.isActive():
            self._drawing.start()

    def draw_content(self) -> None:
        c = self.colours
        self.axes.set_xlabel(tr("Passes over the text"))
        self.axes.set_ylabel(tr("Loss per token (lower is better)"))
        self.axes.grid(axis="y", color=c.border, linewidth=0.5)
        for points, label, style in (
            (self.curve.training, tr("Training"), {"color": c.accent, "linewidth": 1.2}),
            (self.curve.validation, tr("Validation"), {"color": c.second, "marker": "o", "ms": 4}),
        ):
            if points:
                self.axes.plot(*zip(*points, strict=True), label=label, **style)  # type: ignore[arg-type]
        if self.curve.training:
            self.axes.legend(frameon=False, labelcolor=c.text, loc="upper right")
        self.axes.set_xlim(left=0)


class NeuralTab(LanguageModelTab[NeuralSettings]):
    title = msg("Neural LM")
    model_name = msg("Neural model")
    action = msg("Train neural model")
    can_stop = True
    about = msg(
        "An LSTM reads the text word by word and learns to predict the next one. "
        "Watch its loss fall, then type to see what it expects."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, NeuralSettings())
        self.loss = Card(workspace, tr("Best validation loss"))
        self.plot = LossPlot()
        self.on_partial = self._show_curve
        self.making.cancelled.connect(self._restore_curve)
        self.making.failed.connect(self._restore_curve)
        curve = column(Label(tr("Loss curve"), "heading"), self.plot, stretch=self.plot)
        body = split((curve, 11), (self.next_words, 9))
        cards = row(self.perplexity, self.unknown, self.bits, self.loss)
        self.build_results(column(cards, body, stretch=body), self.file_buttons)

    def train(self, parts: Split, settings: NeuralSettings, progress: Progress) -> Any:
        return registry.train(parts.training, settings, progress, validation=parts.validation)

    def present(self, model: Any, prepared: Split | None) -> None:
        super().present(model, prepared)
        self._show_curve(model.curve)

    def shows_results(self) -> bool:
        return self.has_results or self.making.busy

    def _restore_curve(self) -> None:
        self._show_curve(self.model.curve if self.model else Curve())

    def _show_curve(self, curve: Curve) -> None:
        self.plot.show_curve(curve)
        if curve.validation:
            self.loss.show_value(f"{curve.best.loss:.3f}", curve.explain_best)
        else:
            self.loss.show_value("–")

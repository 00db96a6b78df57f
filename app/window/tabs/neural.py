"""The Neural LM tab."""

from typing import Any

from PySide6.QtCore import QTimer

from app.i18n import tr
from app.window.tabs.language_model import LanguageModelTab
from app.window.widgets import layout
from app.window.widgets.cards import Card
from app.window.widgets.layout import column, row
from app.window.widgets.plot import Plot
from app.window.widgets.text import ElidedLabel
from app.window.workspace import Workspace
from core import registry
from core.messages import msg
from core.neural.curve import Curve
from core.neural.settings import NeuralSettings
from core.progress import Progress
from core.project.project import CorpusEntry
from core.text.split import split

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
            (
                self.curve.training,
                tr("Training"),
                {"color": c.accent, "linewidth": 1.2, "marker": ".", "ms": 2},
            ),
            (self.curve.validation, tr("Validation"), {"color": c.second, "marker": "o", "ms": 4}),
        ):
            if points:
                self.axes.plot(*zip(*points, strict=True), label=label, **style)  # type: ignore[arg-type]
        if self.curve.training:
            self.legend(loc="best")
        self.axes.set_xlim(left=0)


class NeuralTab(LanguageModelTab[NeuralSettings]):
    title = msg("Neural LM")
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
        self.heading = ElidedLabel(role="heading")
        self.on_partial = self.plot.show_curve
        self.making.busy_changed.connect(self._show_curve)
        curve = column(self.heading, self.plot, stretch=self.plot)
        body = layout.split((curve, 11), (self.next_words, 9))
        cards = row(self.perplexity, self.unknown, self.bits, self.loss)
        self.build_model_results(column(cards, body, stretch=body), self.measure_button)

    def train(self, source: CorpusEntry, settings: NeuralSettings, progress: Progress) -> Any:
        parts = split(source.corpus, source.held_out, progress.part(0, 0))
        return registry.train(parts.training, settings, progress, validation=parts.validation)

    def present(self, model: Any) -> None:
        super().present(model)
        if model and model.curve.validation:
            self.loss.show_value(f"{model.curve.best.loss:.3f}", model.curve.explain_best)
        else:
            self.loss.show_value("–")
        if not self.making.busy:
            self._show_curve()

    def shows_results(self) -> bool:
        return self.model is not None or self.making.busy

    def _show_curve(self) -> None:
        """That of the run in progress, which is empty at first; or else the model's."""
        busy = self.making.busy
        self.heading.setText(tr("Loss of the model being trained") if busy else tr("Loss curve"))
        self.plot.show_curve(self.model.curve if self.model and not busy else Curve())

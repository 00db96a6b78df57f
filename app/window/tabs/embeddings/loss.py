"""The loss curve of word vectors."""

from collections.abc import Sequence

from app.i18n import tr
from app.window.widgets.plot import Plot
from core.embeddings.settings import EmbeddingSettings


class LossPlot(Plot):
    def __init__(self) -> None:
        self.losses: Sequence[Sequence[float]] = ()
        self._method = ""
        super().__init__(tr("Training loss"))
        self.setMinimumSize(200, 130)

    def show_losses(self, losses: Sequence[Sequence[float]], settings: EmbeddingSettings) -> None:
        self.losses, self._method = losses, settings.method
        self.redraw()

    def draw_content(self) -> None:
        if not self.losses:
            return
        marker = "o" if len(self.losses) < 12 else ""
        self.axes.plot(
            *zip(*self.losses, strict=True), color=self.colours.accent, marker=marker, ms=3
        )
        labels = {"glove": tr("Squared error"), "svd": tr("Share missed")}
        self.axes.set_ylabel(labels.get(self._method, tr("Loss")))
        self.axes.set_xlabel(tr("Round") if self._method == "svd" else tr("Epoch"))
        self.axes.locator_params(nbins=4)
        self.axes.set_xlim(left=0)

"""The map and the loss curve while vectors train."""

from app.i18n import tr
from app.window.tabs.embeddings.loss import LossPlot
from app.window.tabs.embeddings.page import Shown, VectorsPage, dots_of
from app.window.widgets.layout import split
from app.window.widgets.scatter.widget import Scatter
from app.window.widgets.text import ElidedLabel
from app.window.workspace import Workspace
from core.embeddings.settings import EmbeddingSettings
from core.embeddings.training import Frame
from core.messages import msg


class LivePage(VectorsPage):
    title = msg("Live")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.frame: Frame | None = None
        self._settings = EmbeddingSettings()
        self.map, self.curve = Scatter(tr("Map during training")), LossPlot()
        body = split((self.map, 8), (self.curve, 3), vertical=True)
        hint = ElidedLabel(
            tr("“Stop and keep”, in the bar below, ends it with the vectors so far."), "muted"
        )
        self.build(body, hint, stretch=body)

    def clear(self) -> None:
        """It shows the training under way, whichever model is on show."""

    def fill(self, subject: Shown) -> None:
        """The same."""

    def begin(self, settings: EmbeddingSettings) -> None:
        self.frame, self._settings = None, settings
        self.map.say(tr("Counting words…"))
        self.curve.show_losses((), settings)

    def show_frame(self, frame: Frame) -> None:
        self.frame = frame
        self.map.show_dots(dots_of(frame.words.__getitem__, frame.layout))
        self.curve.show_losses(frame.losses, self._settings)

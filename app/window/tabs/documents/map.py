"""The map of all documents, coloured by their metadata."""

from app.i18n import shown, tr
from app.window.jobs import Lane, Task
from app.window.tabs.documents.page import Weighed, WeightsPage
from app.window.widgets.choice import Choice
from app.window.widgets.layout import row
from app.window.widgets.scatter.dots import Dots
from app.window.widgets.scatter.widget import Scatter
from app.window.widgets.text import ElidedLabel, Label, button
from app.window.workspace import Workspace
from core.documents.map import Colouring, DocumentMap, colouring, map_of
from core.messages import msg
from core.text.variance import component_captions

_MOST_NAMED = 12


class MapPage(WeightsPage):
    title = msg("Map")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._map: DocumentMap | None = None
        self._making = Task(workspace.jobs, Lane.LOADING, self)
        self.plot = Scatter(tr("Map of documents"))
        self.plot.point_clicked.connect(self.document_wanted)
        self.keys = Choice(tr("Colour by"), 10)
        self.keys.activated.connect(self._colour)
        self.hint = ElidedLabel(role="muted")
        self._making.failed.connect(lambda message: self.hint.setText(shown(message)))
        self._making.cancelled.connect(lambda: self.hint.setText(tr("The map was not made.")))
        self.whole = button(tr("Show all"), lambda: self._colour() if self._map else self.refill())
        tools = row(Label(tr("Colour by")), self.keys, self.hint, self.whole, stretch=self.hint)
        self.build(tools, self.plot, stretch=self.plot)

    def clear(self) -> None:
        self._making.cancel()
        self._map = None
        self.hint.clear()
        self.plot.show_dots(None)

    def fill(self, subject: Weighed) -> None:
        metadata = subject.weights.corpus.sources.metadata
        entries = [*((key, key) for key in metadata), (tr("Nothing"), None)]
        self.keys.offer(entries, self.keys.value if self.keys.value in metadata else entries[0][1])
        self.keys.setEnabled(bool(metadata))
        self.hint.setText(tr("Making the map…"))
        self._making.start(
            lambda progress: map_of(subject.weights, progress), self._show, self.title
        )

    def _show(self, found: DocumentMap) -> None:
        self._map = found
        self.hint.setText(tr("Click to open, drag to move, scroll to zoom."))
        self._colour()

    def _colour(self) -> None:
        if self.subject and (found := self._map):
            corpus, key = self.subject.weights.corpus, self.keys.value
            self.task.start(
                lambda _: None if key is None else colouring(corpus, key),
                lambda groups: self._draw(found, groups),
            )
            self.explain(found.explain)

    def _draw(self, found: DocumentMap, by: Colouring | None) -> None:
        assert self.subject
        across, up = map(shown, component_captions(*found.shares))
        title = self.subject.weights.corpus.title
        dots = Dots(found.points, title, (across, up), labelled=_MOST_NAMED)
        if by:
            legend = list(map(shown, by.labels))
            dots = dots._replace(
                groups=by.groups, legend=legend, ordered=by.ordered, rest=tr("Other")
            )
        self.plot.show_dots(dots)

"""The Embeddings tab: train word vectors, and explore them on a map."""

from typing import Any

from PySide6.QtCore import QTimer

from app.i18n import tr
from app.window.jobs import Lane, Task
from app.window.tabs.embeddings.word_map import WordMap
from app.window.tabs.models import ModelTab
from app.window.widgets.layout import column, row, split
from app.window.widgets.table import Column, DataTable
from app.window.widgets.text import ElidedLabel, button, query_field
from app.window.workspace import Workspace
from core import registry
from core.embeddings.projection import Projection, project
from core.embeddings.settings import EmbeddingSettings
from core.embeddings.vectors import EmbeddingModel, Neighbour
from core.messages import Message, msg
from core.progress import Progress
from core.project.project import CorpusEntry

_NEIGHBOURS, _MARKED = 30, 10


class EmbeddingsTab(ModelTab[EmbeddingSettings]):
    can_stop = True
    title = msg("Embeddings")
    action = msg("Train word vectors")
    about = msg(
        "Skip-gram gives each word a vector, so that words used alike lie close together. "
        "Train it, then explore the map."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, EmbeddingSettings())
        self.neighbours: list[Neighbour] = []
        self._row = 0
        self._finding = Task(workspace.jobs, Lane.QUERY, self)
        self._finding.failed.connect(self._show_none)
        self.map = WordMap()
        self.map.point_clicked.connect(self._choose)
        self._marking = QTimer(self, singleShot=True, interval=250)  # the map is slow for typing
        self._marking.timeout.connect(self._mark)
        self.query = query_field(tr("Find a word"))
        self.entry = self.query
        self.query.textEdited.connect(self._find)
        self.query.returnPressed.connect(self._zoom)
        self.table = DataTable(tr("Nearest neighbours"))
        self.table.row_selected.connect(self._explain)
        self.table.row_activated.connect(lambda row: self._choose(self.neighbours[row].id))
        hint = ElidedLabel(tr("Drag to move, scroll to zoom."), "muted")
        tools = row(
            hint,
            button(tr("Zoom to word"), self._zoom),
            button(tr("Whole map"), self._show_all),
            stretch=hint,
        )
        body = split(
            (column(self.map, tools, stretch=self.map), 5),
            (column(self.query, self.table, stretch=self.table), 2),
        )
        self._projecting = self.task(Lane.QUERY)
        self.build_model_results(body)

    def train(self, source: CorpusEntry, settings: EmbeddingSettings, progress: Progress) -> Any:
        return registry.train(source.corpus, settings, progress)

    def present(self, model: EmbeddingModel | None) -> None:
        def show(projection: Projection) -> None:
            self.map.show_words(self.model.vectors.vocabulary.usual, projection)
            self._find()
            self.workspace.explain(self, projection.explain)

        self._finding.cancel()
        self.neighbours = []
        self.table.fill(0)
        self.map.show_words((), None)
        if model:
            self._projecting.start(lambda _: project(model.vectors), show)
        else:
            self._projecting.cancel()

    def look_for(self, word: str) -> None:
        self.query.setText(word)
        self._find()

    def file_kinds(self) -> dict[str, str]:
        return super().file_kinds() | {".txt": tr("word2vec text"), ".bin": tr("word2vec binary")}

    def _show_all(self) -> None:
        self.map.redraw()
        if self.map.projection:
            self.workspace.explain(self, self.map.projection.explain)

    def _choose(self, row: int) -> None:
        vectors = self.model.vectors
        self.query.setText(vectors.vocabulary.usual[row])
        self._finding.start(lambda _: (row, vectors.neighbours(row, _NEIGHBOURS)), self._show)

    def _find(self) -> None:
        if self.map.projection is None:
            return
        vectors, reading, word = self.model.vectors, self.model.reading, self.query.text()

        def work(progress: Progress) -> tuple[int, list[Neighbour]]:
            row = vectors.find(word, reading)
            return row, vectors.neighbours(row, _NEIGHBOURS)

        if word.strip():
            self.table.fill(0)
            self._finding.start(work, self._show)
        else:
            self._finding.cancel()
            self._show_none(msg("Click a word on the map, or type one, to see its neighbours."))

    def _show(self, found: tuple[int, list[Neighbour]]) -> None:
        self._row, self.neighbours = found
        self.table.fill(
            len(self.neighbours),
            Column(tr("Neighbour"), [one.word for one in self.neighbours], words=True),
            Column(tr("Cosine"), [one.similarity for one in self.neighbours], ".3f"),
        )
        self._marking.start()
        if self.neighbours:
            self._explain(0)

    def _mark(self) -> None:
        self._marking.stop()
        rows = [one.id for one in self.neighbours[:_MARKED]]
        self.map.choose([self._row, *rows] if rows else [])

    def _zoom(self) -> None:
        self._mark()
        self.map.zoom_to_chosen()

    def _show_none(self, reason: Message) -> None:
        self.neighbours = []
        self.table.say(reason)
        self._marking.start()
        self.workspace.explain(self, None)

    def _explain(self, place: int) -> None:
        vectors, row, neighbour = self.model.vectors, self._row, self.neighbours[place]
        self.workspace.explain(self, lambda: vectors.explain(row, neighbour))

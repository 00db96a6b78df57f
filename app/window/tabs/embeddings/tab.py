"""The Embeddings tab: train word vectors, explore them, and judge them."""

from typing import Any

from app.i18n import shown
from app.window.jobs import Lane
from app.window.tabs.embeddings.analogy import AnalogyPage
from app.window.tabs.embeddings.judges import Judges
from app.window.tabs.embeddings.live import LivePage
from app.window.tabs.embeddings.map import MapPage
from app.window.tabs.embeddings.matrix import MatrixPage
from app.window.tabs.embeddings.page import Shown, VectorsPage, WordPage, shown_of
from app.window.tabs.embeddings.scores import ScoresPage
from app.window.tabs.embeddings.similarity import SimilarityPage
from app.window.tabs.embeddings.sweep import SweepPage
from app.window.tabs.embeddings.training import TrainingPage
from app.window.tabs.embeddings.two_models import TwoModelsPage
from app.window.tabs.models import ModelTab
from app.window.widgets.pages import Pages
from app.window.workspace import Workspace
from core import registry
from core.embeddings.files.write import FORMATS
from core.embeddings.settings import METHODS, EmbeddingSettings
from core.embeddings.vectors import EmbeddingModel
from core.messages import Message, msg
from core.progress import Progress
from core.project.project import CorpusEntry, ModelEntry


class EmbeddingsTab(ModelTab[EmbeddingSettings]):
    can_stop = True
    title = msg("Embeddings")
    action = msg("Train word vectors")
    about = msg(
        "Each word gets a vector, so that words used alike lie close together. Watch the map take "
        "shape, then explore it."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, EmbeddingSettings())
        self._shown: Shown | None = None
        self.judges = Judges(self.task(Lane.LOADING), self)
        self.live, self.map = LivePage(workspace), MapPage(workspace)
        self.similarity, self.analogy = SimilarityPage(workspace), AnalogyPage(workspace)
        self.two_models, self.training = TwoModelsPage(workspace), TrainingPage(workspace)
        self.matrix, self.scores = MatrixPage(workspace), ScoresPage(workspace, self.judges)
        self.sweep = SweepPage(workspace, self.judges, self.form.settings, self.task(Lane.TRAINING))
        self._pages: tuple[VectorsPage, ...] = (
            *(self.map, self.similarity, self.analogy, self.two_models),
            *(self.training, self.matrix, self.scores, self.sweep, self.live),
        )
        self.sections = Pages(*self._pages)
        self._word_pages = [page for page in self._pages if isinstance(page, WordPage)]
        for page in self._word_pages:
            page.word_changed.connect(self._follow)
        self.on_partial = self.live.show_frame
        workspace.corpus_changed.connect(lambda: self.present(self.model))
        self.build_model_results(self.sections)

    def label_for(self, settings: EmbeddingSettings) -> Message:
        return METHODS[settings.method]

    def make(self, source: CorpusEntry, settings: EmbeddingSettings) -> None:
        self.live.begin(settings)
        super().make(source, settings)
        self.sections.setCurrentWidget(self.live)

    def train(self, source: CorpusEntry, settings: EmbeddingSettings, progress: Progress) -> Any:
        return registry.train(source.corpus, settings, progress)

    def trained(self, entry: ModelEntry, source: CorpusEntry) -> None:
        self.map.keep_axes(self.live.frame.layout if self.live.frame else None)

    def present(self, model: EmbeddingModel | None) -> None:
        before, self._shown = self._shown, shown_of(self.workspace, self.chosen, self._shown)
        if self._shown is not before:
            self.sections.present(self._shown)

    def shows_results(self) -> bool:
        return self.model is not None or self.making.busy

    def refresh(self) -> None:
        current = self.sections.currentWidget()
        for place, page in enumerate(self._pages):
            suits = self.model is not None and page.suits(self.model)
            self.sections.setTabVisible(place, self.making.busy if page is self.live else suits)
        keeps = self.sections.isTabVisible(self.sections.indexOf(current))
        self.sections.setCurrentWidget(current if keeps else self.map if self.model else self.live)
        super().refresh()

    def look_for(self, word: str) -> None:
        if self.model:
            self.sections.setCurrentWidget(self.map)
        self._follow(word)

    def file_kinds(self) -> dict[str, str]:
        return super().file_kinds() | {suffix: shown(label) for suffix, label in FORMATS.items()}

    def _follow(self, word: str) -> None:
        for page in self._word_pages:
            page.follow(word)

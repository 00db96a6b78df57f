"""What the Corpus tab's pages share."""

from app.window.tabs.corpus.loader import Loader
from app.window.widgets.pages import Page
from app.window.workspace import Workspace
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.reading import Reading, Stream
from core.text.settings import View


class Viewed:
    """A corpus under a view, which is read by the first page that needs it."""

    def __init__(self, corpus: Corpus, view: View) -> None:
        self.corpus, self.reading = corpus, Reading(corpus.token_settings, view)
        self._stream: Stream | None = None

    def stream(self, progress: Progress) -> Stream:
        if self._stream is None:
            self._stream = self.reading.read(self.corpus, progress)
        return self._stream


class CorpusPage(Page[Viewed]):
    def __init__(self, workspace: Workspace, loader: Loader) -> None:
        super().__init__(workspace)
        self.loader = loader

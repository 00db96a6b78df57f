"""What the pages of the Embeddings tab share."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Signal

from app.i18n import shown, tr
from app.window.widgets.pages import Page
from app.window.widgets.scatter.dots import Dots
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import query_field
from app.window.workspace import Workspace
from core.embeddings.groups import Groups
from core.embeddings.projection import Layout
from core.embeddings.questions import explain_cosine
from core.embeddings.usage import Usage
from core.embeddings.vectors import EmbeddingModel, Neighbour
from core.explanation import Explanation
from core.project.project import ModelEntry
from core.text.corpus import Corpus

NEIGHBOURS = 30


@dataclass(frozen=True, eq=False)
class Shown:
    model: EmbeddingModel
    corpus: Corpus | None  # where its words are looked for

    @functools.cached_property
    def usage(self) -> Usage | None:
        return Usage(self.model, self.corpus) if self.corpus else None

    def explainer(self, first: int, second: int) -> Callable[[], Explanation]:
        """Of two words' cosine, with the contexts that they share."""
        usage = self.usage
        return lambda: explain_cosine(
            self.model.vectors, first, second, *(usage.shared(first, second) if usage else ())
        )


def shown_of(workspace: Workspace, entry: ModelEntry | None, before: Shown | None) -> Shown | None:
    """With its own corpus, or else the one in use. If nothing has changed, it is `before`."""
    if not entry:
        return None
    own = (one.corpus for one in workspace.project.corpora if one.corpus.id == entry.corpus_id)
    corpus = next(own, workspace.corpus)
    if before and before.model is entry.model and before.corpus is corpus:
        return before
    return Shown(entry.model, corpus)


class VectorsPage(Page[Shown]):
    def suits(self, model: EmbeddingModel) -> bool:
        return True


class WordPage(VectorsPage):
    """About one word. It follows the word that was last chosen on any such page."""

    word_changed = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.query = query_field(tr("Find a word"))
        self.query.textEdited.connect(self.word_changed)
        self.setFocusProxy(self.query)

    def show_word(self) -> None:
        """Show the word in `query`."""
        raise NotImplementedError

    def follow(self, word: str) -> None:
        if self.query.text() != word:
            self.query.setText(word)
        if self.isVisible():
            self.show_word()

    def turned_to(self) -> None:
        super().turned_to()
        self.show_word()


def dots_of(name: Callable[[int], str], layout: Layout, groups: Groups | None = None) -> Dots:
    rows, (across, up) = layout.rows.tolist(), map(shown, layout.captions)
    dots = Dots(layout.points, lambda point: name(rows[point]), (across, up))
    if not groups:
        return dots
    legend = list(map(shown, groups.names))
    return dots._replace(groups=groups.numbers, legend=legend, ordered=groups.ordered)


def list_words(
    table: DataTable, header: str, found: list[Neighbour], marked: frozenset[int] = frozenset()
) -> None:
    table.fill(
        len(found),
        Column(header, [one.word for one in found], words=True, marked=marked),
        Column(tr("Cosine"), [one.similarity for one in found], ".3f"),
    )

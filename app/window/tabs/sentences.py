"""A page that ranks typed sentences by any language model."""

import functools

from PySide6.QtWidgets import QPlainTextEdit

from app.i18n import tr
from app.window.widgets.layout import split
from app.window.widgets.pages import Page
from app.window.widgets.passages import Passages
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.workspace import Workspace
from core.lm.passage import Passage
from core.lm.protocol import LanguageModel
from core.lm.ranking import Lines, score_typed
from core.messages import Message, msg
from core.progress import Progress


class SentencesPage(Page[LanguageModel]):
    title = msg("Sentences")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lines: Lines | None = None
        self.field = QPlainTextEdit(tabChangesFocus=True)
        self.field.setPlaceholderText(tr("Type sentences to rank, one a line"))
        self.field.setAccessibleName(self.field.placeholderText())
        self.field.textChanged.connect(self.refill)
        self.table = DataTable(tr("Ranked sentences"))
        self.table.cell_selected.connect(self._explain_cell)
        self.words = Passages(tr("Surprise"), tr("Each token is coloured by its surprise here."))
        self.words.selected.connect(self._explain_piece)
        self.task.failed.connect(self._fail)
        body = split((self.field, 4), (self.table, 7), (self.words, 8), vertical=True)
        self.build(body, stretch=body)
        self.setFocusProxy(self.field)

    def clear(self) -> None:
        self._lines = None
        self.table.say(msg("The sentences are ranked here, the most natural first."))
        self.words.show_passages([])

    def fill(self, model: LanguageModel) -> None:
        def work(progress: Progress) -> tuple[Lines, list[Passage]]:
            lines = score_typed(model, text, progress)
            return lines, [lines.passage(line) for line in lines.ranked]

        if (text := self.field.toPlainText()).strip():
            self.task.start(work, self._show)
        else:
            self.task.cancel()
            self.clear()
            self.explain(None)

    def _show(self, result: tuple[Lines, list[Passage]]) -> None:
        lines, passages = result
        self._lines, ranked, normalised = lines, lines.ranked, lines.model.normalised
        self.words.show_passages(passages)
        self.table.fill(
            len(ranked),
            Column(tr("Sentence"), [passage.text for passage in passages], wide=True),
            Column(
                tr("ln P") if normalised else tr("ln score"),
                lines.log_probabilities[ranked],
                ",.2f",
            ),
            *[Column(tr("Perplexity"), lines.perplexities[ranked], ",.1f")] * normalised,
            Column(tr("Unknown"), lines.unknown[ranked], ","),
        )
        self._explain_cell(0, 0)

    def _fail(self, message: Message) -> None:
        self.clear()
        self.table.say(message)

    def _explain_cell(self, row: int, column: int) -> None:
        if lines := self._lines:
            line = lines.ranked[row]
            if column < 2:
                self.explain(self.words.passages[row].explain_log_probability)
            elif column == 2 and lines.model.normalised:
                self.explain(lambda: lines.perplexity(line).explain())
            else:
                self.explain(lambda: lines.perplexity(line).explain_unknown_rate())

    def _explain_piece(self, passage: Passage, at: int) -> None:
        self.explain(functools.partial(passage.explain_piece, at))

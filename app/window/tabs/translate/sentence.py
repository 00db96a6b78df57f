"""Type a sentence, and see its translation, the other candidates and the attention."""

import functools
from typing import Any

from PySide6.QtCore import Qt, QTimer

from app.i18n import shown, tr
from app.window.jobs import Lane, Task
from app.window.tabs.translate.attention import AttentionMap
from app.window.theme import scale_font
from app.window.widgets.layout import split
from app.window.widgets.pages import Page
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Banner, Label, query_field
from app.window.workspace import Workspace
from core.messages import Message, msg
from core.translation.results import Followed, Translation

_PAUSE = 120  # ms


class SentencePage(Page[Any]):
    title = msg("Sentence")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.translation: Translation | None = None
        self.followed: Followed | None = None
        self._following = Task(workspace.jobs, Lane.QUERY, self)
        self.field = query_field(tr("Type a sentence to translate"))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self.renew)
        self.field.textChanged.connect(self._pause.start)
        self.field.returnPressed.connect(self.refill)
        self.task.failed.connect(self._say)
        self.result, self.unknown = Label(wrap=True), Banner("notice")
        self.result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.result.setProperty("result", True)
        scale_font(self.result, 1.35, bold=True)
        self.table, self.map = DataTable(tr("Candidates"), compact=True), AttentionMap()
        self.table.row_selected.connect(self._choose)
        self.map.cell_selected.connect(self._explain)
        self.hint = Label(role="muted", wrap=True)
        body = split((self.table, 5), (self.map, 12), vertical=True)
        self.build(self.field, self.result, self.unknown, body, self.hint, stretch=body)
        self.setFocusProxy(self.field)

    def clear(self) -> None:
        self._say(msg("Type a sentence."))

    def fill(self, model: Any) -> None:
        self._pause.stop()
        text = self.field.text()
        self.task.start(lambda _: model.translate(text), self._show)

    def _say(self, message: Message) -> None:
        self._following.cancel()
        self.translation = self.followed = None
        self.table.say(message)
        self.unknown.say()
        for widget in (self.result, self.map, self.hint):
            widget.hide()
        self.explain(None)

    def _show(self, found: Translation) -> None:
        self.translation, candidates = found, found.candidates
        self.result.setText(candidates[0].text)
        self.result.show()
        unknown = msg("Unknown, never seen in training: {words}", words=", ".join(found.unknown))
        self.unknown.say(*[unknown] * bool(found.unknown))
        self.table.fill(
            len(candidates),
            Column(tr("Candidate"), [one.text for one in candidates], wide=True),
            Column(tr("ln P"), [one.log_probability for one in candidates], ",.2f"),
            Column(tr("Score"), [one.score for one in candidates], ".3f"),
        )
        self.table.select(0)

    def _choose(self, at: int) -> None:
        if (found := self.translation) and (model := self.subject):
            one = found.candidates[at]
            self._following.start(
                lambda _: model.follow(found.source, one.ids, one.pieces), self._draw
            )
            self.explain(functools.partial(found.explain, at))

    def _draw(self, followed: Followed) -> None:
        self.followed, attends = followed, followed.attention is not None
        self.map.show_attention(followed)
        self.map.setVisible(attends)
        hints = (
            msg("This network has no attention: it sees the source only as one vector."),
            msg("Point at a word of the translation to see what it attended to."),
        )
        self.hint.setText(shown(hints[attends]))
        self.hint.show()

    def _explain(self, row: int, column: int) -> None:
        if self.followed:
            self.explain(functools.partial(self.followed.explain_attention, row, column))

"""The sentences on which two models disagree most, word by word."""

import numpy as np

from app.i18n import tr
from app.window.widgets.choice import Choice
from app.window.widgets.layout import row, split
from app.window.widgets.pages import Page
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label
from app.window.workspace import Workspace
from core.comparison.contest import Contest
from core.comparison.disagreement import Part, disagreements
from core.messages import Message, msg

_NOTABLE = 2  # bits


class DisagreementPage(Page[Contest]):
    title = msg("Disagreements")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._sentences: list[Part] = []
        self._words: list[Part] = []
        self.choices = Choice(tr("The first model"), 10), Choice(tr("The second model"), 10)
        for choice in self.choices:
            choice.activated.connect(self.refill)
        self.task.failed.connect(self._say)
        self.sentences = DataTable(tr("Sentences"), compact=True)
        self.words = DataTable(tr("Word by word"), compact=True)
        self.sentences.row_selected.connect(self._open)
        self.words.row_selected.connect(lambda at: self.explain(self._words[at].explain))
        body = split((self.sentences, 1), (self.words, 1), vertical=True)
        first, second = self.choices
        self.build(
            row(
                row(Label(tr("First")), first, stretch=first),
                row(Label(tr("Second")), second, stretch=second),
            ),
            body,
            stretch=body,
        )

    def clear(self) -> None:
        self._say(msg("Compare two models or more."))
        for choice in self.choices:
            choice.offer(())

    def fill(self, contest: Contest) -> None:
        results = contest.results
        if len(results) < 2:
            return
        for usual, choice in enumerate(self.choices):
            names = ((one.name, at) for at, one in enumerate(results))
            choice.offer(names, choice.value if choice.count() else usual)
        first, second = (results[choice.value] for choice in self.choices)
        self.task.start(lambda _: disagreements(contest.text, first, second), self._show)

    def _say(self, message: Message) -> None:
        self._sentences, self._words = [], []
        self.sentences.say(message)
        self.words.fill(0)

    def _show(self, sentences: list[Part]) -> None:
        self._sentences, bits = sentences, np.array([one.bits for one in sentences])
        self.sentences.fill(
            len(sentences),
            Column(tr("Sentence"), [one.text for one in sentences], wide=True),
            Column(tr("Bits, first"), bits[:, 0], ",.1f"),
            Column(tr("Bits, second"), bits[:, 1], ",.1f"),
        )
        self.sentences.select(0)

    def _open(self, at: int) -> None:
        self._words = self._sentences[at].words()
        bits = np.array([one.bits for one in self._words])
        longest = np.max(bits, where=np.isfinite(bits), initial=1)
        worse = [
            frozenset(np.flatnonzero(bits[:, i] > bits[:, 1 - i] + _NOTABLE).tolist())
            for i in (0, 1)
        ]
        self.words.fill(
            len(bits),
            Column(tr("Word"), [one.text for one in self._words], words=True),
            Column(tr("Bits, first"), bits[:, 0], ".1f", True, longest=longest, marked=worse[0]),
            Column(tr("Bits, second"), bits[:, 1], ".1f", True, longest=longest, marked=worse[1]),
        )
        self.explain(self._sentences[at].explain)

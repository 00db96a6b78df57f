"""How a predicting model trained one word: its chances, its pairs in a sentence, and one step."""

import functools

from app.i18n import shown, tr
from app.window.tabs.embeddings.loss import LossPlot
from app.window.tabs.embeddings.network import Network
from app.window.tabs.embeddings.page import Shown, WordPage
from app.window.widgets.cards import Card
from app.window.widgets.layout import row, split
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label, button
from app.window.workspace import Workspace
from core.embeddings.lesson import Lesson, lesson
from core.embeddings.vectors import EmbeddingModel
from core.explanation import number
from core.messages import Message, msg


class TrainingPage(WordPage):
    title = msg("Training")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.lesson: Lesson | None = None
        self.task.failed.connect(self._say)
        self.another = button(tr("Another sentence"), self._go_on)
        captions = tr("Kept in subsampling"), tr("Drawn as a negative"), tr("Huffman path")
        self.cards = [Card(workspace, caption) for caption in captions]
        self.sentence = Label(wrap=True)
        self.table = DataTable(tr("Training examples"), compact=True)
        self.table.cell_selected.connect(self._explain)
        self.curve, self.network = LossPlot(), Network()
        self.network.setProperty("picture", True)
        self.sentence.setProperty("result", True)
        body = split((split((self.table, 3), (self.curve, 2)), 1), (self.network, 1), vertical=True)
        tools = row(self.query, self.another, stretch=self.query)
        self.build(tools, row(*self.cards), self.sentence, body, stretch=body)

    def suits(self, model: EmbeddingModel) -> bool:
        return model.predicts

    def clear(self) -> None:
        self._say(msg("Type a word to see how it was trained."))

    def fill(self, subject: Shown) -> None:
        record = subject.model.record
        self.curve.show_losses(record.facts.get("losses", ()), record.settings)
        self.show_word()

    def show_word(self, number: int = 0) -> None:
        if (subject := self.subject) and subject.model.predicts:
            word = self.query.text()
            self.task.start(
                lambda _: lesson(subject.model, subject.usage, word, number), self._show
            )

    def _go_on(self) -> None:
        if self.lesson and self.lesson.sighting:
            self.show_word(self.lesson.sighting.number + 1)

    def _show(self, found: Lesson) -> None:
        self._say(msg("Load a text with this word in a sentence to see its training examples."))
        self.lesson, traces = found, found.traces
        texts = (
            f"{found.keeping.result:.0%}",
            f"{number(100 * found.noise.result, 2)}%",
            tr("{count} forks", count=found.path.result),
        )
        for card, text, why in zip(self.cards, texts, found[:3], strict=True):
            card.show_value(text, functools.partial(lambda one: one, why))
        if found.sighting:
            before, word, after = found.sighting.text
            self.sentence.setText(" ".join(f"{before[-130:]}[{word}]{after[:130]}".split()))
            self.another.setEnabled(found.sighting.total > 1)
        if traces:
            self.table.fill(
                len(traces),
                Column(tr("Input → output"), [shown(trace.title) for trace in traces]),
                Column(tr("Loss"), [trace.forward.loss for trace in traces], ".3f"),
                Column(tr("After a step"), [trace.again.loss for trace in traces], ".3f"),
            )
            self.table.select(0)

    def _say(self, reason: Message) -> None:
        self.lesson = None
        self.table.say(reason)
        self.sentence.clear()
        self.network.show_trace(None)
        self.another.setEnabled(False)
        for card in self.cards:
            card.show_value("–")
        self.explain(None)

    def _explain(self, place: int, column: int) -> None:
        if self.lesson:
            trace = self.lesson.traces[place]
            self.network.show_trace(trace)
            self.explain(trace.explain_step if column == 2 else trace.explain_pass)

"""A page on which any language model writes."""

import functools

from PySide6.QtGui import QGuiApplication

from app.i18n import shown, tr
from app.window.widgets.form import SettingsForm
from app.window.widgets.layout import row
from app.window.widgets.pages import Page
from app.window.widgets.passages import Passages
from app.window.widgets.text import button, query_field
from app.window.workspace import Workspace
from core.lm.generation import Sampling, generate
from core.lm.passage import Passage
from core.lm.protocol import LanguageModel
from core.messages import Message, msg


class GenerationPage(Page[LanguageModel]):
    title = msg("Generate")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.field = query_field(tr("Type how to begin, or leave it empty"))
        self.field.textChanged.connect(self.refill)
        self.field.returnPressed.connect(self.again)
        self.form = SettingsForm(Sampling(), columns=3)
        self.form.changed.connect(self.refill)
        self.text = Passages(tr("Generated text"), "")
        self.text.selected.connect(self._explain)
        self.task.failed.connect(self._say)
        again = button(tr("Write again"), self.again)
        again.setToolTip(tr("With the next seed."))
        start = row(self.field, again, button(tr("Copy"), self.copy), stretch=self.field)
        self.build(start, self.form, self.text, stretch=self.text)
        self.setFocusProxy(self.field)

    def clear(self) -> None:
        self._say(msg("Writing…"))

    def fill(self, model: LanguageModel) -> None:
        start, sampling = self.field.text(), self.form.settings()
        self.explain(None)
        self.task.start(
            lambda progress: generate(model, start, sampling, progress), self.text.show_passages
        )

    def again(self) -> None:
        sampling = self.form.settings()
        self.form.show_settings(sampling.updated({"seed": (sampling.seed + 1) % 1_000_000}))
        self.refill()

    def copy(self) -> None:
        QGuiApplication.clipboard().setText("\n".join(one.text for one in self.text.passages))

    def _say(self, message: Message) -> None:
        self.text.empty = shown(message)
        self.text.show_passages([])

    def _explain(self, passage: Passage, at: int) -> None:
        self.explain(functools.partial(passage.explain_piece, at))

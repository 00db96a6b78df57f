"""The next words of the model on show, beside those of an n-gram model."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QGridLayout, QWidget

from app.i18n import tr
from app.window.widgets.choice import Choice
from app.window.widgets.layout import GAP
from app.window.widgets.next_words import NextWords, Suggestions
from app.window.widgets.text import ElidedLabel, Label
from core.hybrid.partners import partners
from core.lm.completion import Completion
from core.lm.protocol import LanguageModel
from core.messages import Message, UserError, msg
from core.progress import Progress

_NO_OTHER = msg("Train a model in the N-grams tab to see its words here.")


class NextWordsBeside(NextWords):
    def arrange(self) -> None:
        self.other = Suggestions(self.workspace, self.field, tr("The other model's next words"))
        self.others = Choice(tr("The model to compare with"))
        self.others.activated.connect(self.refill)
        self.workspace.models_changed.connect(self.renew)
        self._name = ElidedLabel(role="heading")
        both = QWidget()
        grid = QGridLayout(both)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP)
        for at, (heading, table) in enumerate(
            ((self._name, self.table), (self.others, self.other))
        ):
            grid.addWidget(heading, 0, at)
            grid.addWidget(table, 1, at)
            grid.setColumnStretch(at, 1)
            table.clicked.connect(lambda index, table=table: self._click(table, index))
        hint = tr("Click a word, or press Enter, to go on with it. Click its bar to see why.")
        self.build(self.field, both, Label(hint, "muted", wrap=True), stretch=both)

    def clear(self) -> None:
        super().clear()
        self.other.say(_NO_OTHER)

    def present(self, subject: LanguageModel | None) -> None:
        self.others.offer(())  # so that the best match is chosen anew
        super().present(subject)

    def fill(self, model: LanguageModel) -> None:
        entries = self.workspace.project.models
        self._name.setText(next((e.name for e in entries if e.model is model), ""))
        offered = partners(model, entries)
        self.others.offer((entry.name, entry.id) for entry in offered)
        self.others.setEnabled(bool(offered))
        other, text = self.workspace.project.find_model(self.others.value or ""), self.field.text()

        def work(_: Progress) -> tuple[Completion, Completion | Message]:
            ours = self.table.ask(model, text)
            try:
                return ours, self.other.ask(other.model, text) if other else _NO_OTHER
            except UserError as error:
                return ours, error.message

        self.task.start(work, self._show_both)

    def turned_to(self) -> None:
        super().turned_to()
        self.table.explain(0)

    def _show_both(self, both: tuple[Completion, Completion | Message]) -> None:
        completions = [one for one in both if isinstance(one, Completion)]
        longest = max((one.probability for c in completions for one in c.suggestions), default=0)
        for table, completion in zip((self.table, self.other), completions, strict=False):
            table.show_completion(completion, longest)
        if isinstance(both[1], Message):
            self.other.say(both[1])
        if self.isVisible():
            self.table.explain(0)

    def _click(self, table: Suggestions, index: QModelIndex) -> None:
        if not index.column() and len(rows := table.selected_rows()) == 1:
            table.accept(int(rows[0]))

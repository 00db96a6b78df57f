"""Tabs that make something from the corpus with one main button."""

from PySide6.QtWidgets import QWidget

from app.i18n import shown, tr
from app.window.jobs import Lane
from app.window.tabs.base import Tab
from app.window.widgets.form import SettingsForm
from app.window.widgets.placeholder import Placeholder
from app.window.widgets.text import ElidedLabel, Label, button
from app.window.workspace import Workspace
from core.messages import Message
from core.project.project import CorpusEntry
from core.settings import Settings


class DerivedTab[AnySettings: Settings](Tab):
    """Its results say what made them, in `origin`, and carry notes."""

    about: Message
    action: Message

    def __init__(self, workspace: Workspace, defaults: AnySettings, lane: Lane) -> None:
        super().__init__(workspace)
        self.form = SettingsForm(defaults)
        self.main_button = button(shown(self.action), self.start, "main")
        self.origin = ElidedLabel(role="muted")
        self.above: list[QWidget] = []  # in the sidebar, over the settings
        self.making = self.task(lane)
        self.making.busy_changed.connect(self.refresh)
        workspace.changed.connect(self.refresh)

    def build_results(self, results: QWidget, *extras: QWidget) -> None:
        """`extras` go in the sidebar, under the main button."""
        title = shown(self.title)
        self.no_corpus = self.no_corpus_page(
            title, tr("{about}\n\nFirst, load some text.", about=self.about)
        )
        self.ready = Placeholder(
            title, shown(self.about), button(shown(self.action), self.start, "main")
        )
        self.results = results
        sidebar = [Label(tr("Settings"), "heading"), self.form, self.main_button, *extras]
        self.build([*self.above, *sidebar], self.no_corpus, self.ready, results)
        self.refresh()

    def make(self, source: CorpusEntry, settings: AnySettings) -> None:
        """Start the job, on `self.making`."""
        raise NotImplementedError

    def has_source(self) -> bool:
        """Whether there is anything to make results from."""
        return self.workspace.corpus is not None

    def provenance(self) -> list[tuple[str, str]]:
        return [*super().provenance(), (tr("Settings"), self.origin.text())]

    def shows_results(self) -> bool:
        raise NotImplementedError

    def notes(self) -> list[Message]:
        """What the user should know about the results on show."""
        return []

    def start(self) -> None:
        if source := self.workspace.project.entry:
            if any(one.hasFocus() for one in (self.main_button, *self.ready.buttons)):
                self.hold_focus()
            self.make(source, self.form.settings())

    def refresh(self) -> None:
        able = self.has_source()
        for widget in (self.main_button, *self.ready.buttons):
            widget.setEnabled(able and not self.making.busy)
        waiting = self.ready if able else self.no_corpus
        self.pages.setCurrentWidget(self.results if self.shows_results() else waiting)
        self.notice.say(*self.notes())

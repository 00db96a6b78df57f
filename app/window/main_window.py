"""The main window: the tabs, the Why? pane and the job bar."""

import dataclasses
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from app.i18n import shown, tr
from app.window.guides import guides_of
from app.window.job_bar import JobBar
from app.window.looks import Looks
from app.window.main_tabs import MainTabs
from app.window.menus import add_menus
from app.window.preferences import Preferences
from app.window.projects import Projects
from app.window.quick_start import QuickStart
from app.window.report import Report
from app.window.side_pane import SidePane
from app.window.tabs.base import Tab
from app.window.tabs.compare.tab import CompareTab
from app.window.tabs.corpus.tab import CorpusTab
from app.window.tabs.documents.tab import DocumentsTab
from app.window.tabs.editor.tab import EditorTab
from app.window.tabs.embeddings.tab import EmbeddingsTab
from app.window.tabs.models import ModelTab
from app.window.tabs.neural.tab import NeuralTab
from app.window.tabs.ngrams.tab import NgramsTab
from app.window.tabs.translate.tab import TranslateTab
from app.window.theme import apply_style_sheet
from app.window.turns import hurried
from app.window.tutor import Tutor
from app.window.widgets.choice import Choice
from app.window.widgets.host import LookUp
from app.window.widgets.table import DataTable
from app.window.widgets.text import button
from app.window.workspace import Workspace
from core.messages import Message, msg
from core.project.folder import project_folder


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = Workspace(self)
        self.preferences = Preferences(self.workspace.jobs, self)
        self.looks = Looks(self.preferences, self)
        self.resize(1280, 720)
        self.setMinimumSize(800, 480)  # and no more, or a zoomed window would outgrow a projector
        self.setAcceptDrops(True)
        self.projects = Projects(self.workspace, self.preferences, self)
        self._settled = False
        self._add_tabs()
        self._add_side_pane()
        self.job_bar = JobBar(self.workspace.jobs)
        self.statusBar().addPermanentWidget(self.job_bar, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.report, self.quick_start = Report(self), QuickStart(self)
        add_menus(self)
        apply_style_sheet()

        self.workspace.saved.connect(self.job_bar.status.setText)
        self.workspace.quick_start_wanted.connect(self.quick_start.start)
        self.workspace.word_wanted.connect(self._look_up)
        self.workspace.model_wanted.connect(self._show_model)
        self.projects.changed.connect(self._describe)
        self.projects.failed.connect(self._show_failure)
        self.projects.notice.connect(self._show_recovery)
        self.projects.opening.busy_changed.connect(self.tabs.setDisabled)
        self.projects.saving.busy_changed.connect(
            lambda busy: self.tab.error.say() if busy else None
        )
        self.corpus.loader.task.failed.connect(lambda: self.tabs.setCurrentWidget(self.corpus))
        self._describe()
        for key, restore in (("geometry", self.restoreGeometry), ("layout", self.restoreState)):
            restore(QByteArray.fromHex(self.preferences.get(key).encode()))

    @property
    def tab(self) -> Tab:
        return self._all_tabs[self.tabs.currentIndex()]

    def go_to(self, index: int) -> None:
        self.tabs.tabBar().clearFocus()
        self.tabs.setCurrentIndex(index)

    def show_sidebars(self, wanted: bool) -> None:
        for tab in self._all_tabs:
            tab.sidebar.setVisible(wanted)

    def set_language(self, code: str) -> None:
        """The notice is in both languages, since the user may read only the new one."""
        self.preferences.set("language", code)
        self.tab.notice.say(msg("The language changes at the next start. 语言将在下次启动时更改。"))

    def open_in_editor(self, path: Path | None = None) -> None:
        self.tabs.setCurrentWidget(self.editor)
        self.editor.files.open(path)

    def export_table(self) -> None:
        """The one with the focus, or else the first in view."""
        tables = [table for table in self.tab.findChildren(DataTable) if table.isVisible()]
        if tables:
            max(tables, key=DataTable.hasFocus).export()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.UpdateRequest, QEvent.Type.LayoutRequest):
            with hurried():  # all painting begins here
                return super().event(event)
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete what was dragged
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        """Dropped on the list of documents, files join the corpus. Elsewhere they make one.

        The editor opens a single file.
        """
        names = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        table, loader = self.corpus.documents.table, self.corpus.loader
        add = table.isVisible() and table.rect().contains(
            table.mapFrom(self, event.position().toPoint())
        )
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if len(names) == 1 and (folder := project_folder(Path(names[0]))):
            QTimer.singleShot(0, self, lambda: self.projects.open(folder))
            return
        if len(names) == 1 and self.tab is self.editor and Path(names[0]).is_file():
            self.open_in_editor(Path(names[0]))
            return
        self.tabs.setCurrentWidget(self.corpus)
        if names:
            loader.load(names, add)
        else:
            loader.load_text(event.mimeData().text(), add)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._settled:
            event.ignore()
            self._close_when_safe()
            if not self._settled:
                return
        self.preferences.set("geometry", self.saveGeometry().data().hex())
        if self.isVisible():
            self.preferences.set("layout", self.saveState().data().hex())
        self.hide()  # a kernel may still be compiling, which cannot be cut short
        self.dock.hide()
        self.projects.close()
        self.workspace.jobs.close()
        self.preferences.write()
        event.accept()

    def _close_when_safe(self) -> None:
        """Files that are being written come first, and a failure keeps the window open."""

        def settled() -> None:
            self._settled = True
            self.workspace.jobs.cancel_all()  # a result that landed now would not be saved
            QTimer.singleShot(0, self, self.close)

        def look_again() -> None:
            if failures == self.workspace.jobs.failed_saves:
                self.close()

        if self.workspace.jobs.saving:
            failures = self.workspace.jobs.failed_saves
            QTimer.singleShot(100, self, look_again)
        else:
            self.projects.settle(settled)

    def _add_tabs(self) -> None:
        workspace = self.workspace
        self.corpus, self.ngrams = CorpusTab(workspace), NgramsTab(workspace)
        self.editor, self.documents = EditorTab(workspace), DocumentsTab(workspace)
        self.embeddings, self.neural = EmbeddingsTab(workspace), NeuralTab(workspace)
        self.translate, self.compare = TranslateTab(workspace), CompareTab(workspace)
        self._all_tabs: list[Tab] = [
            *(self.corpus, self.ngrams, self.editor),
            *(self.documents, self.embeddings, self.neural),
            *(self.translate, self.compare),
        ]
        self.corpora = Choice(tr("The corpus in use"))
        tip = tr("How this tab works, with examples (F1)")
        self.tabs = MainTabs(
            self.corpora, button("?", lambda: self.dock.show_guide(), "small", tip)
        )
        for tab in self._all_tabs:
            self.tabs.addTab(tab, shown(tab.title))
        self.corpora.activated.connect(
            lambda: workspace.update(
                dataclasses.replace(workspace.project, current=self.corpora.value)
            )
        )
        self.tabs.currentChanged.connect(self._enter_tab)
        self.setCentralWidget(self.tabs)

    def _add_side_pane(self) -> None:
        self.guides, self.tutor = guides_of(self), Tutor(self.workspace, self._all_tabs)
        self.dock = SidePane(self.workspace.jobs, self.guides, self)
        self.why = self.dock.why
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
        self.resizeDocks([self.dock], [310], Qt.Orientation.Horizontal)
        self.workspace.explanation_wanted.connect(self.dock.explain)
        self.dock.guide.example_wanted.connect(
            lambda at: self.tutor.run(self.tab, *self.guides[self.tab].examples[at])
        )

    def _enter_tab(self) -> None:
        self.dock.follow(self.tab)
        if not self.tabs.tabBar().hasFocus():  # arrow keys stay on the bar
            self.tab.focus_entry()

    def _look_up(self, how: LookUp, word: str) -> None:
        if how is LookUp.CONTEXT:
            self.tabs.setCurrentWidget(self.corpus)
            self.corpus.sections.setCurrentWidget(self.corpus.concordance)
            self.corpus.concordance.query.setText(word)
        elif how is LookUp.NEIGHBOURS:
            self.tabs.setCurrentWidget(self.embeddings)
            self.embeddings.look_for(word)
        else:
            self.tabs.setCurrentWidget(self.ngrams)
            self.ngrams.sections.setCurrentWidget(self.ngrams.next_words)
            self.ngrams.next_words.field.setText(f"{word} ")

    def _show_model(self, id: str) -> None:
        for tab in self._all_tabs:
            if isinstance(tab, ModelTab) and tab.choose_model(id):
                self.tabs.setCurrentWidget(tab)

    def _show_failure(self, message: Message) -> None:
        self.tab.error.say(message)

    def _show_recovery(self, message: Message) -> None:
        self.tabs.setCurrentWidget(self.editor)
        self.editor.notice.say(message)

    def _describe(self) -> None:
        project, corpus = self.workspace.project, self.workspace.corpus
        self.setWindowTitle(tr("{project}[*] – Wordbench", project=self.projects.name))
        self.setWindowModified(self.projects.unsaved)
        entries = ((entry.name, entry.id) for entry in project.corpora)
        self.corpora.offer(entries, project.entry and project.entry.id)
        self.corpora.setEnabled(bool(corpus))
        self.corpora.setPlaceholderText(tr("No corpus"))
        status = tr("No corpus is loaded.")
        if corpus:
            status = tr(
                "Corpus: {name} · tokens: {count:,}", name=corpus.name, count=corpus.token_count
            )
        self.job_bar.status.setText(status)

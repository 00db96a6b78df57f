"""The main window: the tabs, the Why? pane, the job bar and the menus."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenu, QMessageBox, QTabWidget

from app import __version__
from app.folders import data_folder
from app.i18n import shown, tr
from app.window.job_bar import JobBar
from app.window.tabs.base import Tab
from app.window.tabs.corpus import CorpusTab
from app.window.tabs.documents import DocumentsTab
from app.window.tabs.editor.tab import EditorTab
from app.window.tabs.embeddings.tab import EmbeddingsTab
from app.window.tabs.neural import NeuralTab
from app.window.tabs.ngrams import NgramsTab
from app.window.theme import apply_theme
from app.window.why import WhyPane
from app.window.workspace import Workspace
from core.text.samples import SAMPLES


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.preferences = QSettings(
            str(data_folder() / "window.ini"), QSettings.Format.IniFormat, self
        )
        self._apply_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.setWindowTitle(tr("Wordbench"))
        self.resize(1280, 720)
        self.workspace = workspace = Workspace(self)
        self.corpus, self.ngrams = CorpusTab(workspace), NgramsTab(workspace)
        self.editor, self.documents = EditorTab(workspace), DocumentsTab(workspace)
        self.embeddings, self.neural = EmbeddingsTab(workspace), NeuralTab(workspace)
        self.tabs = QTabWidget()
        for tab in (
            self.corpus,
            self.ngrams,
            self.editor,
            self.documents,
            self.embeddings,
            self.neural,
        ):
            self.tabs.addTab(tab, shown(tab.title))
        self.setCentralWidget(self.tabs)

        self.why = WhyPane(workspace.jobs)
        self.dock = QDockWidget(tr("Why?"), self)
        self.dock.setWidget(self.why)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
        self.resizeDocks([self.dock], [310], Qt.Orientation.Horizontal)
        self.job_bar = JobBar(workspace.jobs)
        self.job_bar.status.setText(tr("No text is loaded."))
        self.statusBar().addPermanentWidget(self.job_bar, 1)
        self.statusBar().setSizeGripEnabled(False)
        self._add_menus()

        self._explanations: dict[int, Callable | None] = {}  # the last one of each tab
        workspace.explanation_wanted.connect(self._explain)
        workspace.corpus_changed.connect(self._name_corpus)
        self.tabs.currentChanged.connect(self._enter_tab)
        self.corpus.loading.failed.connect(lambda: self.tabs.setCurrentWidget(self.corpus))
        if isinstance(geometry := self.preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def set_theme(self, name: str) -> None:
        self.preferences.setValue("theme", name)
        self._apply_theme()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.editor.draft.keep() and not self._may_lose_text():
            event.ignore()
            return
        self.preferences.setValue("geometry", self.saveGeometry())
        self.hide()  # a kernel may still be compiling, which cannot be cut short
        self.dock.hide()
        self.editor.draft.release()
        self.workspace.jobs.close()
        event.accept()

    def _may_lose_text(self) -> bool:
        buttons = QMessageBox.StandardButton
        question = tr("The editor's text could not be kept. Close anyway, and lose it?")
        answer = QMessageBox.warning(
            self, tr("Wordbench"), question, buttons.Discard | buttons.Cancel
        )
        return answer == buttons.Discard

    def _apply_theme(self) -> None:
        apply_theme(str(self.preferences.value("theme", "system")))

    def _go_to(self, index: int) -> None:
        self.tabs.tabBar().clearFocus()
        self.tabs.setCurrentIndex(index)

    def _enter_tab(self, index: int) -> None:
        self.why.request(self._explanations.get(index))
        tab = self.tabs.widget(index)
        if isinstance(tab, Tab) and not self.tabs.tabBar().hasFocus():  # arrow keys stay on the bar
            tab.focus_entry()

    def _explain(self, make: Callable | None) -> None:
        self._explanations[self.tabs.currentIndex()] = make
        self.why.request(make)

    def _name_corpus(self) -> None:
        if corpus := self.workspace.corpus:
            self._explanations.pop(self.tabs.indexOf(self.corpus), None)
            self.setWindowTitle(tr("{corpus} – Wordbench", corpus=corpus.name))
            status = tr(
                "Corpus: {name} · tokens: {count:,}", name=corpus.name, count=corpus.token_count
            )
            self.job_bar.status.setText(status)

    def _add_menus(self) -> None:
        file = self.menuBar().addMenu(tr("&File"))
        _add(file, tr("&Open text files…"), self.corpus.choose_files, "Ctrl+O")
        _add(file, tr("Open a &folder…"), self.corpus.choose_folder, "Ctrl+Shift+O")
        for name, sample in SAMPLES.items():
            _add(file, shown(sample.name), lambda name=name: self.corpus.load([name]))
        file.addSeparator()
        _add(file, tr("&Quit"), self.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

        view = self.menuBar().addMenu(tr("&View"))
        for i in range(self.tabs.count()):
            _add(
                view,
                self.tabs.tabText(i),
                lambda i=i: self._go_to(i),
                f"Ctrl+{i + 1}",
            )
        view.addSeparator()
        self.dock.toggleViewAction().setShortcut(QKeySequence("F9"))
        view.addAction(self.dock.toggleViewAction())
        themes, group = view.addMenu(tr("&Appearance")), QActionGroup(self)
        names = {"system": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}
        for name, label in names.items():
            action = group.addAction(_add(themes, label, lambda name=name: self.set_theme(name)))
            action.setCheckable(True)
            action.setChecked(name == self.preferences.value("theme", "system"))

        about = _add(self.menuBar().addMenu(tr("&Help")), tr("&About Wordbench"), self._about)
        about.setMenuRole(QAction.MenuRole.AboutRole)

    def _about(self) -> None:
        text = tr(
            "Wordbench {version}\n\nA workbench for language models and text representation, in "
            "English and Chinese. Your text never leaves this computer.",
            version=__version__,
        )
        QMessageBox.about(self, tr("About Wordbench"), text)


def _add(menu: QMenu, text: str, call: Callable[..., object], shortcut: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(shortcut))
    action.triggered.connect(lambda: call())
    return action

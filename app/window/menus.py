"""The main window's menus."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from app import __version__
from app.i18n import shown, tr
from app.window.language import LANGUAGES
from app.window.tabs.corpus.tab import QUICK_STARTS
from core.text.samples import SAMPLES

if TYPE_CHECKING:
    from app.window.main_window import MainWindow


def add_menus(window: MainWindow) -> None:
    _add_file_menu(window)
    _add_view_menu(window)
    about = tr(
        "Wordbench {version}\n\nA workbench for language models and text representation, in "
        "English and Chinese. Your text never leaves this computer.",
        version=__version__,
    )
    menu = window.menuBar().addMenu(tr("&Help"))
    _add(menu, tr("&How this tab works"), window.dock.show_guide, "F1")
    for name, label in QUICK_STARTS.items():
        _add(menu, shown(label), functools.partial(window.quick_start.start, name))
    menu.addSeparator()
    _add(
        menu,
        tr("&About Wordbench"),
        lambda: QMessageBox.about(window, tr("About Wordbench"), about),
    ).setMenuRole(QAction.MenuRole.AboutRole)


def _add_file_menu(window: MainWindow) -> None:
    menu, projects, loader = (
        window.menuBar().addMenu(tr("&File")),
        window.projects,
        window.corpus.loader,
    )
    _add(menu, tr("&New project"), projects.new, "Ctrl+N")
    _add(menu, tr("&Open project…"), projects.open, "Ctrl+Shift+O")
    recent = menu.addMenu(tr("&Recent projects"))

    def list_recent() -> None:
        recent.clear()
        for path in projects.recent:
            _add(recent, str(path).replace("&", "&&"), lambda path=path: projects.open(path))
        recent.setEnabled(not recent.isEmpty())

    menu.aboutToShow.connect(list_recent)
    save_project = _add(menu, tr("&Save project"), projects.save)
    _add(menu, tr("Save project &as…"), projects.save_as, "Ctrl+Shift+S")
    menu.addSeparator()
    open_corpus = _add(menu, tr("Open &text files…"), loader.choose_files)
    _add(menu, tr("Open a &folder…"), loader.choose_folder)
    for name, sample in SAMPLES.items():
        _add(menu, shown(sample.name), lambda name=name: loader.load([name]))
    menu.addSeparator()
    open_text = _add(menu, tr("Open in the e&ditor…"), window.open_in_editor)
    save_text = _add(menu, tr("Sa&ve the editor's text"), window.editor.files.save)

    def place_shortcuts() -> None:
        """In the editor, the usual keys open and save its file."""
        editing = window.tab is window.editor
        for keys, actions, for_text in (
            ("Ctrl+O", (open_corpus, open_text), editing),
            ("Ctrl+S", (save_project, save_text), editing and bool(window.editor.files.link)),
        ):
            actions[not for_text].setShortcut(QKeySequence())
            actions[for_text].setShortcut(QKeySequence(keys))

    window.tabs.currentChanged.connect(place_shortcuts)
    window.workspace.changed.connect(place_shortcuts)
    place_shortcuts()
    menu.addSeparator()
    _add(menu, tr("&Export the table on show…"), window.export_table, "Ctrl+E")
    _add(menu, tr("Add to the re&port"), window.report.add, "Ctrl+R")
    _add(menu, tr("E&xport a report…"), window.report.export, "Ctrl+Shift+R")
    menu.addSeparator()
    _add(menu, tr("&Quit"), window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)


def _add_view_menu(window: MainWindow) -> None:
    menu = window.menuBar().addMenu(tr("&View"))
    for i in range(window.tabs.count()):
        _add(menu, window.tabs.tabText(i), lambda i=i: window.go_to(i), f"Ctrl+{i + 1}")
    menu.addSeparator()
    window.dock.toggleViewAction().setShortcut(QKeySequence("F9"))
    menu.addAction(window.dock.toggleViewAction())
    sidebars = menu.addAction(tr("&Settings pane"))
    sidebars.setCheckable(True)
    sidebars.setChecked(True)
    sidebars.setShortcut(QKeySequence("F8"))
    sidebars.toggled.connect(window.show_sidebars)
    menu.addSeparator()
    for text, steps, keys in (
        (tr("Zoom &in"), 1, ("Ctrl++", "Ctrl+=")),
        (tr("Zoom &out"), -1, ("Ctrl+-",)),
        (tr("&Usual size"), 0, ("Ctrl+0",)),
    ):
        zoom = _add(menu, text, functools.partial(window.looks.zoom, steps))
        zoom.setShortcuts([QKeySequence(one) for one in keys])
    menu.addSeparator()
    system = {"system": tr("As the system")}
    for title, key, names, choose in (
        (
            tr("&Appearance"),
            "theme",
            {"light": tr("Light"), "dark": tr("Dark")},
            window.looks.set_theme,
        ),
        (tr("&Language"), "language", LANGUAGES, window.set_language),
    ):
        choices, group = menu.addMenu(title), QActionGroup(window)
        for name, label in (system | names).items():
            action = group.addAction(_add(choices, label, functools.partial(choose, name)))
            action.setCheckable(True)
            action.setChecked(name == window.preferences.get(key, "system"))


def _add(menu: QMenu, text: str, call: Callable[..., object], shortcut: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(shortcut))
    action.triggered.connect(lambda: call())
    return action

import gc
import threading

import pytest
import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication

from app.window import turns
from app.window.main_window import MainWindow
from app.window.widgets import dialogs
from tests.app.window.driver import Driver


@pytest.fixture(autouse=True)
def nothing_leaks(qapp):
    """Every Qt test must leave no thread and no widget behind."""
    threads = set(threading.enumerate())
    gc.disable()  # as in the app, garbage is collected on this thread alone
    gc.freeze()  # so that the collection afterwards need not walk torch and the other libraries
    yield
    while not turns.idle():
        qapp.processEvents()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
    assert set(threading.enumerate()) <= threads, "a thread outlived its test"
    assert QApplication.allWidgets() == [], "a widget outlived its test"


@pytest.fixture
def open_window(nothing_leaks, qtbot, speller, monkeypatch):
    windows = []

    def open_window():
        window = MainWindow()
        windows[:] = [*filter(shiboken6.isValid, windows), window]
        window.editor.checker.english = speller.english
        window.editor.checker.chinese = speller.chinese
        window.show()
        window.projects.resume()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return window

    yield open_window
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: False)
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    for window in filter(shiboken6.isValid, windows):
        qtbot.waitUntil(lambda window=window: not window.workspace.jobs.saving)
        window.close()
        window.deleteLater()


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def user(window, qtbot, monkeypatch):
    return Driver(window, qtbot, monkeypatch)

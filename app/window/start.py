"""Starting the application around the main window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from app.window import turns
from app.window.faults import watch_for_faults
from app.window.language import apply_language
from app.window.main_window import MainWindow
from resources import FOLDER

_DUE, _OVERDUE = 300, 3000  # turns in which many objects were made
_TITLE_BAR = 30  # pixels; its real height is not known until the window is on show


def collect_on_this_thread(parent: QObject) -> None:
    """Left to itself, the cycle collector would destroy Qt objects on worker threads.

    Young objects are collected often, so that each time is short. A full collection stalls the
    window, so it waits for the user to be in another program, unless it is long overdue.
    """
    busy_turns = 0

    def collect() -> None:
        nonlocal busy_turns
        young, middle, _ = gc.get_count()
        busy_turns += young > gc.get_threshold()[0]
        in_use = QApplication.applicationState() == Qt.ApplicationState.ApplicationActive
        if busy_turns > (_OVERDUE if in_use else _DUE):
            busy_turns = 0
            gc.collect()
        else:
            gc.collect(1 if middle else 0)

    gc.disable()
    gc.freeze()
    timer = QTimer(parent, interval=100)
    timer.timeout.connect(collect)
    timer.start()


def make_window(application: QApplication, project: Path | None = None) -> MainWindow:
    application.setApplicationName("Wordbench")
    application.setWindowIcon(QIcon(str(FOLDER / "icons" / "wordbench.svg")))
    apply_language(application)
    sys.setswitchinterval(turns.USUAL)
    window = MainWindow()
    watch_for_faults(window)
    window.show()
    window.projects.resume(project)
    collect_on_this_thread(application)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    QTimer.singleShot(200, window, window.editor.checker.prepare)
    return window


def fit_screen(window: MainWindow) -> None:
    """On a projector, the usual size with its title bar would put the job bar out of sight."""
    room = window.screen().availableGeometry().size()
    if window.width() > room.width() or window.height() + _TITLE_BAR > room.height():
        window.showMaximized()


def open_window(project: Path | None = None) -> int:
    application = QApplication(sys.argv)
    window = make_window(application, project)
    fit_screen(window)
    status = application.exec()
    window.workspace.jobs.close()  # the end of the desktop session may quit without closing it
    return status

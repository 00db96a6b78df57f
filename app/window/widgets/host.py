"""What a widget may ask of the tab that holds it: to write a file, or to look a word up."""

import enum
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from app.i18n import shown
from app.window.jobs import Work
from core.messages import msg


class LookUp(enum.Enum):
    CONTEXT = msg("Show it in context")
    NEIGHBOURS = msg("Show its neighbours")
    FOLLOWERS = msg("Show what follows it")


class Host(QWidget):
    def save(self, path: Path, write: Work) -> None:
        """As a job, whose failure it shows."""
        raise NotImplementedError

    def look_up(self, how: LookUp, word: str) -> None:
        raise NotImplementedError


def request_save(widget: QWidget, path: Path, write: Work) -> None:
    _host(widget).save(path, write)


def word_actions(widget: QWidget, word: Callable[[], str]) -> list[QAction]:
    """For a context menu. `word` gives the word that is meant, if there is one."""

    def action(how: LookUp) -> QAction:
        one = QAction(shown(how.value), widget)
        one.triggered.connect(lambda: _host(widget).look_up(how, word()) if word() else None)
        return one

    return list(map(action, LookUp))


def _host(widget: QObject | None) -> Host:
    while not isinstance(widget, Host):
        assert widget
        widget = widget.parent()
    return widget

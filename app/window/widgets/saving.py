"""Writing a file for a widget, as a job of the tab that holds it."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from app.window.jobs import Work


class Saver(QWidget):
    """A widget that saves files for the widgets inside it, and shows their failures."""

    def save(self, path: Path, write: Work) -> None:
        raise NotImplementedError


def request_save(widget: QWidget, path: Path, write: Work) -> None:
    holder: QObject | None = widget
    while not isinstance(holder, Saver):
        assert holder
        holder = holder.parent()
    holder.save(path, write)

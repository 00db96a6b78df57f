"""What the tabs that train networks share: going on with a model, and telling how its run ended."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QPushButton

from app.i18n import tr
from core.messages import Message, msg
from core.project.project import ModelEntry


class ResumeButton(QPushButton):
    def __init__(self, on_click: Callable[[], None]) -> None:
        super().__init__(autoDefault=True)
        self.clicked.connect(lambda: on_click())

    def suit(self, entry: ModelEntry | None, able: bool) -> None:
        resumes = entry and entry.checkpoint
        self.setText(tr("Resume training") if resumes else tr("Train further"))
        self.setToolTip(
            tr("Finish the run that was stopped.")
            if resumes
            else tr("Go on from these weights, for the minutes or epochs that are set above.")
        )
        self.setEnabled(able)


def training_notes(entry: ModelEntry | None, network: Any) -> list[Message]:
    notes = []
    if entry and entry.checkpoint:
        done = entry.checkpoint.done
        notes.append(msg("Training was stopped at {done:.0%}. It can be resumed.", done=done))
    if network and network.curve.failure:
        notes.append(network.curve.failure)
    return notes

"""A choice between the usual thing and a file of the user's."""

from pathlib import Path

from app.i18n import tr
from app.window.widgets import dialogs
from app.window.widgets.choice import Choice

_ASK = "ask"


class FileChoice(Choice):
    def __init__(self, name: str, usual: str) -> None:
        super().__init__(name, 8)
        self.path: Path | None = None
        self._usual = usual
        self.activated.connect(self._take)
        self._list()

    def _take(self) -> None:
        asked = self.value == _ASK
        self.path = (
            (dialogs.ask_open_path(self, self.accessibleName()) or self.path)
            if asked
            else self.value
        )
        self._list()

    def _list(self) -> None:
        own = [(self.path.name, self.path)] if self.path else []
        self.offer([(self._usual, None), *own, (tr("A file…"), _ASK)], self.path)

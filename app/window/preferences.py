"""What the window remembers from one start to the next."""

import contextlib
import json
from collections import deque

from PySide6.QtCore import QObject

from app.folders import data_folder
from app.window.jobs import JobRunner, Lane, Task
from core.messages import UserError
from core.storage.atomic import write_bytes

_FILE = "window.json"


def stored() -> dict[str, str]:
    with contextlib.suppress(OSError, ValueError, AttributeError):
        return {k: str(v) for k, v in json.loads((data_folder() / _FILE).read_bytes()).items()}
    return {}


class Preferences:
    """A worker writes them. QSettings would make the window wait behind any large write."""

    def __init__(self, jobs: JobRunner, parent: QObject) -> None:
        self._unwritten: deque[tuple[str, str]] = deque()
        self._writing = Task(jobs, Lane.QUERY, parent)
        self._writing.lasting = True

    def get(self, key: str, default: str = "") -> str:
        """The file is read each time, since another window may have changed it."""
        ours = dict(self._unwritten.copy())
        return (stored() | ours).get(key, default)

    def set(self, key: str, value: str) -> None:
        if value != self.get(key):
            self._unwritten.append((key, value))
            self._writing.start(lambda _: self.write(), lambda _: None)

    def write(self) -> None:
        """Where the folder cannot be written to, they last as long as the window."""
        if ours := self._unwritten.copy():
            with contextlib.suppress(OSError, UserError):
                data_folder().mkdir(parents=True, exist_ok=True)
                write_bytes(data_folder() / _FILE, json.dumps(stored() | dict(ours)).encode())
                for _ in ours:
                    self._unwritten.popleft()

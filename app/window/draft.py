"""A copy of the editor's unsaved text, from which the next start recovers after a crash."""

import json
import threading
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile

from core.messages import UserError, msg
from core.storage.atomic import write_bytes
from core.text.text_file import Link

_MOST_WINDOWS = 100


def locked(path: Path) -> QLockFile | None:
    """A lock that lasts as long as the object or its process; None if another holds it."""
    lock = QLockFile(str(path))
    lock.setStaleLockTime(0)
    taken = not lock.tryLock(0) and lock.error() == QLockFile.LockError.LockFailedError
    return None if taken else lock


class Recovered(NamedTuple):
    folder: Path | None  # of the project that the text belongs to
    text: str
    link: Link | None  # the file that the text belongs to


class Draft:
    """Each open window locks a file of its own, so that none writes over another's text."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path: Path | None = None
        self._lock: QLockFile | None = None
        self._writing = threading.RLock()

    def recover(self) -> Recovered | None:
        """Take a file, by preference one that a crash left, and return what it holds."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            paths = [self._folder / f"draft-{n}.json" for n in range(1, _MOST_WINDOWS)]
            for path in sorted(paths, key=Path.exists, reverse=True):
                if lock := locked(path.with_suffix(".lock")):
                    self._path, self._lock = path, lock
                    record = json.loads(path.read_bytes())
                    link = Link(*map(str, record["link"])) if record.get("link") else None
                    folder = record["folder"] and Path(record["folder"])
                    return Recovered(folder, record["text"], link)
        except OSError, ValueError, KeyError, TypeError:
            pass  # there is nothing to recover; `keep` reports a folder that cannot be written
        return None

    def keep(self, folder: Path | None, text: str | None, link: Link | None = None) -> None:
        """With no text, discard the copy. Any thread may call it."""
        with self._writing:
            if self._path and text is None:
                self._path.unlink(missing_ok=True)
            elif self._path:
                record = {"folder": folder and str(folder), "text": text, "link": link}
                write_bytes(self._path, json.dumps(record).encode())
            elif text is not None:
                raise UserError(msg("The folder {path} cannot be written to.", path=self._folder))

    def release(self) -> None:
        """Discard the copy, and write no other."""
        with self._writing:
            self.keep(None, None)
            self._path = None
        if self._lock:
            self._lock.unlock()

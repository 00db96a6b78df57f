"""Keeping the editor's text from one start to the next, and through a crash."""

from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from app.window.tabs.editor.field import EditorField
from core.messages import UserError, describe, msg
from core.storage.atomic import write_bytes

_MOST_WINDOWS = 100


class Draft(QObject):
    """Each open window locks a file of its own, so that none writes over another's text."""

    failed = Signal(object)

    def __init__(self, field: EditorField, folder: Path) -> None:
        super().__init__(field)
        self._field, self._folder = field, folder
        self._path: Path | None = None
        self._timer = QTimer(self, singleShot=True, interval=1500)
        self._timer.timeout.connect(self.keep)

    def restore(self) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            for number in range(1, _MOST_WINDOWS):
                path = self._folder / f"editor-{number}.txt"
                self._lock = QLockFile(f"{path}.lock")
                self._lock.setStaleLockTime(0)  # stale only once its process has gone
                if self._lock.tryLock(0):
                    if path.exists():
                        self._field.setPlainText(path.read_text("utf-8", "replace"))
                    self._path = path
                    break
        except OSError as error:
            self._fail(error)
        self._field.textChanged.connect(self._keep_soon)

    def keep(self) -> bool:
        """Write the text now, if it has changed. Returns whether it is safe."""
        self._timer.stop()
        document = self._field.document()
        if document.isModified():
            try:
                if self._path is None:
                    raise UserError(
                        msg("The folder {path} cannot be written to.", path=self._folder)
                    )
                write_bytes(self._path, "\n".join(self._field.lines()).encode(errors="replace"))
                document.setModified(False)
            except (OSError, UserError) as error:
                self._fail(error)
        return not document.isModified()

    def release(self) -> None:
        self._timer.stop()
        if self._path:
            self._lock.unlock()

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _fail(self, error: Exception) -> None:
        self.failed.emit(msg("Your text is not being kept. {reason}", reason=describe(error)))

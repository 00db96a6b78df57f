"""The editor's text: its place in the project, and the file that it comes from and goes to."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from app.i18n import tr
from app.window.jobs import Lane
from app.window.tabs.base import Tab
from app.window.tabs.editor.field import EditorField
from app.window.widgets import dialogs
from core.messages import UserError, msg
from core.progress import Progress
from core.text.files import ENCODINGS
from core.text.text_file import ChangedOutside, Link, Unencodable, open_text, save_text

Then = Callable[[], object]


class TextFiles(QObject):
    def __init__(self, tab: Tab, field: EditorField) -> None:
        super().__init__(tab)
        self._tab, self._field, self._workspace = tab, field, tab.workspace
        self._opening, self._saving = tab.task(Lane.LOADING), tab.task(Lane.SAVING)
        self._shown = object()  # stands for the document in the field, through all its edits
        self._flushing = QTimer(self, singleShot=True, interval=400)
        self._flushing.timeout.connect(self._flush)
        self._at_the_latest = QTimer(self, interval=3000)  # for a writer who never pauses
        self._at_the_latest.timeout.connect(self._flush)
        self._at_the_latest.start()
        field.textChanged.connect(self._flushing.start)
        self._workspace.flush_wanted.connect(self._flush)
        self._workspace.text_save_wanted.connect(self.save)
        self._workspace.replaced.connect(lambda: self._show(self._workspace.project.editor_text))

    @property
    def link(self) -> Link | None:
        return self._workspace.project.editor_file

    def new(self) -> None:
        self._settle(lambda: self._adopt("", None))

    def open(self, path: Path | None = None, encoding: str | None = None) -> None:
        if not (chosen := path or dialogs.ask_open_path(self._tab, tr("Open in the editor"))):
            return

        def done(opened: tuple[str, Link | None]) -> None:
            self._settle(lambda: self._adopt(*opened, name=chosen.name))

        title = msg("Opening {name}", name=chosen.name)
        self._opening.start(lambda progress: open_text(chosen, progress, encoding), done, title)

    def open_encoded(self) -> None:
        if path := dialogs.ask_open_path(self._tab, tr("Open in an encoding")):
            choices = (*ENCODINGS, "latin-1", "mac-roman", "cp1251", "shift_jis", "euc_kr")
            if encoding := dialogs.ask_choice(self._tab, path.name, tr("Encoding:"), choices):
                self.open(path, encoding)

    def save(self, then: Then = lambda: None) -> None:
        if self.link:
            self._save(Path(self.link.path), then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        name, suffix = (Path(self.link.path).name, self.link.suffix) if self.link else ("", "")
        if path := dialogs.ask_save_path(
            self._tab, tr("Save text"), name, {suffix or ".txt": tr("Text")}
        ):
            self._save(path, then)

    def _save(self, path: Path, then: Then, **consent: bool) -> None:
        if self._saving.busy:
            QTimer.singleShot(50, self, lambda: self._save(path, then, **consent))
            return
        self._flush()
        text, link, shown_now = self._workspace.project.editor_text, self.link, self._shown

        def work(progress: Progress) -> Link | UserError:
            try:
                return save_text(text, path, link, **consent)
            except (ChangedOutside, Unencodable) as question:
                return question

        def done(result: Link | UserError) -> None:
            if shown_now is not self._shown:
                return
            if isinstance(result, Link):
                self._change(editor_file=result)
                self._workspace.saved.emit(tr("Saved {path}", path=path))
                then()
            elif isinstance(result, Unencodable):
                if dialogs.confirm(
                    self._tab, tr("{reason} Save it as UTF-8?", reason=result.message)
                ):
                    self._save(path, then, **consent, as_utf8=True)
            elif dialogs.confirm(self._tab, tr("{reason} Replace it?", reason=result.message)):
                self._save(path, then, **consent, overwrite=True)

        self._saving.start(work, done, msg("Saving {name}", name=path.name))

    def _settle(self, then: Then) -> None:
        """Go on once the text is in a file, or the user has let it go."""
        self._flush()
        project = self._workspace.project
        name = Path(self.link.path).name if self.link else tr("Untitled text")
        safe = (not project.editor_text.strip() and not self.link) or project.text_is_on_file
        answer = False if safe else dialogs.ask_to_save(self._tab, name)
        if answer:
            self.save(lambda: self._settle(then))
        elif answer is not None:
            then()

    def _adopt(self, text: str, link: Link | None, name: str = "") -> None:
        self._show(text)
        self._change(editor_text=text, editor_file=link)
        self._field.setFocus()
        if name and not link:
            self._tab.notice.say(
                msg(
                    "This is the text of {name}, which stays as it is. "
                    "Export the corrections to take them there.",
                    name=name,
                )
            )

    def _show(self, text: str) -> None:
        self._shown = object()
        self._field.setPlainText(text)
        self._flushing.stop()
        self._tab.notice.say()
        self._workspace.explain(self._tab, None)

    def _flush(self) -> None:
        if self._flushing.isActive() or self.sender() is self._flushing:
            self._flushing.stop()
            self._change(editor_text=self._field.text())

    def _change(self, **changes: object) -> None:
        self._workspace.update(dataclasses.replace(self._workspace.project, **changes))  # type: ignore[arg-type]

"""New, Open, Save and Close for projects, so that no work is lost unasked."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from app.folders import data_folder
from app.i18n import tr
from app.window.draft import Draft, Recovered, locked
from app.window.jobs import Lane, Task
from app.window.preferences import Preferences
from app.window.widgets import dialogs
from app.window.workspace import Workspace
from core.messages import Message, UserError, msg
from core.progress import Progress
from core.project import folder as folders
from core.project.project import Project

_MOST_RECENT = 8


class Projects(QObject):
    changed = Signal()  # the folder, or whether there is unsaved work
    failed = Signal(object)
    notice = Signal(object)

    def __init__(self, workspace: Workspace, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self.folder: Path | None = None
        self._workspace, self._preferences, self._window = workspace, preferences, window
        self._saved = workspace.project
        self._lock: QLockFile | None = None
        self._draft = Draft(data_folder())
        self._drafted: object = None  # what the draft holds
        self._opened = object()  # stands for the project in the window, through all its changes
        self._recovered: Recovered | None = None
        self.opening = Task(workspace.jobs, Lane.LOADING, self)
        self.saving = Task(workspace.jobs, Lane.SAVING, self)
        self.saving.failed.connect(self.failed)
        self.opening.failed.connect(self.failed)
        self.opening.failed.connect(self._restore_text)
        self.opening.cancelled.connect(self._restore_text)
        self._writing = Task(workspace.jobs, Lane.QUERY, self)
        self._writing.lasting = True
        self._writing.failed.connect(self._report_draft)
        self._drafting = QTimer(self, singleShot=True, interval=1000)
        self._drafting.timeout.connect(self._keep_draft)
        workspace.changed.connect(self._note_change)

    @property
    def name(self) -> str:
        return self.folder.name.removesuffix(folders.SUFFIX) if self.folder else tr("Untitled")

    @property
    def unsaved(self) -> bool:
        """Without a folder, a text that has a file of its own is that file's concern."""
        project = self._workspace.project
        if project.editor_file and not self.folder:
            project = dataclasses.replace(
                project, editor_text=self._saved.editor_text, editor_file=None
            )
        return project != self._saved

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in self._preferences.get("recent").splitlines()]

    def resume(self, wanted: Path | None = None) -> None:
        """At start: open the project that is asked for, or what a crash left, or the last one."""
        if recovered := self._draft.recover():
            self._recovered = recovered
            if wanted and recovered.folder != folders.project_folder(wanted):
                self.notice.emit(
                    msg("{path} was not opened yet: save this text first.", path=wanted)
                )
            wanted = recovered.folder
        elif not wanted and (last := self._preferences.get("last")):
            wanted = Path(last)
        if wanted:
            self._open(wanted)
        else:
            self._restore_text()

    def new(self) -> None:
        self.settle(lambda: self._adopt(Project(), None, None))

    def open(self, path: Path | None = None) -> None:
        if chosen := path or dialogs.ask_folder(self._window, tr("Open a project's folder")):
            self.settle(lambda: self._open(chosen))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.folder:
            self._save(self.folder, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        kinds = {folders.SUFFIX: tr("Wordbench project")}
        if path := dialogs.ask_save_path(self._window, tr("Save project"), self.name, kinds):
            self._save(path.resolve(), then)

    def settle(self, then: Callable[[], object]) -> None:
        """Go on once the work is saved, or the user has let it go."""
        self.opening.cancel()  # which puts any recovered text in the editor, to be asked about
        self._workspace.flush_wanted.emit()
        project = self._workspace.project
        answer: bool | None = False
        if project.editor_file and not project.text_is_on_file:
            answer = dialogs.ask_to_save(self._window, Path(project.editor_file.path).name)
        if answer:
            self._workspace.text_save_wanted.emit(lambda: self.settle(then))
        elif answer is not None:
            self._settle_project(then)

    def _settle_project(self, then: Callable[[], object]) -> None:
        answer = dialogs.ask_to_save(self._window, self.name) if self.unsaved else False
        question = tr("A model is still being trained. Cancel its training, and go on?")
        if answer:
            self.save(lambda: self._settle_again(then))  # the user may have typed during the save
        elif answer is None:
            return
        elif (
            self.unsaved
            or not self._workspace.jobs.training
            or dialogs.confirm(self._window, question)
        ):
            then()

    def _settle_again(self, then: Callable[[], object]) -> None:
        self._workspace.flush_wanted.emit()
        self._settle_project(then)

    def close(self) -> None:
        """After `settle`."""
        self._drafting.stop()
        self._draft.release()
        self._set_folder(self.folder, None)

    def _held(self, folder: Path) -> QLockFile | None:
        return self._lock if folder == self.folder else None

    def _open(self, path: Path) -> None:
        def work(progress: Progress) -> tuple[Project, Path, QLockFile]:
            lock = held or _take(folder)
            project = folders.open_project(folder, progress)
            for entry in project.corpora:
                entry.corpus.warmed()
            return project, folder, lock

        folder = folders.project_folder(path) or path
        held, title = self._held(folder), msg("Opening {name}", name=folder.name)
        self.opening.start(work, lambda opened: self._adopt(*opened), title)

    def _save(self, folder: Path, then: Callable[[], object]) -> None:
        if self.saving.busy:  # two saves must never clear up after each other
            QTimer.singleShot(50, self, lambda: self._save(folder, then))
            return
        self._workspace.flush_wanted.emit()
        project, opened, held = self._workspace.project, self._opened, self._held(folder)

        def work(progress: Progress) -> QLockFile:
            if not held:
                folders.check_target(folder)
            folder.mkdir(exist_ok=True)
            lock = held or _take(folder)
            folders.save_project(project, folder, progress)
            return lock

        def done(lock: QLockFile) -> None:
            if opened is self._opened:
                self._saved = project
                self._set_folder(folder, lock)
                self._keep_draft()
                then()

        self.saving.start(work, done, msg("Saving {name}", name=folder.name))

    def _adopt(self, project: Project, folder: Path | None, lock: QLockFile | None) -> None:
        recovered, self._recovered = self._recovered, None
        self._saved, self._opened = project, object()
        if recovered:
            text = {"editor_text": recovered.text, "editor_file": recovered.link}
            project = dataclasses.replace(project, **text)  # type: ignore[arg-type]
        self._workspace.replace(project)
        self._set_folder(folder, lock)
        self._keep_draft()
        if recovered:
            self.notice.emit(
                msg("Wordbench did not close properly. The editor's text is restored.")
            )

    def _restore_text(self) -> None:
        """Without its project, which could not be opened."""
        if self._recovered:
            self._adopt(Project(), None, None)

    def _set_folder(self, folder: Path | None, lock: QLockFile | None) -> None:
        if self._lock and self._lock is not lock:
            self._lock.unlock()
        self.folder, self._lock = folder, lock
        self._preferences.set("last", str(folder or ""))
        if folder:
            recent = list(dict.fromkeys([folder, *self.recent]))[:_MOST_RECENT]
            self._preferences.set("recent", "\n".join(map(str, recent)))
        self.changed.emit()

    def _note_change(self) -> None:
        if not self._drafting.isActive():
            self._drafting.start()
        self.changed.emit()

    def _keep_draft(self) -> None:
        if self._recovered:
            return
        project, folder, draft = self._workspace.project, self.folder, self._draft
        safe = project.editor_text == self._saved.editor_text or project.text_is_on_file
        text = None if safe else project.editor_text
        if (kept := (folder, text, project.editor_file)) != self._drafted:
            self._drafted = kept
            self._writing.start(lambda _: draft.keep(*kept), lambda _: None)

    def _report_draft(self, reason: Message) -> None:
        self._drafted = None
        self.failed.emit(
            msg("The editor's text would not survive a crash. {reason}", reason=reason)
        )


def _take(folder: Path) -> QLockFile:
    """For a worker, since taking a lock waits for the disk."""
    if lock := locked(folder / folders.LOCK):
        return lock
    raise UserError(msg("{path} is open in another Wordbench window.", path=folder))

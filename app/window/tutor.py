"""Running a guided example, and showing its result in the tab that it belongs to."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from app.i18n import shown, tr
from app.window.jobs import Lane, Task
from app.window.tabs.base import Tab
from app.window.widgets import dialogs
from app.window.widgets.pages import Page
from app.window.workspace import Workspace
from core.lessons.keeping import with_lesson
from core.lessons.lessons import Lesson, Outcome
from core.project.project import Project


class Tutor(QObject):
    def __init__(self, workspace: Workspace, tabs: list[Tab]) -> None:
        super().__init__(workspace)
        self._workspace, self._tabs = workspace, tabs
        self._tab: Tab | None = None
        self._task = Task(workspace.jobs, Lane.LOADING, self)
        self._task.failed.connect(lambda message: self._tab and self._tab.error.say(message))

    def run(self, tab: Tab, lesson: Lesson, page: Page) -> None:
        def done(outcome: Outcome) -> None:
            project, ids = with_lesson(self._workspace.project, outcome, shown)
            self._workspace.update(project)
            self._workspace.jobs.post(lambda: show(outcome, ids, project))

        def show(outcome: Outcome, ids: list[str], project: Project) -> None:
            if self._workspace.project.current != project.current:
                return
            tab.show_example(ids, outcome.typed)
            page.come_forward()
            field = page.focusProxy()
            if ids and isinstance(field, QLineEdit):
                field.selectAll()  # so that Undo brings the user's own back
                field.insert(outcome.typed)
            elif ids and isinstance(field, QPlainTextEdit):
                field.selectAll()
                field.insertPlainText(outcome.typed)
            page.renew()
            tab.lesson.say(outcome.point)

        question = tr(
            "The example would end a comparison that is running, or add to the file that is open "
            "in the editor. Go on?"
        )
        at_stake = any(one.has_work_at_stake(one is tab) for one in self._tabs)
        if at_stake and not dialogs.confirm(tab, question):
            return
        self._tab = tab
        tab.error.say()
        self._task.start(lambda progress: lesson.run(shown, progress), done, lesson.title)

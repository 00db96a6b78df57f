"""Running a guided example, and showing its result in the tab that it belongs to."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from app.i18n import shown
from app.window.jobs import Lane, Task
from app.window.tabs.base import Tab
from app.window.widgets.pages import Page
from app.window.workspace import Workspace
from core.lessons.keeping import with_lesson
from core.lessons.lessons import Lesson, Outcome


class Tutor(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._tab: Tab | None = None
        self._task = Task(workspace.jobs, Lane.LOADING, self)
        self._task.failed.connect(lambda message: self._tab and self._tab.error.say(message))

    def run(self, tab: Tab, lesson: Lesson, page: Page) -> None:
        def done(outcome: Outcome) -> None:
            project, ids = with_lesson(self._workspace.project, outcome, shown)
            self._workspace.update(project)
            tab.show_example(ids, outcome.typed)
            page.come_forward()
            field = page.focusProxy()
            if ids and isinstance(field, QLineEdit):
                field.setText(outcome.typed)
            elif ids and isinstance(field, QPlainTextEdit):
                field.setPlainText(outcome.typed)
            page.renew()
            tab.lesson.say(outcome.point)

        self._tab = tab
        tab.error.say()
        self._task.start(lambda progress: lesson.run(shown, progress), done, lesson.title)

"""Acting on findings: one at a time from a menu, all at once after a preview, or as a list."""

import dataclasses
import functools
from itertools import chain

from PySide6.QtCore import QObject
from PySide6.QtGui import QTextCursor

from app.i18n import shown, tr
from app.window.jobs import Lane
from app.window.tabs.base import Tab
from app.window.tabs.editor import preview
from app.window.tabs.editor.checker import Checker
from app.window.tabs.editor.field import EditorField
from app.window.tabs.editor.marks import Checked, Marked
from app.window.tabs.editor.menu import CorrectionMenu
from app.window.widgets import dialogs
from core.messages import msg
from core.progress import Progress
from core.spelling.chinese import pinyin
from core.spelling.explain import explain
from core.spelling.findings import Candidate, Finding, Kind
from core.spelling.report import rows_of
from core.spelling.speller import chinese_members
from core.storage.tables import write_table
from core.text.chinese import HAN


class Corrections(QObject):
    def __init__(self, tab: Tab, field: EditorField, checker: Checker) -> None:
        super().__init__(tab)
        self._tab, self._field, self._checker = tab, field, checker
        self._offering, self._working = tab.task(Lane.QUERY), tab.task(Lane.LOADING)
        field.mark_clicked.connect(self._offer)
        field.stepped.connect(self.step)
        self._waiting: tuple[int, int] | None = None  # a step's direction, and the caret then
        checker.changed.connect(self._step_now)

    def step(self, direction: int) -> None:
        self._field.setFocus()
        if self._checker.busy:  # the marks are of an older text
            self._waiting = direction, self._field.textCursor().position()
            self._checker.check()
        elif mark := self._field.neighbouring_mark(direction):
            self._field.setTextCursor(mark.cursor)
            self._offer(mark)

    def fix_all(self) -> None:
        def review(findings: list[Finding]) -> None:
            safe = [one for one in findings if one.safe]
            if not findings:
                self._tab.notice.say(msg("There is nothing to correct."))
            elif not safe:
                self._tab.notice.say(msg("No correction is sure enough to make unseen. Press F7."))
            elif chosen := preview.ask(self._tab, rows_of(text, safe), len(findings) - len(safe)):
                self._apply(Checked(text, [safe[row] for row in chosen]))

        if self._checker.speller:
            text = self._field.text()
            self._working.start(self._checker.findings_of(text), review, msg("Finding corrections"))

    def export(self) -> None:
        def write(progress: Progress) -> None:
            rows = ([*row[:-1], shown(row.kind)] for row in rows_of(text, find(progress)))
            write_table(path, chain([headers], rows), progress)  # type: ignore[arg-type]

        kinds = dialogs.table_kinds()
        headers = (
            tr("Line"),
            tr("Before"),
            tr("Typed"),
            tr("Correction"),
            tr("After"),
            tr("Others"),
            tr("Kind"),
        )
        title = tr("Export corrections")
        if self._checker.speller and (
            path := dialogs.ask_save_path(self._tab, title, tr("Corrections"), kinds)
        ):
            text = self._field.text()
            find = self._checker.findings_of(text)
            self._tab.save(path, write)

    def read_pinyin(self) -> None:
        """All of it in the selection; or with a choice, the pinyin before the caret."""
        field, chinese, speller = self._field, self._checker.chinese, self._checker.speller
        if not (chinese and speller):
            self._tab.notice.say(msg("The Chinese models are not ready yet."))
            return
        members, cursor = chinese_members(chinese, speller.model), field.textCursor()
        selected, text = cursor.hasSelection(), field.text()
        first, last = map(Checked(text).point, (cursor.selectionStart(), cursor.selectionEnd()))

        def done(findings: list[Finding]) -> None:
            if not findings:
                self._tab.notice.say(msg("Type pinyin, such as “nihao”, or select some, first."))
            elif selected:
                self._apply(Checked(text, findings))
            elif text == field.text():
                self._show_menu(Checked(text).marked(findings[0], field.document()), findings[0])

        field.setFocus()
        work = functools.partial(pinyin.read_selection, chinese, members, text, first, last)
        self._working.start(work, done, msg("Reading pinyin"))

    def _step_now(self) -> None:
        waiting, self._waiting = self._waiting, None
        if waiting and waiting[1] == self._field.textCursor().position():
            self.step(waiting[0])

    def _apply(self, checked: Checked) -> None:
        field = self._field
        if checked.text != field.text():
            self._tab.notice.say(msg("The text changed meanwhile, so nothing was corrected."))
            return
        field.replace(
            (checked.marked(one, field.document()).cursor, one.fix)
            for one in reversed(checked.findings)
        )
        field.setFocus()

    def _offer(self, mark: Marked) -> None:
        def show(found: list[Finding]) -> None:
            if self._field.textCursor() == caret and (menu := self._show_menu(mark, found[0])):
                menu.addSeparator()
                menu.addAction(tr("Ignore")).triggered.connect(
                    lambda: self._checker.ignore(mark.finding)
                )
                if mark.finding.kind is Kind.CHARACTER:
                    adding = menu.addAction(tr("Add to dictionary…"))
                    adding.triggered.connect(lambda: self._add_chinese(mark.finding))
                elif mark.finding.kind is Kind.NON_WORD and " " not in mark.finding.word:
                    menu.addAction(tr("Add to dictionary")).triggered.connect(
                        lambda: self._add(mark.finding.word)
                    )

        if speller := self._checker.speller:
            caret = self._field.textCursor()
            self._offering.start(functools.partial(speller.correct, [mark.finding]), show)

    def _show_menu(self, mark: Marked, finding: Finding) -> CorrectionMenu | None:
        field, speller = self._field, self._checker.speller

        def why(candidate: Candidate | None) -> None:
            self._tab.workspace.explain(
                field, functools.partial(explain, speller, finding, candidate)
            )

        def replace(candidate: Candidate) -> None:
            if mark.intact:
                field.replace([(mark.cursor, finding.text_of(candidate))])
                field.setTextCursor(mark.cursor)

        if not mark.intact or not field.isVisible() or field.composing:
            return None
        menu = CorrectionMenu(finding, field)
        menu.pointed_at.connect(why)
        menu.chosen.connect(replace)
        start = QTextCursor(mark.cursor)
        start.setPosition(mark.cursor.selectionStart())
        menu.popup(field.viewport().mapToGlobal(field.cursorRect(start).bottomLeft()))
        if finding.suggestions:
            menu.setActiveAction(menu.actions()[0])
        why(next(iter(finding.suggestions), None))
        return menu

    def _add_chinese(self, finding: Finding) -> None:
        """Only the writer knows where the word begins and ends."""
        around = (*finding.before[-1:], finding.word, *finding.after[:1])
        guess = "".join(filter(HAN.match, around))
        if word := dialogs.ask_name(self._tab, tr("Add to dictionary"), guess):
            self._add(word)

    def _add(self, word: str) -> None:
        workspace = self._tab.workspace
        workspace.update(
            dataclasses.replace(workspace.project, dictionary=(*workspace.project.dictionary, word))
        )

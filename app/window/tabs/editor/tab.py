"""The Editor tab: a text editor with live correction."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShowEvent, QTextCursor
from PySide6.QtWidgets import QPushButton, QWidget

from app.i18n import tr
from app.window.tabs.base import Tab
from app.window.tabs.editor.assistant import Assistant
from app.window.tabs.editor.checker import Checker
from app.window.tabs.editor.corrections import Corrections
from app.window.tabs.editor.dictionaries import DictionariesButton
from app.window.tabs.editor.distance import DistancePage
from app.window.tabs.editor.field import EditorField
from app.window.tabs.editor.files import TextFiles
from app.window.tabs.editor.find import FindBar
from app.window.widgets.choice import Choice
from app.window.widgets.form import SettingsForm
from app.window.widgets.layout import row
from app.window.widgets.pages import Page, Pages
from app.window.widgets.text import ElidedLabel, Label, button, menu_button
from app.window.workspace import Workspace
from core.lm.protocol import LanguageModel
from core.messages import UserError, msg
from core.spelling.findings import Kind
from core.spelling.settings import CheckerSettings


class TextPage(Page[None]):
    title = msg("Text")

    def clear(self) -> None:
        pass


class EditorTab(Tab):
    title = msg("Editor")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.field = self.entry = field = EditorField()
        self.files, self.checker = TextFiles(self, field), Checker(workspace, field)
        self.assistant = Assistant(workspace, field, self.checker)
        self.corrections = Corrections(self, field, self.checker)
        self.finder, self.distance = FindBar(field), DistancePage(workspace)
        self.name, self.status = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        self.text_page = TextPage(workspace)
        self.text_page.build(self._build_tools(), self.finder, field, self.status, stretch=field)
        self.text_page.setFocusProxy(field)
        self.sections = Pages(self.text_page, self.distance)
        self.build(self._build_sidebar(), self.sections)
        for one in self.findChildren(QPushButton):  # a click leaves the caret in the text
            one.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._add_shortcuts()
        self.checker.failed.connect(self.error.say)
        self.checker.changed.connect(self._describe)
        workspace.changed.connect(self._describe)
        workspace.models_changed.connect(self._list_models)
        workspace.replaced.connect(self._take_choices)
        self._list_models()
        self._describe()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.checker.prepare()
        self.checker.look_again()

    def _build_tools(self) -> QWidget:
        files, field = self.files, self.field
        more = {
            tr("New text"): files.new,
            tr("Open in an encoding…"): files.open_encoded,
            tr("Save as…"): files.save_as,
            tr("Export corrections…"): self.corrections.export,
        }
        undo, redo = (
            button(tr("Undo"), field.undo, "small"),
            button(tr("Redo"), field.redo, "small"),
        )
        for one, signal in ((undo, field.undoAvailable), (redo, field.redoAvailable)):
            one.setEnabled(False)
            signal.connect(one.setEnabled)
        return row(
            button(tr("Open…"), files.open, "small"),
            button(tr("Save"), files.save, "small"),
            menu_button(tr("More"), more),
            *(self.name, undo, redo),
            button(tr("Find"), self.finder.enter, "small", tr("Find and replace (Ctrl+F)")),
            button("−", lambda: field.zoom(-1), "small", tr("Smaller text (Ctrl and the wheel)")),
            button("+", lambda: field.zoom(1), "small", tr("Larger text (Ctrl and the wheel)")),
            stretch=self.name,
        )

    def _build_sidebar(self) -> list[QWidget]:
        corrections, on_text = self.corrections, self._on_text
        self.models = Choice(tr("A model that you have trained, to mix with the general ones"))
        self.models.activated.connect(self._note_choices)
        self.form = SettingsForm(CheckerSettings())
        self.form.changed.connect(self._note_choices)
        self.dictionaries = DictionariesButton(self)
        return [
            Label(tr("Corrections"), "heading"),
            button(
                tr("Next mistake"),
                on_text(lambda: corrections.step(1)),
                "main",
                tr("The mistake after the caret (F7)"),
            ),
            row(
                button(
                    tr("Previous"),
                    on_text(lambda: corrections.step(-1)),
                    tip=tr("The mistake before the caret (Shift+F7)"),
                ),
                button(tr("Fix all…"), on_text(corrections.fix_all)),
            ),
            button(
                tr("Pinyin to characters"),
                on_text(corrections.read_pinyin),
                tip=tr("The pinyin before the caret, or all in the selection (Ctrl+P)"),
            ),
            Label(tr("Context model"), "heading"),
            self.models,
            Label(tr("Settings"), "heading"),
            self.form,
            self.dictionaries,
        ]

    def _add_shortcuts(self) -> None:
        key = QKeySequence.StandardKey
        for keys, call in (
            (["F7"], lambda: self.corrections.step(1)),
            (["Shift+F7"], lambda: self.corrections.step(-1)),
            (["Ctrl+P"], self.corrections.read_pinyin),
            (["Ctrl+F", "Ctrl+H"], self.finder.enter),
            ([key.FindNext], lambda: self.finder.go(1)),
            ([key.FindPrevious], lambda: self.finder.go(-1)),
        ):
            action = QAction(self)
            action.setShortcuts([QKeySequence(one) for one in keys])
            action.triggered.connect(self._on_text(call))
            self.addAction(action)

    def _on_text(self, call: Callable[[], object]) -> Callable[[], object]:
        def act() -> None:
            self.sections.setCurrentWidget(self.text_page)
            self.notice.say()
            call()

        return act

    def has_work_at_stake(self, own: bool) -> bool:
        return own and bool(self.files.link)

    def show_example(self, models: list[str], typed: str) -> None:
        self.form.show_settings(self.form.settings().updated({"english": True, "chinese": True}))
        self._note_choices()
        self.field.moveCursor(QTextCursor.MoveOperation.End)
        self.field.insertPlainText(("" if self.field.document().isEmpty() else "\n\n") + typed)

    def _list_models(self, chosen: object = ...) -> None:
        entries = (e for e in self.workspace.project.models if isinstance(e.model, LanguageModel))
        ours = ((tr("General + {model}", model=entry.name), entry.id) for entry in entries)
        self.models.offer([(tr("General"), ""), *ours], chosen)
        self._choose()

    def _take_choices(self) -> None:
        choices = self.workspace.project.editor_choices
        try:
            self.form.show_settings(CheckerSettings().updated(choices))
        except UserError:  # the project's index was edited by hand
            self.form.show_settings(CheckerSettings())
        self._list_models(choices.get("model", ""))

    def _note_choices(self) -> None:
        choices = self.form.settings().record() | {"model": self.models.value}
        self.workspace.update(dataclasses.replace(self.workspace.project, editor_choices=choices))
        self._choose()

    def _choose(self) -> None:
        entry = self.workspace.project.find_model(self.models.value)
        self.assistant.settings = self.form.settings()
        self.checker.choose(self.form.settings(), entry.model if entry else None)

    def _describe(self) -> None:
        project, findings = self.workspace.project, self.field.checked.findings
        name = ""
        if link := project.editor_file:
            name = (
                f"{Path(link.path).name}{'' if project.text_is_on_file else ' •'} · {link.encoding}"
            )
        self.name.setText(name)
        red = sum(one.kind is Kind.NON_WORD for one in findings)
        status = tr(
            "Not words: {red:,} · wrong in context: {blue:,}", red=red, blue=len(findings) - red
        )
        if not self.checker.speller:
            status = tr("The spelling checker is not ready yet.")
        elif not findings:
            status = tr("No mistakes found.")
        if self.checker.speller and (reranker := self.checker.speller.reranker):
            names = ", ".join(reranker.names)
            working = tr("{models} is taking a second look…", models=names)
            done = tr("Reranked by {models}", models=names)
            status += f" · {working if self.checker.reranking else done}"
        self.status.setText(status)

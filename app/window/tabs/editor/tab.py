"""The Editor tab: live spelling correction."""

import dataclasses

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShowEvent, QTextCursor

from app.folders import cache_folder
from app.i18n import shown, tr
from app.window.jobs import Lane
from app.window.tabs.base import Tab
from app.window.tabs.editor.field import EditorField, Marked
from app.window.tabs.editor.menu import CorrectionMenu
from app.window.widgets import dialogs
from app.window.widgets.choice import Choice
from app.window.widgets.layout import column, row
from app.window.widgets.text import ElidedLabel, Label, button
from app.window.workspace import Workspace
from core.lm.protocol import LanguageModel
from core.messages import msg, plural
from core.spelling.correction import Candidate, Correction
from core.spelling.lines import Findings, check_lines, word_key
from core.spelling.speller import Speller, english_speller
from core.storage.atomic import write_bytes
from core.text.load import read_plain

_EXAMPLE = (
    "I beleive that the libary opens tomorow, so we can meet there.\n\n"
    "The same slip can want two corrections: a peice of cake, but war and peice."
)


class EditorTab(Tab):
    title = msg("Editor")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.speller: Speller | None = None
        self._known: Findings = {}
        self._preparing, self._opening = self.task(Lane.LOADING), self.task(Lane.LOADING)
        self._preparing.lasting = True
        self._checking, self._correcting = self.task(Lane.QUERY), self.task(Lane.QUERY)
        self._pause = QTimer(self, singleShot=True, interval=90)
        self._pause.timeout.connect(self._check)
        self._flushing = QTimer(self, singleShot=True, interval=400)
        self._flushing.timeout.connect(self._flush)
        self._ignored: set[str] = set()

        self.field = EditorField()
        self.entry = self.field
        self.field.view_changed.connect(self._pause.start)
        self.field.mark_clicked.connect(self._offer)
        self.field.cursorPositionChanged.connect(self._correcting.cancel)
        self.field.textChanged.connect(self._note_edit)
        self._edited = False
        workspace.flush_wanted.connect(self._flush)
        workspace.replaced.connect(self._take_text)
        workspace.changed.connect(self._follow_dictionary)
        self.status = ElidedLabel(role="muted")
        self.models = Choice(tr("Context model"))
        workspace.models_changed.connect(self._list_models)
        self._list_models()
        self.next_button = button(tr("Next misspelling"), self.go_to_next, "main")
        self.next_button.setShortcut(QKeySequence("F7"))
        self.example_button = button(tr("Add an example"), self._add_example)
        about = tr(
            "A model that you train can join the general one, to favour the words of your text."
        )
        hint = tr("Click an underlined word, or press F7, for its corrections. English is checked.")
        self.build(
            [
                Label(tr("Context model"), "heading"),
                self.models,
                Label(about, "muted", wrap=True),
                self.next_button,
                Label(hint, "muted", wrap=True),
                Label(tr("Text"), "heading"),
                row(button(tr("Open…"), self.open_file), button(tr("Save as…"), self.save_file)),
                self.example_button,
                button(tr("Personal dictionary…"), self.edit_dictionary),
            ],
            column(self.field, self.status, stretch=self.field),
        )

    def prepare(self) -> None:
        """Get the checker ready, in the background."""
        if self.speller is None and not self._preparing.busy:
            self.status.setText(tr("The spelling checker is not ready yet."))
            cache = cache_folder()
            self._preparing.start(
                lambda progress: english_speller(cache, progress),
                self._ready,
                msg("Spelling checker"),
            )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.prepare()
        self._pause.start()

    def go_to_next(self) -> None:
        self.field.setFocus()
        if mark := self.field.next_mark():
            self.field.setTextCursor(mark.cursor)
            self._offer(mark)

    def open_file(self) -> None:
        def show(text: str) -> None:
            self.field.replace_all(text)
            self.workspace.explain(self, None)

        path = dialogs.ask_open_path(self, tr("Open a text file"))
        question = tr(
            "Replace the editor's text? Undo brings it back, until you close the project."
        )
        if path and (self.field.document().isEmpty() or dialogs.confirm(self, question)):
            self._opening.start(
                lambda _: read_plain(path), show, msg("Opening {name}", name=path.name)
            )

    def save_file(self) -> None:
        if path := dialogs.ask_save_path(self, tr("Save text"), "", {".txt": tr("UTF-8 text")}):
            data = "\n".join(self.field.lines()).encode(errors="replace")
            self.save(path, lambda _: write_bytes(path, data))

    def _add_example(self) -> None:
        self.field.moveCursor(QTextCursor.MoveOperation.End)
        self.field.insertPlainText(("" if self.field.document().isEmpty() else "\n\n") + _EXAMPLE)
        self.field.setFocus()

    def edit_dictionary(self) -> None:
        title, hint = tr("Personal dictionary"), tr("These words are never underlined. One a line.")
        words = dialogs.ask_words(self, title, hint, self.workspace.project.dictionary)
        if words is not None:
            self._set_dictionary(words)

    def _set_dictionary(self, words: tuple[str, ...]) -> None:
        self.workspace.update(dataclasses.replace(self.workspace.project, dictionary=words))

    def _follow_dictionary(self) -> None:
        accepted = self._ignored | set(map(word_key, self.workspace.project.dictionary))
        if accepted != self.field.ignored:
            self.field.ignored = accepted
            self._pause.start()

    def _note_edit(self) -> None:
        self._edited = True
        if not self._flushing.isActive():
            self._flushing.start()

    def _flush(self) -> None:
        if self._edited:
            self._edited, text = False, "\n".join(self.field.lines())
            self.workspace.update(dataclasses.replace(self.workspace.project, editor_text=text))

    def _take_text(self) -> None:
        self._ignored = set()
        self.field.setPlainText(self.workspace.project.editor_text)
        self._edited = False
        self._follow_dictionary()
        self.workspace.explain(self, None)

    def _list_models(self) -> None:
        entries = (e for e in self.workspace.project.models if isinstance(e.model, LanguageModel))
        ours = ((tr("General + {model}", model=entry.name), entry.id) for entry in entries)
        self.models.offer([(tr("General English"), ""), *ours])

    def _ready(self, speller: Speller) -> None:
        self.speller = speller
        self._check()

    def _check(self) -> None:
        if (speller := self.speller) is None:
            self.prepare()
        elif not self.field.composing:
            lines, visible, known = self.field.lines(), self.field.visible_lines(), self._known
            self._checking.start(
                lambda progress: check_lines(speller, lines, visible, known, progress),
                lambda findings: self._show_all(lines, findings),
                on_partial=self._show_some,
            )

    def _show_some(self, findings: Findings) -> None:
        self.field.findings.update(findings)
        if not self._pause.isActive():  # else the text has changed, and the old marks follow it
            self.field.underline()

    def _show_all(self, lines: list[str], findings: Findings) -> None:
        self.field.findings, self._known = findings, dict(findings)
        words = (word_key(finding.word) for line in lines for finding in findings[line])
        count = sum(word not in self.field.ignored for word in words)
        found = plural("{count:,} misspelling", "{count:,} misspellings", count=count)
        self.status.setText(shown(found) if count else tr("No misspellings found."))

    def _offer(self, mark: Marked) -> None:
        if speller := self.speller:
            entry = self.workspace.project.find_model(self.models.value)
            model = entry.model if entry else None
            self._correcting.start(
                lambda _: speller.correct(mark.finding, model),
                lambda correction: self._show_menu(mark, correction),
            )

    def _show_menu(self, mark: Marked, correction: Correction) -> None:
        def explain(candidate: Candidate) -> None:
            self.workspace.explain(self, lambda: correction.explain(candidate))

        def replace(candidate: Candidate) -> None:
            if mark.intact:
                mark.cursor.insertText(candidate.text)
                self.field.setTextCursor(mark.cursor)

        if not mark.intact or not self.isVisible():
            return
        menu = CorrectionMenu(correction, self.field)
        menu.pointed_at.connect(explain)
        menu.chosen.connect(replace)
        menu.ignored.connect(lambda: self._ignore(mark.finding.word))
        menu.added.connect(
            lambda: self._set_dictionary((*self.workspace.project.dictionary, mark.finding.word))
        )
        start = QTextCursor(mark.cursor)
        start.setPosition(mark.cursor.selectionStart())
        menu.popup(self.field.viewport().mapToGlobal(self.field.cursorRect(start).bottomLeft()))
        if correction.suggestions:
            menu.setActiveAction(menu.actions()[0])
            explain(correction.suggestions[0])

    def _ignore(self, word: str) -> None:
        self._ignored.add(word_key(word))
        self._follow_dictionary()

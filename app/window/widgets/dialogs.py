"""Questions to the user: a file's name, a line or a list of text, a yes or a no."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QMessageBox,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from app.i18n import tr
from app.window.widgets.text import Banner, Label
from core.messages import UserError
from core.text.single_file import read_plain, words_in

_LAST_FOLDER = "last folder"
Answer = QMessageBox.StandardButton


def _choose(parent: QWidget, dialog: QFileDialog, name: str = "") -> list[Path]:
    """Each dialog starts where the one before it ended."""
    window = parent.window()
    dialog.setDirectory(window.property(_LAST_FOLDER) or str(Path.home()))
    dialog.selectFile(name)
    paths = list(map(Path, dialog.selectedFiles())) if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        window.setProperty(_LAST_FOLDER, str(paths[0].parent))
    return paths


def table_kinds() -> dict[str, str]:
    return {".xlsx": tr("Excel workbook"), ".csv": tr("CSV table")}


def picture_kinds() -> dict[str, str]:
    return {".png": tr("PNG picture"), ".svg": tr("SVG drawing")}


def ask_save_path(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """`kinds` maps each suffix to its description. A name typed without one gets the chosen one."""
    filters = {f"{label} (*{suffix})": suffix for suffix, label in kinds.items()}
    dialog = QFileDialog(parent, title)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    return next(iter(_choose(parent, dialog, name)), None)


def ask_open_paths(parent: QWidget, title: str) -> list[Path]:
    return _choose(parent, QFileDialog(parent, title, fileMode=QFileDialog.FileMode.ExistingFiles))


def ask_open_path(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title, fileMode=QFileDialog.FileMode.ExistingFile)
    return next(iter(_choose(parent, dialog)), None)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title, fileMode=QFileDialog.FileMode.Directory)
    return next(iter(_choose(parent, dialog)), None)


def ask_name(parent: QWidget, title: str, name: str) -> str | None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(tr("Name:"))
    dialog.setTextValue(name)
    dialog.resize(420, 1)
    text = dialog.textValue().strip() if dialog.exec() else ""
    dialog.deleteLater()
    return text or None


def ask_choice(parent: QWidget, title: str, label: str, choices: Sequence[str]) -> str | None:
    choice, accepted = QInputDialog.getItem(parent, title, label, choices, editable=False)
    return choice if accepted else None


def ask_text(
    parent: QWidget, title: str, hint: str, text: str = "", files: bool = False
) -> str | None:
    """Some lines of text. With `files`, the user can add a word list from a file."""
    dialog, field, error = QDialog(parent), QPlainTextEdit(text), Banner("error")
    dialog.setWindowTitle(title)
    dialog.resize(520, 380)
    field.setAccessibleName(title)
    buttons = QDialogButtonBox(
        QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
    )
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)

    def add_file() -> None:
        try:
            if path := ask_open_path(dialog, tr("Open a word list")):
                field.appendPlainText("\n".join(words_in(read_plain(path))))
            error.say()
        except UserError as problem:
            error.say(problem.message)

    if files:
        more = buttons.addButton(tr("Add from a file…"), QDialogButtonBox.ButtonRole.ActionRole)
        more.clicked.connect(add_file)
    layout = QVBoxLayout(dialog)
    for widget in (Label(hint, "muted", wrap=True), error, field, buttons):
        layout.addWidget(widget)
    result = field.toPlainText() if dialog.exec() else None
    dialog.deleteLater()
    return result


def ask_words(
    parent: QWidget, title: str, hint: str, words: tuple[str, ...]
) -> tuple[str, ...] | None:
    text = ask_text(parent, title, hint, "\n".join(words), files=True)
    return None if text is None else words_in(text)


def _ask(parent: QWidget, question: str, answers: Answer, default: Answer) -> Answer:
    box = QMessageBox(QMessageBox.Icon.Question, tr("Wordbench"), question, answers, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    answer = Answer(box.exec())
    box.deleteLater()
    return answer


def confirm(parent: QWidget, question: str) -> bool:
    return _ask(parent, question, Answer.Yes | Answer.Cancel, Answer.Cancel) == Answer.Yes


def ask_to_save(parent: QWidget, name: str) -> bool | None:
    """None for Cancel."""
    question = tr("“{name}” has changes that are not saved. Save them?", name=name)
    answer = _ask(parent, question, Answer.Save | Answer.Discard | Answer.Cancel, Answer.Save)
    return {Answer.Save: True, Answer.Discard: False}.get(answer)

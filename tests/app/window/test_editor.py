import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication


@pytest.fixture
def field(user, window):
    return user.go_to(window.editor).field


def underlined(field):
    return [
        (one.cursor.selectionStart(), one.cursor.selectedText()) for one in field.extraSelections()
    ]


def test_marks_count_in_qt_positions_and_follow_edits(user, field):
    field.setPlainText("🌵🌵 a smal pot")
    user.until(lambda: underlined(field) == [(7, "smal")])
    field.insertPlainText("See\xa0")
    assert underlined(field) == [(11, "smal")]


def test_the_word_being_typed_is_left_alone(user, window, field):
    user.type(field, "teh librar")
    user.until(lambda: window.editor.status.text() == "2 misspellings")
    assert underlined(field) == [(0, "teh")]
    user.type(field, " ")
    user.until(lambda: underlined(field) == [(0, "teh"), (4, "librar")])


def test_correcting_by_keyboard_is_one_undo_step(user, field, qtbot):
    field.setPlainText("fine\n\nthe kettel boils")
    user.until(lambda: field.marks)
    user.click("Next misspelling")
    qtbot.keyClick(user.menu(), Qt.Key.Key_Return)
    assert field.toPlainText() == "fine\n\nthe kettle boils"
    field.undo()
    assert "kettel" in field.toPlainText()


def test_typing_closes_the_menu_and_reaches_the_text(user, field, qtbot):
    field.setPlainText("kettel")
    user.until(lambda: field.marks)
    user.click("Next misspelling")
    qtbot.keyClick(user.menu(), "x")
    assert field.toPlainText() == "x"
    assert QApplication.activePopupWidget() is None


def test_ignore(user, field):
    field.setPlainText("frobz and frobz")
    user.until(lambda: len(field.marks) == 2)
    user.click("Next misspelling")
    menu = user.menu()
    menu.actions()[-2].trigger()
    menu.close()
    user.until(lambda: not field.marks)
    assert underlined(field) == []


def test_an_input_method_composes_undisturbed(user, field, qtbot):
    QApplication.sendEvent(field, QInputMethodEvent("xiongmao", []))
    qtbot.wait(200)
    assert not field.marks
    commit = QInputMethodEvent()
    commit.setCommitString("熊猫")
    QApplication.sendEvent(field, commit)
    assert field.toPlainText() == "熊猫"


def test_open_can_be_undone_and_save_writes_the_text(user, field, tmp_path):
    field.insertPlainText("mine")
    (tmp_path / "t.txt").write_bytes("It costs £5".encode("cp1252"))
    user.will_choose(tmp_path / "t.txt")
    user.will_answer(confirm=True)
    user.click("Open…")
    user.will_choose(tmp_path / "copy.txt")
    user.click("Save as…")
    assert (tmp_path / "copy.txt").read_text("utf-8") == "It costs £5"
    field.undo()
    assert field.toPlainText() == "mine"


def test_the_personal_dictionary(user, window, field):
    field.setPlainText("frobz and Frobz’s glorpt")
    user.until(lambda: field.marks)
    user.click("Next misspelling")
    menu = user.menu()
    menu.actions()[-1].trigger()
    menu.close()
    user.until(lambda: underlined(field) == [(18, "glorpt")])
    assert window.workspace.project.dictionary == ("frobz",)
    user.will_answer(ask_text="glorpt")
    user.click("Personal dictionary…")
    user.until(lambda: underlined(field)[:1] == [(0, "frobz")])


def test_shift_enter_is_an_ordinary_line_end(field, qtbot):
    qtbot.keyClick(field, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert field.lines() == ["", ""]

import threading

import docx
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent, QTextCursor
from PySide6.QtWidgets import QApplication

from app.folders import data_folder
from app.window.draft import Draft
from app.window.tabs.editor.preview import Preview
from app.window.theme import colours
from core.progress import Progress
from core.project.folder import save_project
from core.project.project import Project
from core.spelling.speller import Speller
from core.text.text_file import open_text
from tests.app.window.driver import rows

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def field(user, window):
    user.go_to(window.editor)
    user.until(lambda: window.editor.checker.speller)
    return window.editor.field


def underlined(field):
    return [
        (one.cursor.selectionStart(), one.cursor.selectedText()) for one in field.extraSelections()
    ]


def settle(user):
    user.until(lambda: not user.window.editor.checker.busy and user.window.workspace.jobs.idle)


def write(user, field, text):
    field.setPlainText(text)
    settle(user)


def pick(user, text):
    menu = user.menu()
    next(action for action in menu.actions() if action.text() == text).trigger()
    menu.close()
    settle(user)


def test_marks_count_in_qt_positions_and_follow_edits(user, field):
    write(user, field, "🌵🌵 a smal pot")
    assert underlined(field) == [(7, "smal")]
    field.insertPlainText("See\xa0")
    assert underlined(field) == [(11, "smal")]


def test_red_and_blue(user, window, field):
    write(user, field, "I think their is a kettel.\n今天天汽很好。")
    found = [one.format.underlineColor().name() for one in field.extraSelections()]
    assert found == [colours().accent, colours().error, colours().accent]
    assert window.editor.status.text() == "Not words: 1 · wrong in context: 2"


def test_the_word_being_typed_is_left_alone(user, field):
    user.type(field, "x")
    user.click("Undo")
    user.type(field, "teh librar")
    settle(user)
    assert underlined(field) == [(0, "teh")]
    user.type(field, " ")
    user.until(lambda: underlined(field) == [(0, "teh"), (4, "librar")])


def test_a_late_result_never_marks_other_text(user, window, field, monkeypatch):
    started, gate, check = threading.Event(), threading.Event(), Speller._check_batch
    monkeypatch.setattr(
        Speller, "_check_batch", lambda *a: (started.set(), gate.wait(), check(*a))[2]
    )
    field.setPlainText("kettel boils")
    user.until(started.is_set)
    field.setPlainText("kettle boils")
    window.editor.checker._pause.stop()
    gate.set()
    user.wait()
    assert field.checked.findings and underlined(field) == []


def test_marks_follow_the_view_of_a_long_text(user, field):
    write(user, field, "A kettel.\n" * 300 + "A kettel.")
    assert 10 < len(underlined(field)) < 100
    field.moveCursor(QTextCursor.MoveOperation.End)
    user.until(lambda: underlined(field)[-1:] == [(3002, "kettel")])


def test_correcting_by_keyboard_is_one_undo_step(user, field, qtbot):
    write(user, field, "a smal pot\n\nthe kettel boils")
    user.click("Previous")
    qtbot.keyClick(user.menu(), Qt.Key.Key_F7)
    user.until(lambda: field.textCursor().selectedText() == "smal")
    user.wait()
    qtbot.keyClick(user.menu(), Qt.Key.Key_Return)
    assert field.text() == "a small pot\n\nthe kettel boils"
    user.wait()
    assert "Strings within one edit" in user.window.why.toPlainText()
    field.undo()
    assert "smal " in field.text()


def test_typing_closes_the_menu_and_reaches_the_text(user, field, qtbot):
    write(user, field, "kettel")
    user.click("Next mistake")
    qtbot.keyClick(user.menu(), "x")
    assert field.text() == "x"
    assert QApplication.activePopupWidget() is None


def test_fix_all_has_a_preview_and_one_undo(user, field, monkeypatch):
    def review(dialog):
        assert [row[2:4] for row in rows(dialog.table)][2:] == [
            ["pearr", "pear"],
            ["kettel", "kettle"],
        ]
        dialog.table.select(3)
        dialog.leave.click()
        return 1

    monkeypatch.setattr(Preview, "exec", review)
    write(user, field, typed := "An aple, an aple, a pearr.\n🌵 The kettel.")
    user.click("Fix all…")
    assert field.text() == "An apple, an apple, a pear.\n🌵 The kettel."
    user.click("Undo")
    assert field.text() == typed


def test_ignore_and_the_personal_dictionary(user, window, field):
    write(user, field, "frobz and Frobz’s glorpt or glorpt")
    user.click("Next mistake")
    pick(user, "Add to dictionary")
    assert [word for _, word in underlined(field)] == ["glorpt"] * 2
    user.click("Next mistake")
    pick(user, "Ignore")
    assert (underlined(field), window.workspace.project.dictionary) == ([], ("frobz",))
    user.will_answer(ask_text="")
    user.trigger("Personal dictionary…")
    user.until(lambda: underlined(field)[:1] == [(0, "frobz")])


def test_an_imported_list_and_the_corpus_bring_words(user, window, field, tmp_path):
    write(user, field, "The glorpt has a zymograph.")
    (tmp_path / "mine.txt").write_text("glorpt")
    user.will_choose(tmp_path / "mine.txt")
    user.trigger("Import a word list or dictionary…")
    (tmp_path / "c.txt").write_text("A zymograph hums. " * 5)
    user.load(tmp_path / "c.txt")
    user.go_to(window.editor)
    settle(user)
    assert underlined(field) == []
    user.click(window.editor.form.fields["terms"])
    user.will_answer(confirm=True)
    user.trigger("Remove “mine”…")
    user.until(lambda: len(underlined(field)) == 2)


def test_ghost_text_is_taken_with_tab_and_is_no_text_until_then(user, field, qtbot):
    user.type(field, "the United Sta")
    user.until(field.ghost.isVisible)
    assert (field.text(), field.ghost.text()) == ("the United Sta", "tes")
    qtbot.keyClick(field, Qt.Key.Key_Tab)
    user.type(field, " of ")
    user.until(field.ghost.isVisible)
    assert field.ghost.text() == "America"
    qtbot.keyClick(field, Qt.Key.Key_Escape)
    qtbot.keyClick(field, Qt.Key.Key_Tab)
    assert field.text() == "the United States of \t"


def test_autocorrect_is_optional_and_backspace_takes_it_back(user, window, field, qtbot):
    user.type(field, "I recieve ")
    user.click(window.editor.form.fields["autocorrects"])
    user.type(field, "and beleive ")
    assert field.text() == "I recieve and believe "
    qtbot.keyClick(field, Qt.Key.Key_Backspace)
    assert field.text() == "I recieve and beleive "
    user.type(field, "and beleive ")
    qtbot.keyClick(field, Qt.Key.Key_Backspace)
    assert field.text() == "I recieve and beleive and beleive"


def test_an_input_method_composes_undisturbed(user, field, qtbot):
    QApplication.sendEvent(field, QInputMethodEvent("xiongmao", []))
    qtbot.wait(200)
    assert not (field.marks or field.ghost.isVisible() or QApplication.activePopupWidget())
    commit = QInputMethodEvent()
    commit.setCommitString("熊猫")
    QApplication.sendEvent(field, commit)
    assert field.text() == "熊猫"


def test_pinyin_before_the_caret_or_in_the_selection(user, field, qtbot):
    user.type(field, "jintiantianqizhenbucuo")
    user.click("Pinyin to characters")
    qtbot.keyClick(user.menu(), Qt.Key.Key_Return)
    user.type(field, ", nihao, xiexie")
    field.selectAll()
    user.click("Pinyin to characters")
    assert field.text() == "今天天气真不错, 你好, 谢谢"


def test_saving_keeps_the_encoding_or_offers_utf8(user, window, field, tmp_path, qtbot):
    (path := tmp_path / "t.txt").write_bytes("It costs\xa0£5\r\nnow\n".encode("cp1252"))
    user.will_choose(path)
    user.click("Open…")
    user.type(field, "So: ")
    qtbot.keyClick(field, Qt.Key.Key_S, CONTROL)
    user.wait()
    assert path.read_bytes() == (saved := "So: It costs\xa0£5\r\nnow\n".encode("cp1252"))
    assert not window.isWindowModified()
    field.insertPlainText("熊猫")
    user.will_answer(confirm=False)
    user.click("Save")
    assert path.read_bytes() == saved
    user.will_answer(confirm=True)
    user.click("Save")
    assert "熊猫It costs\xa0£5" in path.read_text("utf-8")


def test_unsaved_text_is_asked_about_before_it_goes(user, window, field, tmp_path):
    (path := tmp_path / "t.txt").write_text("theirs")
    field.insertPlainText("mine")
    user.will_choose(path)
    user.will_answer(ask_to_save=None)
    user.click("Open…")
    assert field.text() == "mine"
    user.will_answer(ask_to_save=False)
    user.click("Open…")
    user.type(field, "not ")
    user.will_answer(ask_to_save=True)
    user.trigger("New project")
    user.until(lambda: not field.text())
    assert path.read_text() == "not theirs"


def test_a_word_file_is_checked_and_its_corrections_are_exported(user, window, field, tmp_path):
    document = docx.Document()
    document.add_paragraph("=The kettel boils.")
    document.save(tmp_path / "a.docx")
    user.will_choose(tmp_path / "a.docx")
    user.click("Open…")
    user.will_choose(tmp_path / "list.csv")
    user.trigger("Export corrections…")
    assert (
        (tmp_path / "list.csv")
        .read_text("utf-8-sig")
        .splitlines()[1]
        .startswith("1,'=The ,kettel,kettle, boils.")
    )
    assert window.editor.files.link is None


def test_find_replace_and_zoom(user, window, field, qtbot):
    write(user, field, "An owl. Owl, owl.")
    qtbot.keyClick(field, Qt.Key.Key_F, CONTROL)
    finder, size = window.editor.finder, field.font().pointSizeF()
    user.type(finder.query, "owl")
    qtbot.keyClick(finder.query, Qt.Key.Key_Return)
    assert field.textCursor().selectionStart() == 8
    user.type(finder.replacement, "owls")
    user.click("All")
    assert field.text() == "An owls. owls, owls."
    field.undo()
    user.click("+")
    assert (field.text(), field.font().pointSizeF()) == (
        "An owl. Owl, owl.",
        pytest.approx(1.1 * size),
    )


def test_the_edit_distance_table(user, window):
    page = user.open_page(window.editor.distance)
    assert (page.distance.value.text(), rows(page.table)[-1][-1]) == ("5", "5")
    page.source.setText("ABC")
    page.target.setText("BC")
    user.wait()
    user.click_row(page.table, 2, column=2)
    assert (page.distance.value.text(), user.why.result) == ("1", 1)


def test_shift_enter_is_an_ordinary_line_end(field, qtbot):
    qtbot.keyClick(field, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert field.text() == "\n"


def test_a_file_can_be_opened_in_a_chosen_encoding(user, field, tmp_path):
    (tmp_path / "t.txt").write_bytes("café".encode("mac-roman"))
    user.will_choose(tmp_path / "t.txt")
    user.will_answer(ask_choice="mac-roman")
    user.trigger("Open in an encoding…")
    assert field.text() == "café"


def test_a_step_waits_for_the_check(user, field, qtbot):
    field.setPlainText("a kettel")
    qtbot.keyClick(field, Qt.Key.Key_F7)
    assert user.menu().actions()[0].text().startswith("kettle")
    user.menu().close()


def test_a_recovered_text_belongs_to_its_own_file(open_window, qtbot, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(name)
    a, b = (open_text(tmp_path / name, Progress())[1] for name in "ab")
    save_project(Project(editor_text="a", editor_file=a), tmp_path / "p", Progress())
    draft = Draft(data_folder())
    draft.recover()
    draft.keep(tmp_path / "p", "b, edited", b)
    del draft  # as after a crash, the lock goes and the copy stays
    window = open_window()
    qtbot.waitUntil(lambda: window.editor.field.text() == "b, edited")
    assert window.editor.files.link == b

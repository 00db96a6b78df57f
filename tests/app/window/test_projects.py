import errno
import json
import os
import shutil
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

from app.folders import data_folder
from app.window.report import ReportDialog
from core.messages import msg
from core.report import Facts, report_html
from tests.app.window.driver import Driver, rows
from tests.helpers import CORPUS_C


@pytest.fixture
def place(tmp_path):
    return tmp_path / "课程 one.wordbench"


def save(user, place):
    user.will_choose(place)
    user.trigger("Save project")


def test_the_last_project_reopens_whole_after_its_files_have_gone(
    user, window, open_window, qtbot, monkeypatch, story_folder, place
):
    user.tour(story_folder)
    user.type(user.go_to(window.editor).field, "My note")
    figure = window.ngrams.perplexity.value.text()
    assert window.isWindowModified()
    save(user, place)
    assert not window.isWindowModified() and "课程 one" in window.windowTitle()
    assert window.close()
    shutil.rmtree(story_folder)

    later = Driver(open_window(), qtbot, monkeypatch)
    later.wait()
    window = later.window
    assert window.editor.field.toPlainText() == "My note"
    assert len(rows(window.corpus.documents.table)) == 12
    assert window.ngrams.perplexity.value.text() == figure
    assert window.embeddings.model and window.neural.model
    assert not window.isWindowModified()
    later.trigger("New project")
    assert (window.workspace.corpus, window.neural.model, window.editor.field.text()) == (
        None,
        None,
        "",
    )
    window.projects.open(window.projects.recent[0])
    later.wait()
    assert len(window.workspace.project.models) == 3


def test_models_are_kept_renamed_used_elsewhere_and_deleted(user, window, story_folder, tmp_path):
    user.load(story_folder)
    tab = user.go_to(window.ngrams)
    user.click(tab.main_button)
    user.will_answer(ask_name="Trigrams", confirm=True)
    user.trigger("Rename…")
    user.set(tab, "order", 1)
    user.click(tab.main_button)
    user.choose(tab.models, "Trigrams")
    assert "Order: 3" in tab.origin.text()

    (tmp_path / "c.txt").write_text(CORPUS_C)
    user.load(tmp_path / "c.txt")
    user.go_to(tab)
    user.click("Measure on this corpus")
    assert "figures are from the corpus in use" in tab.notice.text()
    assert tab.unknown.value.text() == "58.33%"
    user.choose(window.corpora, story_folder.name)
    assert tab.unknown.value.text() == "0.00%"
    user.choose(window.editor.models, "General + Trigrams")
    user.trigger("Delete…")
    assert tab.model.trie.order == 1
    assert window.editor.models.currentText() == "General"
    user.trigger("Delete…")
    assert tab.ready.isVisible() and user.why is None


@pytest.mark.parametrize("answer", ["Cancel", "Discard", "Save"])
def test_closing_asks_about_unsaved_work(user, window, place, answer):
    def reply():
        QApplication.activeModalWidget().button(QMessageBox.StandardButton[answer]).click()

    window.editor.field.insertPlainText("unsaved")
    user.will_choose(place)
    QTimer.singleShot(0, reply)
    window.close()
    if answer != "Cancel":
        user.until(lambda: not window.isVisible())
        assert not list(data_folder().glob("draft*.json"))
    assert window.isVisible() == (answer == "Cancel")
    assert (place / "project.json").exists() == (answer == "Save")


def test_a_save_that_fails_keeps_the_window_open(user, window, place, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    window.editor.field.insertPlainText("unsaved")
    user.will_choose(place)
    user.will_answer(ask_to_save=True)
    monkeypatch.setattr(os, "fsync", full)
    window.close()
    user.wait()
    assert window.isVisible() and window.isWindowModified()
    assert "No space left" in window.tab.error.text()


def test_the_editors_text_survives_a_crash(user, window, open_window, qtbot, story_folder, place):
    user.load(story_folder)
    user.click(user.go_to(window.ngrams).main_button)
    window.editor.field.insertPlainText("saved")
    save(user, place)
    window.close()
    code = """if True:
        import os
        from PySide6.QtWidgets import QApplication
        from app.folders import data_folder
        from app.window.main_window import MainWindow

        application, window = QApplication([]), MainWindow()
        window.projects.resume()
        while not window.projects.folder:
            application.processEvents()
        window.editor.field.appendPlainText("then 熊猫")
        while not list(data_folder().glob("draft*.json")):
            application.processEvents()
        os._exit(9)
    """
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 9
    window = open_window()
    qtbot.waitUntil(lambda: window.editor.field.text() == "saved\nthen 熊猫")
    qtbot.waitUntil(lambda: window.ngrams.model is not None)
    assert window.projects.folder == place and window.isWindowModified()


def test_a_second_window_cannot_write_over_the_first(user, window, open_window, place):
    save(user, place)
    second = open_window()
    user.until(second.tab.error.text)
    assert "open in another Wordbench window" in second.tab.error.text()
    assert second.projects.folder is None
    second.projects.save_as()
    user.until(second.tab.error.text)
    assert "already holds something else" in second.tab.error.text()


def test_recovered_text_is_asked_about_even_while_its_project_opens(
    user, window, open_window, place
):
    save(user, place)
    window.close()
    (data_folder() / "draft-1.json").write_text(json.dumps({"folder": str(place), "text": "mine"}))
    user.will_answer(ask_to_save=None)
    window = open_window()
    assert not window.close()
    assert window.editor.field.text() == "mine"


def test_a_training_is_not_dropped_unasked(user, window, story_folder, place):
    user.load(story_folder)
    save(user, place)
    user.set(user.go_to(window.neural), "epochs", 1000)
    user.click("Train neural model", wait=False)
    user.will_answer(confirm=False)
    window.projects.new()
    assert window.neural.making.busy
    user.will_answer(confirm=True)
    window.projects.new()
    assert not window.neural.making.busy and window.workspace.corpus is None


def test_typed_documents_and_the_report_are_kept(user, window, story_folder, tmp_path, monkeypatch):
    user.load(story_folder)
    user.open_page(window.corpus.frequencies)
    user.trigger("Add to the report")
    tab = user.go_to(window.documents)
    user.choose(tab.source, "A few that I type")
    user.wait()
    user.trigger("Add to the report")
    tab.typed.documents.setPlainText("猫 吃 鱼\n<b>")  # and saved before it has settled
    page = report_html("", Facts([]), window.report.sections)
    assert page.count("<img") == 3 and "owls hunt voles" in page
    user.will_choose(tmp_path / "p.wordbench")
    window.projects.save()
    user.wait()
    window.projects.new()
    assert tab.typed.documents.toPlainText().startswith("owls") and not window.report.sections
    window.projects.open(tmp_path / "p.wordbench")
    user.until(lambda: tab.weights and tab.weights.corpus.document_count == 2)
    assert tab.typed.documents.toPlainText() == "猫 吃 鱼\n<b>" and not window.projects.unsaved
    assert report_html("", Facts([]), window.report.sections) == page

    def remove_the_first(dialog):
        dialog.sections.setCurrentRow(0)
        next(b for b in dialog.findChildren(QPushButton) if b.text() == "Remove section").click()
        return False

    monkeypatch.setattr(ReportDialog, "exec", remove_the_first)
    window.report.export()
    assert [one.title for one in window.report.sections] == ["Documents: Matrix"]


def test_what_is_let_go_waits_for_no_collector(user, window, story_folder):
    user.load(story_folder)
    user.will_answer(confirm=True, ask_to_save=False)
    held = [weakref.ref(window.workspace.corpus.ids)]
    for tab in (window.ngrams, window.embeddings, window.neural):
        user.go_to(tab)
        if tab is window.neural:
            user.set(tab, "epochs", 1)
        user.click(tab.main_button)
        for at, page in enumerate(tab.sections.all):
            if tab.sections.isTabEnabled(at) and tab.sections.isTabVisible(at):
                user.open_page(page)
        held.append(weakref.ref(tab.model))
    user.go_to(window.documents)
    user.wait()
    window.projects.new()
    user.wait()
    assert [one() for one in held] == [None] * 4


@pytest.mark.parametrize("fails", [False, True])
def test_closing_waits_for_a_file_and_only_its_failure_keeps_the_window(user, window, qtbot, fails):
    def write(_):
        go.wait()
        if fails:
            raise OSError("The disk is full")

    go = threading.Event()
    window.tab.save(Path("table.csv"), write)
    window.close()
    window.ngrams.error.say(msg("Another job has failed meanwhile."))
    qtbot.wait(150)
    assert window.isVisible()
    go.set()
    user.wait()
    qtbot.wait(300)
    assert window.isVisible() == fails

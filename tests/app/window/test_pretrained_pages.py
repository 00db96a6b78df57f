import shutil

import pytest
from PySide6.QtCore import QPoint, Qt

from app.window.tabs.editor.preview import Preview
from app.window.widgets import dialogs
from core.pretrained import extra
from core.progress import Progress
from core.project.folder import open_project, save_project
from tests.app.window.driver import LEFT, rows
from tests.helpers import BIRDS, assert_adds_up


@pytest.fixture
def page(user, window):
    user.go_to(window.neural)
    user.click("Pretrained models")
    assert window.neural.pretrained.isVisible()
    return window.neural.pretrained


def add(user, folder):
    user.will_choose(folder)
    user.click("Open a folder…")


def ask_for(user, page, name):
    page.names.lineEdit().selectAll()
    user.type(page.names, name)
    user.click("Download…")


def test_a_download_needs_a_yes_and_gives_a_language_model(
    user, window, page, own_hub, causal_folder, monkeypatch
):
    own_hub.publish("owls/tiny", causal_folder)
    ask_for(user, page, "owls/other")
    assert "no public model" in page.error.text()
    questions = []
    monkeypatch.setattr(dialogs, "confirm", lambda _, question: questions.append(question))
    ask_for(user, page, "owls/tiny")
    assert "0.1 MB" in questions[0] and not own_hub.fetched and page.error.isHidden()
    user.will_answer(confirm=True)
    for _ in range(2):
        ask_for(user, page, "owls/tiny")
    assert [entry.name for entry in window.workspace.project.models] == ["tiny"]
    assert own_hub.fetched.count("model.safetensors") == 1

    user.click("Show its next words")
    user.type(window.neural.next_words.field, "In Norway, I ")
    assert rows(window.neural.next_words.table)[0][0] == "saw"
    assert window.editor.models.findText("General + tiny") > 0


def test_without_the_extra_the_page_says_how_to_get_it(monkeypatch, open_window):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    page = open_window().neural.pretrained
    assert page.body.currentWidget() is page.missing and page.getting.isHidden()
    assert any(
        "pip install" in label.text() for label in page.missing.findChildren(type(page.about))
    )


def test_blanks_are_filled_explained_and_taken(user, window, page, biased_folder):
    add(user, biased_folder)
    field, table = page.blanks.field, page.blanks.table
    field.selectAll()
    user.type(field, "<b> _ and _")
    user.until(lambda: table.model().columnCount() == 3)
    assert rows(table)[0][:2] == ["price", "1"]
    user.click_row(table, 0)
    assert_adds_up(user.why, 0.99326)  # e³⁰ / (e³⁰ + e²⁵ + e²⁰)
    user.click_row(table, 0, twice=True)
    assert field.text() == "<b> price and _"
    user.will_answer(confirm=True)
    user.click("Remove…")
    assert not window.workspace.project.models and page.empty.isVisible()


def test_the_editor_reranks_in_the_background(user, window, page, biased_folder, monkeypatch):
    def first_suggestion():
        user.until(lambda: not editor.checker.busy and not editor.checker.reranking)
        user.click("Next mistake")
        text = (menu := user.menu()).actions()[0].text()
        menu.close()
        return text.split("\t")[0]

    add(user, biased_folder)
    editor = user.go_to(window.editor)
    editor.field.setPlainText("It is a peice of cake.")
    assert first_suggestion() == "price"
    assert editor.status.text().endswith("Reranked by biased")
    user.click(editor.form.fields["reranks"])
    assert first_suggestion() == "piece" and "biased" not in editor.status.text()

    user.click(editor.form.fields["reranks"])
    editor.field.setPlainText("今天他很高兴。" + "\n" * 200 + "I think their is a kettle.")
    user.until(lambda: [mark.finding.fix for mark in editor.field.marks[:1]] == ["她"])
    user.until(lambda: not editor.checker.busy)
    assert [bool(one.reranker) for one in editor.field.checked.findings] == [True, False]
    monkeypatch.setattr(Preview, "exec", lambda _: True)
    user.click("Fix all…")
    assert editor.field.text().endswith("I think there is a kettle.")


def test_the_editor_goes_on_when_the_model_has_gone(user, window, page, biased_folder, tmp_path):
    add(user, shutil.copytree(biased_folder, tmp_path / "bert"))
    save_project(window.workspace.project, tmp_path / "p", Progress())
    (tmp_path / "bert").rename(tmp_path / "moved")
    window.workspace.replace(open_project(tmp_path / "p", Progress()))
    editor = user.go_to(window.editor)
    editor.field.setPlainText("It is a peice of cake.")
    user.until(lambda: "is not there" in editor.error.text())
    user.until(lambda: editor.status.text() == "Not words: 1 · wrong in context: 0")
    assert [mark.finding.word for mark in editor.field.marks] == ["peice"]


def test_a_word_is_plotted_by_own_lstms_and_by_an_encoder(
    user, window, qtbot, story_folder, masked_folder
):
    user.load(story_folder)
    user.set(user.go_to(window.embeddings), "epochs", 1)
    user.click(window.embeddings.main_button)  # word vectors are no reader of contexts
    tab = user.go_to(window.neural)
    user.set(tab, "epochs", 1)
    user.click("Pretrained models")
    page = user.open_page(tab.word_in_context)
    user.click("Train LSTMs both ways")
    user.type(page.field, "zebra\r")
    assert "does not occur" in page.error.text()
    page.field.clear()
    user.type(page.field, f"{BIRDS[0]}\r")
    user.choose(page.groups, "Groups: 2")
    assert {row[0] for row in rows(page.table)} == {"1", "2"} and page.error.isHidden()
    assert {row[2] for row in rows(page.table)} == {"owls"}

    canvas, place = page.plot, QPoint(*map(round, page.plot.pixels[5].tolist()))
    qtbot.mouseMove(canvas, place)
    user.until(page.plot.tip.isVisible)
    assert "[owls]" in page.plot.tip.text()
    assert page.plot.tip.textFormat() == Qt.TextFormat.PlainText
    qtbot.mouseClick(canvas, LEFT, pos=place)
    user.wait()
    assert len(page.table.selected_rows()) == 1 and "most alike" in str(user.why.title)

    user.open_page(tab.pretrained)
    add(user, masked_folder)
    user.open_page(page)
    user.choose(page.models, "tiny-bert")
    assert page.map.vectors.shape == (len(rows(page.table)), 16)


def test_all_goes_on_when_a_causal_model_has_gone(user, window, page, causal_folder, tmp_path):
    add(user, shutil.copytree(causal_folder, tmp_path / "gpt"))
    save_project(window.workspace.project, tmp_path / "p", Progress())
    shutil.rmtree(tmp_path / "gpt")
    window.workspace.replace(open_project(tmp_path / "p", Progress()))
    assert "is not there" in user.open_page(window.neural.next_words).table.empty
    editor = user.go_to(window.editor)
    user.choose(editor.models, "General + gpt")
    editor.field.setPlainText("It is a peice of cake.")
    user.until(lambda: [mark.finding.word for mark in editor.field.marks] == ["peice"])
    assert editor.checker.speller.model is None and "is not there" in editor.error.text()

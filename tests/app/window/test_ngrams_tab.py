import math

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QGuiApplication

from core.ngram import train
from core.progress import Progress
from core.project.folder import open_project, save_project
from tests.app.window.driver import rows
from tests.helpers import CORPUS_C, assert_adds_up


@pytest.fixture
def tab(user, window, story_folder):
    user.load(story_folder)
    user.click(user.go_to(window.ngrams).main_button)
    return window.ngrams


def test_sentences_are_ranked_coloured_and_explained(user, tab):
    page = user.open_page(tab.sentences)
    page.field.setPlainText("Trees tall over fly <b>.\nThe owls fly over tall trees.")
    user.wait()
    assert [row[0] for row in rows(page.table)] == page.field.toPlainText().split("\n")[::-1]
    assert " <b> " in page.words.toPlainText().replace("\u202f", "").replace("< b >", "<b>")
    user.click_row(page.table, 0, column=2)
    assert f"{user.why.result:,.1f}" == rows(page.table)[0][2]
    page.words.anchorClicked.emit(QUrl("0/2"))
    user.wait()
    assert "chain rule" in str(user.why.steps[0].label)
    assert_adds_up(user.why, math.exp(page.words.passages[0].pieces[2].log_probability))


def test_smoothing_changes_in_place_without_counting(user, window, tab, monkeypatch, tmp_path):
    save_project(window.workspace.project, folder := tmp_path / "p", Progress())
    monkeypatch.setattr(train, "count", None)
    page, before = user.open_page(tab.smoothing), tab.perplexity.value.text()
    user.type(page.field, "owls fly")
    assert rows(page.table)[1][::2] == ["over", "1"]
    user.choose(page.method, "Add-k (Lidstone)")
    assert page.plot.isVisible() and not page.automatic.isEnabled()
    tuned = tab.model.tuning
    user.qtbot.keyClick(page.sliders.rows[0][1], Qt.Key.Key_End)
    user.until(lambda: tab.model.record.settings.k == 100)
    user.wait()
    assert tab.model.tuning.perplexity > tuned.perplexity
    assert float(rows(page.table)[0][3]) > 0.9
    assert tab.perplexity.value.text() not in (before, "–")
    save_project(window.workspace.project, folder, Progress())
    (saved,) = open_project(folder, Progress()).models
    assert saved.model.record.settings.k == 100
    user.click(page.automatic)
    assert tab.model.tuning == tuned

    user.choose(page.method, "Linear interpolation")
    user.qtbot.keyClick(page.sliders.rows[3][1], Qt.Key.Key_Home)
    user.until(lambda: tab.model.record.settings.weights)
    assert (tab.model.tuning.values[3], sum(tab.model.tuning.values)) == (0, pytest.approx(1))
    user.choose(tab.form.fields["smoothing"], "Stupid backoff")
    user.click(tab.main_button)
    assert (tab.perplexity.value.text(), len(window.workspace.project.models)) == ("–", 2)
    assert "no perplexity" in tab.notice.text()


def test_one_click_compares_all_methods(user, window, story_folder):
    user.load(story_folder)
    tab = user.go_to(window.ngrams)
    user.click(tab.compare_button)
    found = {row[0]: row[1:] for row in rows(tab.contest.table)}
    assert found["Stupid backoff"] == ["–"] * 6
    assert len(tab.contest.plot.axes.lines) >= 7
    user.click_row(tab.contest.table, 7, column=3)
    assert f"{user.why.result:,.1f}" == found["Modified Kneser-Ney"][2]
    user.click(tab.main_button)
    assert tab.perplexity.value.text() == found["Modified Kneser-Ney"][2]
    assert tab.next_words.isVisible()


def test_sparsity_counts_and_generation(user, tab):
    user.open_page(tab.sparsity)
    assert [row[2] for row in rows(tab.sparsity.table)] == list(map(str, tab.model.ngram_counts))
    user.click_row(tab.sparsity.table, 1, column=1)
    assert user.why.result == len(tab.model.symbols) ** 2
    user.type(user.open_page(tab.browse).field, "fly * tall")
    assert [row[0] for row in rows(tab.browse.table)] == ["fly over tall"]
    page = user.open_page(tab.generation)
    user.set(page, "temperature", 0)
    user.type(page.field, "Some cod")
    user.click("Copy")
    assert QGuiApplication.clipboard().text().startswith("Some cod swim under cold ")


def test_textbook_mode_and_an_infinite_perplexity(user, window, tmp_path):
    (tmp_path / "c.txt").write_text(CORPUS_C)
    user.load(tmp_path / "c.txt")
    tab = user.go_to(window.ngrams)
    user.set(tab, "order", 2)
    user.choose(tab.form.fields["smoothing"], "Add-one (Laplace)")
    assert not tab.form.fields["k"].isVisible()
    user.click(tab.form.fields["textbook"])
    user.click(tab.main_button)
    user.type(tab.next_words.field, "owls ")
    assert rows(tab.next_words.table)[0] == ["hunt", "0.375"]
    assert "Textbook mode" in str(user.why.notes[-1])
    user.choose(user.open_page(tab.smoothing).method, "None (MLE)")
    (tmp_path / "d.txt").write_text("owls chase mice")
    user.load(tmp_path / "d.txt")
    user.click(user.go_to(tab).measure_button)
    assert tab.perplexity.value.text() == "∞"
    assert "“owls chase”" in tab.notice.text()


def test_arpa_goes_out_and_comes_back(user, tab, tmp_path):
    before = tab.perplexity.value.text()
    user.will_choose(tmp_path / "m.arpa.gz")
    user.trigger("Export…")
    user.click("Import a model…")
    assert (tab.origin.text(), tab.perplexity.value.text()) == ("From a file", before)
    for page in tab.sections.all:
        user.open_page(page)
    assert rows(tab.browse.table) and not tab.smoothing.method.isEnabled()
    user.choose(tab.form.fields["smoothing"], "None (MLE)")
    user.click(tab.main_button)
    user.will_choose(tmp_path / "mle.arpa")
    user.trigger("Export…")
    assert "Nothing was written" in tab.error.text()


def test_any_word_can_be_looked_up_elsewhere(user, window, tab):
    def look_up(table, text):
        user.click_row(table, 0)
        next(action for action in table.actions() if action.text() == text).trigger()
        user.wait()

    user.type(tab.next_words.field, "owls fly ")
    look_up(tab.next_words.table, "Show what follows it")
    assert tab.next_words.field.text() == "over "
    look_up(tab.next_words.table, "Show it in context")
    assert window.corpus.concordance.isVisible()
    assert rows(window.corpus.concordance.table)[0].count("tall") == 1

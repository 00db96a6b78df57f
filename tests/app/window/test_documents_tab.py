import math

import pytest
import scipy.sparse
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from tests.app.window.driver import LEFT, rows
from tests.helpers import assert_adds_up, story


def turn(user, page):
    sections = user.window.documents.sections
    bar = sections.tabBar()
    user.qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(sections.indexOf(page)).center())
    user.wait()
    assert page.isVisible()
    return page


def type_documents(user, text, dictionary=""):
    tab = user.go_to(user.window.documents)
    if not tab.typing:
        user.click("Type a few")
    old = tab.weights
    tab.typed.dictionary.setPlainText(dictionary)
    tab.typed.documents.setPlainText(text)
    user.until(lambda: tab.weights is not old)
    user.wait()
    return tab


def click_cell(user, row, column, click="mouseClick"):
    heat_map = user.window.documents.matrix.heat_map
    getattr(user.qtbot, click)(
        heat_map.viewport(), LEFT, pos=heat_map.cell_rect(row, column).center()
    )
    user.wait()


def copied(tab):
    tab.matrix.heat_map.copy()
    return [line.split("\t") for line in QApplication.clipboard().text().splitlines()]


@pytest.fixture
def tab(user, window, story_folder):
    user.load(story_folder)
    user.go_to(window.documents)
    user.wait()
    return window.documents


def test_typed_documents_in_each_representation_need_no_corpus(user):
    tab = type_documents(user, "今天 真 不错\n真 真", "[今天, 天气, 真, 不错]")
    field = tab.form.fields["weighting"]
    user.choose(field, "Set of words")
    assert copied(tab)[:2] == [
        ["", "今天", "天气", "真", "不错"],
        ["今天 真 不错", "1.0", "0.0", "1.0", "1.0"],
    ]
    user.click(tab.matrix.sparsity)
    assert user.why.result == 0.5 and "50.00%" in tab.matrix.sparsity.text()
    user.choose(field, "Bag of words")
    click_cell(user, 1, 2)
    assert user.why.result == 2 and not tab.form.fields["idf"].isVisible()
    user.choose(field, "One-hot words")
    assert [line[0] for line in copied(tab)[1:]] == [
        "1 · 今天",
        "1 · 真",
        "1 · 不错",
        "2 · 真",
        "2 · 真",
    ]
    click_cell(user, 3, 0, "mouseDClick")
    assert tab.document.viewer.isVisible() and tab.document.viewer.text.toPlainText() == "真 真"


def test_textbook_mode_shows_a_negative_weight_and_gives_the_choices_back(user):
    tab = type_documents(user, "a a b\na b\na c")
    idf = tab.form.fields["idf"]
    user.choose(idf, "Plain")
    user.click(tab.form.fields["textbook"])
    assert (idf.currentText(), idf.isEnabled()) == ("Textbook", False)
    assert "IDF = ln(N / (df + 1))" in tab.formula.text() and "0 or less: 2" in tab.notice.text()
    click_cell(user, 0, 0)
    assert_adds_up(user.why, 2 * math.log(3 / 4))
    assert [row[2] for row in rows(turn(user, tab.document).terms)] == ["0.000", "−0.575"]
    user.click(tab.form.fields["textbook"])
    assert (tab.weights.settings.idf, tab.weights.settings.norm) == ("plain", "l2")


@pytest.mark.parametrize("text", ["salt", "salt\n?!", "<b>$$\n_x"])
def test_every_page_shows_the_smallest_inputs(user, text):
    tab = type_documents(user, text)
    user.choose(tab.form.fields["idf"], "Plain")
    tab.search.query.setText("salt")
    for page in tab.sections.all:
        turn(user, page).grab()
        assert "nan" not in user.window.why.toPlainText().lower().split()
    assert not tab.error.text() and tab.map.plot.dots
    type_documents(user, " ")
    assert tab.weights is None and "Type a few" in tab.notice.text()


def test_terms_and_similar_documents_explain_themselves(user, tab):
    page = tab.document
    user.click_row(page.similar, 0)
    assert f"{user.why.result:.3f}" == rows(page.similar)[0][2]
    assert_adds_up(user.why, user.why.result)
    title = rows(page.similar)[0][0]
    user.click_row(page.similar, 0, twice=True)
    assert page.viewer.title.text() == title
    user.click(tab.hide_common)
    user.click_row(page.terms, 3)
    term = rows(page.terms)[3][0]
    counts = tab.weights.counts
    user.choose(tab.form.fields["tf"], "Logarithmic")
    assert tab.weights.counts is counts
    assert page.viewer.title.text() == title and f"“{term}”" in str(user.why.title)
    assert [step.formula.split(" =")[0] for step in user.why.steps[1:5]] == [
        "TF",
        "df",
        "IDF",
        "TF × IDF",
    ]
    turn(user, tab.keywords)
    turn(user, page)
    assert f"“{term}”" in str(user.why.title)


def test_search_as_you_type_by_each_ranking(user, tab):
    page = turn(user, tab.search)
    assert page.query.hasFocus()
    user.type(page.query, "zebra narw")
    assert [row[::2] for row in rows(page.hits)] == [["10.txt", "narwhal 100%"]]
    assert "none has: zebra" in page.count.text() and "“narwhal”" in page.count.text()
    assert rows(page.hits)[0][3] == "A narwhal <b>sings</b>."
    scores = {user.why.result}
    for name in ("BM25", "Best match"):
        user.click(name)
        assert rows(page.hits)[0][:2] == ["10.txt", f"{user.why.result:.3f}"]
        assert_adds_up(user.why, page.found.hits[0].score)
        scores.add(user.why.result)
        page.hits.grab()
    assert len(scores) == 3
    index = page.found.index
    user.choose(tab.form.fields["weighting"], "Bag of words")
    assert page.found.index is index
    user.click_row(page.hits, 0, twice=True)
    assert tab.document.isVisible() and tab.document.viewer.title.text() == "10.txt"
    turn(user, page).query.setText("qqq")
    user.wait()
    assert not rows(page.hits) and user.why is None


def test_the_heat_map_scrolls_to_a_term_and_is_saved(user, tab, tmp_path):
    page = turn(user, tab.matrix)
    user.type(page.finder, "narwhal")
    assert "“narwhal” in “10.txt”" in str(user.why.title) and "narwhal" in copied(tab)[0]
    user.qtbot.keyClick(page.heat_map, Qt.Key.Key_Up)
    user.wait()
    assert user.why.result == 0 and "9.txt" in str(user.why.title)
    for zoom, name, start in (("Colours", "m.svg", b"<?xml"), ("Overview", "m.png", b"\x89PNG")):
        user.choose(page.zoom, zoom)
        user.will_choose(tmp_path / name)
        page.heat_map.save()
        user.wait()
        assert (tmp_path / name).read_bytes().startswith(start)


def test_the_map_is_coloured_by_metadata_and_a_click_opens_a_document(user, window, tmp_path):
    lines = [f'"{story(n, 5)}",{["_x", "$$"][n % 2]}' for n in range(6)]
    (tmp_path / "t.csv").write_text("\n".join(["text,kind", *lines]))
    user.load(tmp_path / "t.csv")
    tab = user.go_to(window.documents)
    user.wait()
    plot = turn(user, tab.map).plot
    assert plot.dots.key == ["_x", "$$"]
    user.qtbot.mouseClick(plot, LEFT, pos=QPoint(*map(round, plot.pixels[4])))
    user.wait()
    assert tab.document.isVisible() and tab.document.viewer.text.toPlainText() == story(4, 5)


def test_a_dictionary_and_the_exports(user, tab, tmp_path):
    user.will_answer(ask_text="narwhal\nowls")
    user.click("Dictionary…")
    user.will_choose(tmp_path / "m.npz")
    user.click("Export matrix…")
    assert scipy.sparse.load_npz(tmp_path / "m.npz").shape == (12, 2)
    page = turn(user, tab.keywords)
    assert rows(page.table)[0][:2] == ["1.txt", "owls"]
    user.choose(page.kind, "All terms of the corpus")
    assert user.why.result == pytest.approx(math.log(13 / 2) + 1)
    user.will_choose(tmp_path / "k.csv")
    user.click("Export table…")
    assert (tmp_path / "k.csv").read_text("utf-8-sig").startswith("Term,df,IDF\nnarwhal,1,2.87")


def test_a_bad_limit_keeps_the_results_and_a_new_corpus_replaces_them(user, tab, tmp_path):
    weights = tab.weights
    tab.form.fields["min_df"].setValue(99)
    user.wait()
    assert "Widen the limits" in tab.error.text() and tab.weights is weights
    tab.form.fields["min_df"].setValue(1)
    (tmp_path / "one.txt").write_text("salt")
    user.load(tmp_path / "one.txt")
    user.go_to(tab)
    user.wait()
    assert rows(tab.document.documents) == [["one.txt"]] and "only one" in tab.notice.text()
    assert not tab.error.text()

import csv
import itertools

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage

from tests.app.window.driver import LEFT, rows
from tests.helpers import BIRDS, FISH, assert_adds_up


@pytest.fixture
def tab(user, window, story_folder):
    user.load(story_folder)
    tab = user.go_to(window.embeddings)
    user.set(tab, "dim", 16)
    user.set(tab, "epochs", 40)
    user.click(tab.main_button)
    return tab


def place(scatter, word):
    point = next(i for i in range(len(scatter.pixels)) if scatter.dots.name(i) == word)
    return QPoint(*map(round, scatter.pixels[point]))


def drag(user, scatter, *places):
    user.qtbot.mousePress(scatter, LEFT, pos=places[0])
    for one in places[1:]:
        user.qtbot.mouseMove(scatter, one)
    user.qtbot.mouseRelease(scatter, LEFT, pos=places[-1])
    user.wait()


def retrain(user, tab, method):
    user.choose(tab.form.fields["method"], method)
    user.click(tab.main_button)


def test_hover_click_pan_and_zoom(user, tab, qtbot):
    scatter = tab.map.map
    assert "of the variance" in scatter.dots.captions[0] and len(scatter.dots.legend) > 1
    label = scatter.labels[0]
    over = (label.box.center() + QPointF(*scatter.pixels[label.point])).toPoint()
    qtbot.mouseMove(scatter, over)
    user.until(scatter.tip.isVisible)
    word = scatter.tip.text()
    qtbot.mouseClick(scatter, LEFT, pos=over)
    user.wait()
    assert tab.map.query.text() == word == scatter.labels[0].text
    assert_adds_up(user.why, tab.map.neighbours[0].similarity)
    before = scatter.pixels.copy()
    drag(user, scatter, QPoint(150, 150), QPoint(170, 160))
    assert scatter.pixels - before == pytest.approx(np.tile([20, 10], (len(before), 1)))
    qtbot.keyClick(scatter, Qt.Key.Key_Plus)
    assert np.ptp(scatter.pixels, axis=0) == pytest.approx(1.3 * np.ptp(before, axis=0))
    user.click("Whole map")
    assert scatter.pixels == pytest.approx(before)


def test_a_lasso_maps_its_words_by_themselves(user, tab, tmp_path):
    scatter = tab.map.map
    birds = np.array([place(scatter, word).toTuple() for word in BIRDS])
    (left, top), (right, bottom) = (
        (birds.min(axis=0) - 4).tolist(),
        (birds.max(axis=0) + 4).tolist(),
    )
    user.click("Lasso")
    drag(
        user,
        scatter,
        *map(QPoint, (left, right, right, left), (top, top, bottom, bottom), strict=True),
    )
    names = set(map(scatter.dots.name, range(len(scatter.pixels))))
    assert set(BIRDS) <= names and not set(FISH) & names
    user.will_choose(tmp_path / "points.csv")
    user.trigger("Coordinates…")
    _, *written = csv.reader((tmp_path / "points.csv").read_text("utf-8-sig").splitlines())
    assert np.array(written)[:, 1:].astype(float) == pytest.approx(scatter.dots.points)
    user.click("Whole map")
    assert len(scatter.pixels) == len(tab.model.vectors)


def test_tsne_own_axes_and_colours(user, tab):
    page = tab.map
    user.choose(page.method, "t-SNE")
    assert str(user.why.title) == "What the map loses"
    user.choose(page.colour, "Colour by frequency")
    assert page.map.dots.legend[0].startswith("Count") and "t-SNE" in page.map.dots.captions[0]
    user.choose(page.method, "Own axes")
    assert "each end" in page.map.empty
    for field, words in zip(page.ends, ["owls hawks", "cod", "ice", "trees"], strict=True):
        user.type(field, words)
    assert place(page.map, "gulls").x() < place(page.map, "eels").x()
    assert place(page.map, "hills").y() < place(page.map, "water").y()


def test_similarity_odd_one_out_and_analogy(user, tab):
    page = user.open_page(tab.similarity)
    user.type(page.query, "owls hawks")
    assert (page.cosine.value.text(), page.one_hot.value.text()) == (f"{user.why.result:.3f}", "0")
    assert {"fly", "nests"} & {row[0] for row in user.why.tables[1].rows}
    user.type(page.query, " cod gulls")
    assert page.odd.value.text() == "cod" and rows(page.table)[2][-1] == f"{user.why.result:.3f}"
    user.type(page.query, " zebra")
    assert "“zebra” has no vector" in page.map.empty and not rows(page.table)
    page = user.open_page(tab.analogy)
    for field, word in zip(page.words, ["owls", "cod", "hawks"], strict=True):
        user.type(field, word)
    answer, cosine = rows(page.table)[0]
    assert answer in FISH and cosine == f"{user.why.result:.3f}"
    arrows = [tuple(map(page.map.dots.name, arrow)) for arrow in page.map.arrows]
    assert arrows == [("owls", "cod"), ("hawks", answer)]


def test_a_word_is_followed_through_training_two_models_and_the_matrix(user, tab):
    user.type(tab.map.query, "owls")
    page = user.open_page(tab.training)
    assert "[owls]" in page.sentence.text() and rows(page.table)[0][0].startswith("owls → ")
    user.click_row(page.table, 1, column=2)
    assert rows(page.table)[1][2] == f"{user.why.result:.3f}" and page.network.grab().width()
    user.click(page.cards[2])
    assert page.cards[2].value.text() == f"{len(user.why.tables[0].rows)} forks"
    user.click("Another sentence")
    assert page.lesson.sighting.number == 1

    retrain(user, tab, "SVD")
    assert not tab.sections.isTabVisible(tab.sections.indexOf(page))
    page = user.open_page(tab.matrix)
    assert str(user.why.title).startswith("“owls” with") and page.corner.view == "counts"
    user.qtbot.keyClick(page.rank, Qt.Key.Key_Home)
    user.wait()
    assert np.linalg.matrix_rank(page.corner.values, 1e-4) == 1
    user.click(page.kept)
    assert page.kept.text() == f"Rank 1 keeps {user.why.result:.1%}"

    page = user.open_page(tab.two_models)
    assert all({row[0] for row in rows(table)[:3]} == set(BIRDS[1:]) for table in page.tables)
    user.will_answer(confirm=True)
    user.trigger("Delete…")
    assert "second model" in page.tables[1].empty and rows(page.tables[0])


def test_the_map_moves_while_it_trains_and_stop_keeps_it(user, tab):
    user.set(tab, "dim", 600)
    user.set(tab, "epochs", 1000)
    user.click(tab.main_button, wait=False)
    user.until(lambda: tab.live.map.dots and tab.live.curve.losses)
    assert tab.live.isVisible()
    user.click("Stop and keep")
    assert "stopped early" in tab.chosen.name and tab.map.isVisible()
    assert ((tab.live.frame.layout.points * tab.map.map.dots.points).sum(axis=0) >= 0).all()


def test_scores_and_a_sweep(user, tab, tmp_path):
    (tmp_path / "pairs.csv").write_text("owls,hawks,9\ncod,eels,8\nowls,ice,1\nowls,zebra,2")
    page = user.open_page(tab.scores)
    user.will_choose(tmp_path / "pairs.csv")
    user.click("Add files…")
    assert rows(page.table)[0][2:] == [f"{user.why.result:.3f}", "75.0%", "4"]
    (tmp_path / "four.txt").write_text("owls cod hawks eels")
    user.will_choose(tmp_path / "four.txt")
    user.click("Add files…")
    user.click_row(page.items, 0)
    assert rows(page.items)[0][2] in FISH and "is to" in str(user.why.title)
    user.set(user.go_to(user.window.neural), "epochs", 1)
    user.click(user.window.neural.main_button)
    page = user.open_page(tab.sweep)
    user.choose(page.varied, "Corpus size")
    user.click("Run the sweep")
    own = tab.chosen.name, user.window.neural.chosen.name
    assert [row[0] for row in rows(page.table)] == ["12.5%", "25%", "50%", "100%", *own]
    assert len(page.plot.pixels) == 6 and "Corpus size varied" in page.caption.text()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_any_word_is_drawn_literally_and_labels_never_overlap(user, window, tmp_path, theme):
    words = ["熊猫", "$_$", "$$", "_x", "<b>", *(f"word{n}" for n in range(2000))]
    matrix = np.random.default_rng(0).normal(size=(len(words), 3))
    lines = (f"{word} {x} {y} {z}\n" for word, (x, y, z) in zip(words, matrix, strict=True))
    (tmp_path / "glove").write_text("".join(lines), "utf-8")
    tab, scatter = user.go_to(window.embeddings), window.embeddings.map.map
    user.will_choose(tmp_path / "glove")
    user.click("Import a model…")
    window.looks.set_theme(theme)
    user.until(
        lambda: (scatter.grab().toImage().pixelColor(3, 3).value() < 99) == (theme == "dark")
    )
    at_first = {label.text for label in scatter.labels}
    for word in words[:5]:
        tab.look_for(word)
        user.wait()
        assert scatter.labels[0].text == word
        boxes = [label.box.translated(*scatter.pixels[label.point]) for label in scatter.labels]
        assert not any(a.intersects(b) for a, b in itertools.combinations(boxes, 2))
        for name in ("map.svg", "map.png"):
            user.will_choose(tmp_path / name)
            user.trigger("Picture…")
        assert f">{word.replace('<b>', '&lt;b&gt;')}<" in (tmp_path / "map.svg").read_text("utf-8")
    assert QImage(tmp_path / "map.png").size() == 2 * scatter.size()
    tab.look_for("")
    user.qtbot.keyClicks(scatter, "++++")
    assert len({label.text for label in scatter.labels} - at_first) > 10

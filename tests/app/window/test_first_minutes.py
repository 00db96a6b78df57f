"""The quick start, the guides, the zoom, and the conventions of the desktop."""

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
)

from app.window import quick_start
from app.window.tabs.translate import pairs
from app.window.theme import apply_theme
from core.text import samples
from core.text.pairs import Columns
from core.text.sources import Batch, Origin
from tests.app.window.driver import rows
from tests.helpers import long_story, sentence_pairs

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def small_samples(monkeypatch):
    batch = Batch(
        Origin("sample:english"), list("abcdefghijkl"), [long_story(n, 20) for n in range(12)]
    )
    small = samples.SAMPLES["sample:english"]._replace(read=lambda: batch)
    sides = dict(zip("12", map(list, zip(*sentence_pairs(0, 60), strict=True)), strict=True))
    monkeypatch.setitem(samples.SAMPLES, "sample:english", small)
    monkeypatch.setattr(pairs, "sample_columns", lambda: Columns("pairs", sides))
    monkeypatch.setattr(quick_start, "MINUTES", 0.02)


def test_one_click_fills_every_tab_while_the_editor_keeps_the_keys(user, window, small_samples):
    user.click("Quick start in English", wait=False)
    field = user.go_to(window.editor).field
    user.until(lambda: not window.quick_start.running)
    assert QApplication.focusWidget() is field
    tabs = window.ngrams, window.embeddings, window.neural, window.translate
    assert all(tab.model for tab in tabs) and len(window.workspace.project.models) == 4
    assert len(window.compare.chosen) == 2 and window.compare.contest


def test_cancel_ends_the_quick_start(user, window, small_samples):
    window.embeddings.making.busy_changed.connect(
        lambda busy: window.workspace.jobs.post(window.embeddings.making.cancel)
    )
    user.click("Quick start in English", wait=False)
    user.until(lambda: not window.quick_start.running)
    user.wait()
    assert window.ngrams.model and not window.neural.model


def test_every_tab_has_examples_that_run_with_one_click(user, window):
    for tab, guide in window.guides.items():
        user.go_to(tab)
        user.wait()
        for at in (0, len(guide.examples) - 1)[: 1 if tab is window.translate else 2]:
            user.trigger("How this tab works")
            assert window.dock.guide.isVisible() and len(guide.examples) > 1, tab.title
            window.dock.guide.anchorClicked.emit(QUrl(str(at)))
            user.wait()
            assert guide.examples[at][1].isVisible() and tab.lesson.isVisible(), tab.error.text()
    assert "电脑" in [row[0] for row in rows(window.neural.next_words.table)[:3]]
    assert "电脑" not in [row[0] for row in rows(window.neural.next_words.other)]


def test_an_example_spares_the_users_own_work(user, window, story_folder, tmp_path):
    user.load(story_folder)
    user.click(user.go_to(window.ngrams).main_button)
    field = user.open_page(window.ngrams.sentences).field
    user.type(field, "my sentence")
    window.dock.guide.example_wanted.emit(0)
    user.wait()
    field.undo()
    assert field.toPlainText() == "my sentence" and len(window.compare.chosen) == 1
    (tmp_path / "mine.txt").write_text("Mine.")
    window.open_in_editor(tmp_path / "mine.txt")
    user.wait()
    user.will_answer(confirm=False)
    window.dock.guide.example_wanted.emit(0)
    user.wait()
    assert window.editor.field.text() == "Mine."


def as_at_a_start():
    QApplication.instance().setStyleSheet("")
    apply_theme("light", 1.0)


def test_a_change_of_looks_gives_the_picture_of_a_start_with_them(window, open_window, qtbot):
    def pictures(window):
        qtbot.waitUntil(lambda: not window.looks.restyling.busy)
        window.resize(1280, 720)
        for tab in (window.ngrams, window.neural, window.translate):
            window.tabs.setCurrentWidget(tab)
            qtbot.wait(30)
            yield window.grab().toImage()

    usual = list(pictures(window))
    window.looks.zoom(1)
    window.looks.set_theme("dark")
    changed = list(pictures(window))
    window.close()
    for key in ("geometry", "layout"):  # the test's screen is smaller than the window
        window.preferences.set(key, "")
    window.preferences.write()
    as_at_a_start()
    assert list(pictures(open_window())) == changed != usual


def test_the_whole_window_zooms_and_is_remembered(user, window, open_window, qtbot):
    def sizes(window):
        qtbot.waitUntil(lambda: not window.looks.restyling.busy)
        table, plot = window.corpus.frequencies.table, window.neural.plot
        return [
            window.corpus.cards[0].value.font().pointSizeF(),
            window.editor.field.font().pointSizeF(),
            window.why.font().pointSizeF(),
            table.verticalHeader().defaultSectionSize() - 9,
            window.documents.search.hits.verticalHeader().defaultSectionSize(),
            plot.figure.dpi,
        ]

    usual = sizes(window)
    assert usual[4] > 4 * usual[3]  # a hit's card has several lines
    for _ in range(2):
        qtbot.keyClick(window, Qt.Key.Key_Plus, CONTROL)
    assert sizes(window) == pytest.approx([1.25 * size for size in usual], rel=0.08)
    qtbot.keyClick(window, Qt.Key.Key_F9)
    window.close()
    zoomed = sizes(window)
    as_at_a_start()
    again = open_window()
    assert sizes(again)[:5] == zoomed[:5] and not again.dock.isVisible()
    qtbot.keyClick(again, Qt.Key.Key_0, CONTROL)
    assert sizes(again) == pytest.approx(usual)


def test_every_control_has_a_name_for_screen_readers(window):
    kinds = QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox
    kinds += QLineEdit, QPlainTextEdit, QTextEdit
    nameless = [
        (type(one).__name__, type(one.parent()).__name__)
        for kind in kinds
        for one in window.findChildren(kind)
        if one.window() is window
        and one.focusPolicy() != Qt.FocusPolicy.NoFocus
        and not isinstance(one.parent(), (*kinds, QHeaderView))
        and not one.inherits("QTabBar")
        and not one.parent().inherits("QTabBar")
        and not one.accessibleName()
        and not (isinstance(one, QAbstractButton) and len(one.text()) != 1)
    ]
    assert not nameless


def test_the_tab_key_goes_down_the_sidebar(user, window, story_folder):
    user.load(story_folder)
    for tab in window.guides:
        user.go_to(tab)
        user.wait()
        chain, one = [], window.tabs.tabBar()
        while (one := one.nextInFocusChain()) is not window.tabs.tabBar():
            takes = one.focusPolicy() & Qt.FocusPolicy.TabFocus and not one.focusProxy()
            if takes and one.isVisible() and tab.isAncestorOf(one):
                chain.append(one)
        side = [one for one in chain if tab.sidebar.isAncestorOf(one)]
        heights = [one.mapTo(tab, one.rect().center()).y() // 10 for one in side]
        assert side and chain[: len(side)] == side and heights == sorted(heights), tab.title


def test_zoomed_on_a_projector_no_number_or_page_name_is_cut(user, window, story_folder):
    user.load(story_folder)
    window.looks.zoom(2)
    window.resize(1280, 700)
    user.wait()
    card, bar = window.corpus.cards[0], window.corpus.sections.tabBar()
    card.show_value("123,456,789")
    user.wait()
    font, text = card.value.fitted()
    assert text == "123,456,789" and font.pointSizeF() < card.value.font().pointSizeF()
    for at in range(bar.count()):
        assert bar.tabRect(at).width() > bar.fontMetrics().horizontalAdvance(bar.tabText(at))
    window.looks.zoom(0)
    user.wait()

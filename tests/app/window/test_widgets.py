import gettext
import re

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTableView,
    QWidget,
)

from app import i18n
from app.window import turns
from app.window.widgets.canvas import Canvas
from app.window.widgets.form import SettingsForm
from core.explanation import Explanation, Step
from core.messages import msg
from core.neural.settings import NeuralSettings
from core.pretrained.settings import SUGGESTED
from core.registry import KINDS
from core.text.files import ENCODINGS
from tests.app.window.driver import LEFT, Driver, rows


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_an_untouched_form_gives_the_defaults(kind):
    form = SettingsForm(kind.settings())
    assert form.settings() == kind.settings()
    form.deleteLater()


def test_a_form_steps_from_automatic_to_numbers_and_back(qtbot):
    form = SettingsForm(NeuralSettings())
    seen = []
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
        for name in ("epochs", "dropout"):
            qtbot.keyClick(form.fields[name], key)
        seen.append((form.settings().epochs, form.settings().dropout))
    assert seen == [(1, 0), (None, None)]
    form.deleteLater()


def test_a_table_sorts_copies_and_exports(user, window, qtbot, tmp_path):
    (tmp_path / "t.txt").write_text("b b b 0 0 a", "utf-8")
    user.load(tmp_path / "t.txt")
    table = user.open_page(window.corpus.frequencies).table
    header = table.horizontalHeader()
    qtbot.mouseClick(
        header.viewport(), LEFT, pos=header.rect().topLeft() + header.rect().center() / 4
    )
    assert [row[::2] for row in rows(table)] == [["0", "2"], ["a", "1"], ["b", "3"]]
    user.click_row(table, 2)
    assert user.why.result == 500_000
    table.copy()
    assert QApplication.clipboard().text() == "b\t1\t3\t500000.0\n"
    user.will_choose(tmp_path / "t.csv")
    user.trigger("Export the table on show…")
    assert (
        (tmp_path / "t.csv")
        .read_text("utf-8-sig")
        .startswith("Word,Rank,Count,Per million\n0,2,2,")
    )


def test_users_text_is_never_markup(user, window):
    text = "<img src=x><b>&amp;"
    step = Step(msg("{text}", text=text), text, "", 1)
    window.workspace.explain(window.corpus, lambda: Explanation(step.label, 1, (step,)))
    user.wait()
    assert window.why.toPlainText().count(text) == 3
    assert {label.textFormat() for label in window.findChildren(QLabel)} == {
        Qt.TextFormat.PlainText
    }


def test_everything_fits_1280_by_720(user, window, story_folder):
    user.tour(story_folder)
    for i in range(window.tabs.count()):
        tab = user.go_to(window.tabs.widget(i))
        if hasattr(getattr(tab, "form", None), "more"):
            user.click("More settings")
        QApplication.processEvents()
        assert tab.findChild(QScrollArea).horizontalScrollBar().maximum() == 0
    assert window.minimumSizeHint().width() <= 1280
    assert window.minimumSizeHint().height() <= 720


class Bracketing(gettext.NullTranslations):
    def gettext(self, message):
        return f"⟦{message}⟧"

    def ngettext(self, one, many, count):
        return f"⟦{many}⟧"


def texts_of(window):
    for widget in window.findChildren(QWidget):
        yield widget.toolTip()
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QLineEdit):
            yield widget.placeholderText()
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QTableView):
            columns = range(widget.model().columnCount())
            yield from (widget.model().headerData(i, Qt.Orientation.Horizontal) for i in columns)
    yield from (action.text() for action in window.findChildren(QAction))


def test_every_string_on_show_goes_through_the_catalogue(
    open_window, qtbot, monkeypatch, story_folder
):
    monkeypatch.setattr(i18n, "catalogue", Bracketing())
    window = open_window()
    user = Driver(window, qtbot, monkeypatch)
    user.tour(story_folder)
    for i in range(window.corpus.sections.count()):
        user.open_page(window.corpus.sections.widget(i))
    user.click(user.go_to(window.neural).bits)
    texts = [*texts_of(window), *window.why.toPlainText().splitlines()]
    plain = {text for text in texts if "⟦" not in text and re.search("[A-Za-z]{3}", text)}
    assert len(texts) > 300
    data = {story_folder.name, *ENCODINGS, *(path.name for path in story_folder.iterdir())}
    data |= {one.name for one in SUGGESTED} | {"English"}
    assert plain - data <= {"Float", "Close", "Scroll Left", "Scroll Right"}  # Qt translates those


def test_a_plot_drawn_in_steps_is_the_one_that_matplotlib_draws(user, window, story_folder):
    user.load(story_folder)
    canvas = user.open_page(window.corpus.frequencies).findChild(Canvas)
    user.until(lambda: canvas.picture and turns.idle())
    FigureCanvasAgg.draw(canvas)
    assert bytes(canvas.picture.constBits()) == bytes(canvas.buffer_rgba())

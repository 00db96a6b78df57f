import pytest
from PySide6.QtGui import QColor

from core.progress import Progress
from core.project.folder import open_project, save_project
from tests.app.window.driver import rows
from tests.helpers import assert_adds_up, sentence_pairs


@pytest.fixture
def tab(user, window, tmp_path):
    lines = (f"{b}\t{a}\n" for a, b in [("English", "中文"), *sentence_pairs(0, 500)])
    (tmp_path / "p.tsv").write_text("".join(lines), "utf-8")
    tab = user.go_to(window.translate)
    user.will_choose(tmp_path / "p.tsv")
    user.click("Open a table…")
    user.click("Swap")
    for name, value in {"size": 32, "epochs": 10, "learning_rate": 0.01}.items():
        user.set(tab, name, value)
    return tab


def test_train_translate_and_judge(user, tab, qtbot, tmp_path):
    assert tab.pairs.isVisible() and rows(tab.pairs.table)[0] == list(sentence_pairs(0, 1)[0])
    user.click(tab.main_button)
    assert (
        tab.chosen.name == "With attention, English → 中文"
        and "→" in rows(user.open_page(tab.training).examples)[0][1]
    )
    page = user.open_page(tab.sentence)
    user.type(page.field, "red fox and blue cat\r")
    assert page.result.text() == "红狐和蓝猫" and len(rows(page.table)) == 5
    assert "Step 6" in user.window.why.toPlainText()

    def orange(column):
        cell = page.map.cell_rect(0, column)
        colour = QColor(page.map.viewport().grab().toImage().pixel(cell.left() + 1, 1))
        return colour.red() - colour.blue()

    qtbot.mouseMove(page.map.viewport(), page.map.cell_rect(4, 0).center())
    user.until(lambda: page.map.lit == 4)
    columns = range(len(page.followed.source))
    assert max(columns, key=orange) == page.followed.attention[4].argmax()
    user.type(page.field, " <b>zebra\r")
    assert page.unknown.text().endswith("b, zebra")

    page = user.open_page(tab.own_version)
    page.source.setText("red fox")
    page.target.setText("红狐")
    user.wait()
    user.click(page.cards[1])
    assert_adds_up(user.why, page.version.log_probabilities[:, 1].sum())

    (tmp_path / "in.txt").write_text("red fox\n\nblue cat\n")
    user.will_answer(ask_open_path=tmp_path / "in.txt", ask_save_path=tmp_path / "out.txt")
    user.click("Translate a file…")
    assert (tmp_path / "out.txt").read_text("utf-8") == "红狐\n\n蓝猫\n"

    user.choose(tab.form.fields["arch"], "Plain recurrent")
    user.click(tab.main_button)
    page = user.open_page(tab.scores)
    assert len(page.plot.lines) == 2 and page.bleu.value.text() == f"{user.why.result:.1f}"
    user.click("Swap")
    assert "another direction" in tab.notice.text()


def test_a_stopped_run_resumes_after_a_restart(user, window, tab, tmp_path):
    user.set(tab, "epochs", 1000)
    user.click(tab.main_button, wait=False)
    user.click("Stop and keep")
    before = tab.model.curve.epochs
    save_project(window.workspace.project, tmp_path / "p", Progress())
    (tmp_path / "p.tsv").unlink()
    window.workspace.replace(open_project(tmp_path / "p", Progress()))
    user.click("Resume training", wait=False)
    user.click("Stop and keep")
    assert tab.model.curve.epochs > before and len(window.workspace.project.models) == 1
    assert "can be resumed" in tab.notice.text() and "other pairs" not in tab.notice.text()

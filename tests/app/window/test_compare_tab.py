from selectolax.lexbor import LexborHTMLParser

from app.window.report import ReportDialog
from tests.app.window.driver import rows
from tests.helpers import assert_adds_up, long_story

NAME = '<script>alert("$x$")</script>'


def test_compare_and_report(user, window, tmp_path, monkeypatch):
    (tmp_path / "train.txt").write_text(long_story(1, 100))
    (tmp_path / "test.txt").write_text(long_story(2, 30))
    user.load(tmp_path / "train.txt")
    user.click(user.go_to(window.ngrams).main_button)
    user.set(window.ngrams, "max_words", 2)
    user.click(window.ngrams.main_button)
    user.will_answer(ask_name=NAME)
    user.trigger("Rename…")
    user.trigger("Add to the report")

    tab = user.go_to(window.compare)
    user.set(tab, "trials", 40)
    user.will_choose(tmp_path / "test.txt")
    tab.text.setCurrentIndex(1)
    tab.text.activated.emit(1)
    user.click(tab.main_button)
    user.click_row(tab.figures.table, 0, column=2)
    assert rows(tab.figures.table)[0][2].startswith(f"{user.why.result:.3f} ±")
    assert_adds_up(user.why, tab.contest.results[1].value("bits_per_character"))
    assert len(user.open_page(tab.spelling).plot.results) == 2
    page = user.open_page(tab.disagreement)
    assert rows(page.sentences)[0][0].startswith(rows(page.words)[0][0])

    user.open_page(tab.figures)
    monkeypatch.setattr(ReportDialog, "exec", lambda _: True)
    user.will_choose(tmp_path / "report.html")
    user.click("Export a report…")
    report = LexborHTMLParser((tmp_path / "report.html").read_text("utf-8"))
    assert [one.text().partition(":")[0] for one in report.css("h2")] == ["N-grams", "Compare"]
    assert not report.css("script, link, a") and NAME in report.text()
    assert [one.attributes["src"][:14] for one in report.css("img")] == ["data:image/png"]
    assert window.ngrams.model.record.fingerprint in report.text()
    best = min(rows(tab.figures.table)[0][1:])
    assert best in [one.text() for one in report.css("td mark")]

    user.will_answer(confirm=True)
    user.go_to(window.ngrams)
    user.trigger("Delete…")
    assert "has changed since" in tab.notice.text() and tab.models.count() == 1

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from core import memory
from core.text import limits
from tests.app.window.driver import LEFT, rows
from tests.helpers import CORPUS_C, story

TABLE = (
    "kind,text\nowl,Owls hunt mice\nowl,Owls hunt voles\ncat,Cats chase mice\nowl,Owls hunt mice\n"
)


def load_table(user, tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    user.load(tmp_path / "t.csv")
    return user.window.corpus


def drop(user, widget, data):
    window = user.window
    place = widget.mapTo(window, widget.rect().center())
    rest = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(place), *rest))
    QApplication.sendEvent(window, QDropEvent(QPointF(place), *rest))
    user.wait()


def test_dropping_and_pasting_make_a_corpus_or_add_to_it(user, window, story_folder):
    files, text = QMimeData(), QMimeData()
    files.setUrls([QUrl.fromLocalFile(story_folder)])
    text.setText("Dropped words.")
    drop(user, window.corpus.welcome, files)
    drop(user, window.corpus.documents.table, text)
    user.will_answer(ask_text="Pasted words.")
    user.trigger("Pasted text…")
    assert window.corpus.cards[0].value.text() == "14"
    user.click("Paste text…")
    assert [entry.corpus.document_count for entry in window.workspace.project.corpora] == [14, 1]
    user.choose(window.corpora, story_folder.name)
    assert window.corpus.cards[0].value.text() == "14"


def test_documents_are_filtered_copied_and_removed(user, window, tmp_path):
    page = load_table(user, tmp_path).documents
    assert page.report.text() == "1 document repeats an earlier one."
    user.click("Show")
    assert rows(page.table) == [["t.csv (4)", "t.csv (1)"]]
    user.will_answer(confirm=True)
    user.click("Remove duplicates…")
    assert len(rows(page.table)) == 3 and not page.duplicates.isVisible()
    user.choose(page.filter.values, "owl")
    assert rows(page.table) == [["t.csv (1)", "owl", "3"], ["t.csv (2)", "owl", "3"]]
    user.trigger("Make a new corpus of those listed")
    user.click_row(page.table, 0)
    user.trigger("Remove the selected documents…")
    assert window.workspace.corpus.name == "t.csv: owl"
    assert window.workspace.corpus.types == ["Owls", "hunt", "voles"]
    assert window.workspace.project.corpora[0].corpus.document_count == 3


def test_files_show_their_encoding_and_can_be_read_again(user, window, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/greek.txt").write_bytes("κόσμε".encode("cp1253"))
    (tmp_path / "in/t.csv").write_text(TABLE)
    (tmp_path / "in/z.txt").touch()
    user.load(tmp_path / "in")
    assert window.corpus.notice.text() == "Skipped z.txt: It is empty."
    page = user.open_page(window.corpus.files)
    assert rows(page.table)[0] == ["z.txt", "", "Skipped. It is empty."]
    user.click_row(page.table, 1)
    page.encoding.lineEdit().selectAll()
    user.type(page.encoding, "cp1253")
    user.click("Read again")
    user.click_row(page.table, 2)
    user.choose(page.column, "kind")
    user.click("Read again")
    assert window.workspace.corpus.types == ["κόσμε", "owl", "cat"]
    assert rows(page.table)[1][1] == "cp1253"
    assert page.table.selected_rows().tolist() == [2]


def test_a_document_can_be_a_line(user, window, qtbot, tmp_path):
    (tmp_path / "c.txt").write_text(CORPUS_C)
    user.load(tmp_path / "c.txt")
    qtbot.keyClick(window.corpus.form.fields["documents"], Qt.Key.Key_Down)
    user.wait()
    assert rows(window.corpus.documents.table) == [[f"c.txt ({n})", "3"] for n in (1, 2, 3)]


def test_the_preview_follows_the_settings_before_they_are_applied(user, window, tmp_path):
    (tmp_path / "t.txt").write_text("岚汐谷的天氣, OK", "utf-8")
    user.load(tmp_path / "t.txt")
    page = user.open_page(window.corpus.tokens)
    user.will_answer(ask_text="岚汐谷")
    user.click(page.words_button)
    for name in ("fold_traditional", "punctuation"):
        user.click(window.corpus.view.fields[name])
    assert page.preview.toPlainText() == "岚汐谷 · 的 · 天气 · , · ok"
    assert window.workspace.corpus.settings.tokens.user_words == ()
    user.click("Apply to the corpus")
    assert window.workspace.corpus.types[0] == "岚汐谷"
    assert not page.apply_button.isEnabled()


def test_concordance(user, window, tmp_path):
    page = user.open_page(load_table(user, tmp_path).concordance)
    user.type(page.query, "mice")
    user.choose(page.order, "By left context")
    assert page.count.text() == "3 hits"
    assert rows(page.table)[0] == ["Cats chase", "mice", "", "t.csv (3)"]
    assert page.plot.counts.sum() == 3
    user.click_row(page.table, 1)
    assert page.viewer.title.text() == "t.csv (1)"
    assert page.viewer.text.textCursor().position() == len("Owls hunt ")
    user.click(page.regex)
    user.type(page.query, "(")
    assert "not a valid regular expression" in page.table.empty and rows(page.table) == []


def test_a_concordance_of_300_000_hits_draws_only_what_is_in_view(user, window, tmp_path):
    (tmp_path / "t.txt").write_text("the cat sat\n" * 300_000)
    user.load(tmp_path / "t.txt")
    page = user.open_page(window.corpus.concordance)
    user.type(page.query, "the")
    page.table.scrollToBottom()
    page.table.grab()
    assert page.count.text() == "300,000 hits"
    assert page.table.model().columns[0].at(299_999).endswith("the cat sat")


def test_each_score_of_collocations_and_keywords_explains_itself(user, window, tmp_path):
    page = user.open_page(load_table(user, tmp_path).collocations)
    assert rows(page.table)[0][:2] == ["Owls hunt", "3"]
    user.type(page.query, "hunt")
    for column, name in ((3, "Log-likelihood"), (4, "PMI"), (5, "t-score")):
        user.click_row(page.table, 0, column=column)
        assert str(user.why.title) == f"{name} of “Owls”"
        assert f"{user.why.result:.2f}" == rows(page.table)[0][column]
    page = user.open_page(window.corpus.keywords)
    user.choose(page.group.values, "owl")
    assert rows(page.table)[0][:2] == ["Owls", "3"]
    assert f"{user.why.result:.2f}" == rows(page.table)[0][-1]


def test_the_split_is_adjusted_or_given_as_files(user, window, story_folder, tmp_path):
    user.load(story_folder)
    page = user.open_page(window.corpus.held_out)
    before = int(rows(page.table)[2][1])
    user.set(page, "test", 0.3)
    user.wait()
    assert int(rows(page.table)[2][1]) > before
    (tmp_path / "own.txt").write_text("Zebras graze.")
    user.will_choose(tmp_path / "own.txt")
    user.click("Test on my own files…")
    assert rows(page.table)[2][:3] == ["Test", "1", "3"]
    user.click(user.go_to(window.ngrams).main_button)
    assert window.ngrams.unknown.value.text() == "50.00%"


def test_too_much_text_is_refused_and_a_share_is_offered(user, window, tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    for number in range(60):
        (tmp_path / f"in/{number}.txt").write_text(story(number))
    monkeypatch.setattr(limits, "MAX_BYTES", 40_000)
    user.load(tmp_path / "in")
    assert "over the limit" in window.corpus.error.text()
    user.click(window.corpus.share_button)
    assert 10 < window.workspace.corpus.document_count < 35
    assert not window.corpus.error.isVisible()


def test_a_job_that_cannot_fit_is_refused_in_its_tab(user, window, story_folder, monkeypatch):
    user.load(story_folder)
    monkeypatch.setattr(memory, "available_memory", lambda: 130_000)
    user.click(user.go_to(window.ngrams).main_button)
    assert "It would fit with “Order” at 2" in window.ngrams.error.text()

"""The whole product, by mouse and keyboard, on a small text."""

from PySide6.QtCore import Qt

from tests.app.window.driver import LEFT, rows
from tests.helpers import BIRDS, CORPUS_C, assert_adds_up


def test_all_six_tabs(user, window, qtbot, story_folder):
    # Corpus
    user.load(story_folder)
    corpus = window.corpus
    assert [card.value.text() for card in corpus.cards[:2]] == ["12", "481"]
    user.click_row(corpus.documents.table, 1)
    assert corpus.documents.viewer.text.toPlainText() == (story_folder / "2.txt").read_text()
    user.type(user.open_page(corpus.frequencies).filter, "narw")
    assert rows(corpus.frequencies.table)[0][::2] == ["narwhal", "1"]

    # N-grams
    ngrams = user.go_to(window.ngrams)
    user.click("Train n-gram model")
    user.click(ngrams.perplexity)
    assert f"{user.why.result:.1f}" == ngrams.perplexity.value.text()
    kneser_ney = user.why.result
    for key in (Qt.Key.Key_Home, Qt.Key.Key_Down):
        qtbot.keyClick(ngrams.form.fields["smoothing"], key)
    user.click("Train n-gram model")
    user.click(ngrams.perplexity)
    assert user.why.result > kneser_ney
    assert "Add-one" in ngrams.origin.text()
    user.type(ngrams.next_words.field, "The owls")
    user.click_row(ngrams.next_words.table, 0)
    assert rows(ngrams.next_words.table)[0] == ["fly", f"{user.why.result:#.3g}"]
    assert_adds_up(user.why, ngrams.next_words.table.completion.suggestions[0].probability)
    assert "(c + 1) / (N + V)" in window.why.toPlainText()
    user.click_row(ngrams.next_words.table, 0, twice=True)
    assert ngrams.next_words.field.text() == "The owls fly "

    # Editor
    field = user.go_to(window.editor).field
    user.type(field, "a peice of cake")
    user.until(lambda: field.marks)
    qtbot.mouseClick(field.viewport(), LEFT, pos=field.cursorRect(field.marks[0].cursor).center())
    menu = user.menu()
    assert "“piece” for “peice”" in window.why.toPlainText()
    qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[0]).center())
    assert field.toPlainText() == "a piece of cake"
    user.until(lambda: not field.marks)

    # Documents
    documents = user.go_to(window.documents)
    user.wait()
    page = documents.document
    assert len(rows(page.documents)) == 12
    user.click_row(page.documents, 1)
    assert page.viewer.text.toPlainText() == (story_folder / "2.txt").read_text()
    user.click_row(page.terms, 1)
    assert rows(page.terms)[1][2] == f"{user.why.result:.3f}"

    # Embeddings
    embeddings = user.go_to(window.embeddings).map
    user.click("Train word vectors")
    user.type(embeddings.query, "owls")
    assert {row[0] for row in rows(embeddings.table)[:3]} == set(BIRDS[1:])
    assert rows(embeddings.table)[0][1] == f"{user.why.result:.3f}"

    # Neural LM
    neural = user.go_to(window.neural)
    user.click("More settings")
    user.set(neural, "epochs", 12)
    user.click("Train neural model", wait=False)
    user.until(lambda: neural.plot.curve.training)
    user.wait()
    user.until(
        lambda: any(
            len(line.get_ydata()) == len(neural.model.curve.training)
            for line in neural.plot.axes.lines
        )
    )
    losses = neural.plot.axes.lines[0].get_ydata()
    assert losses[-1] < losses[0] / 2
    user.type(neural.next_words.field, "Some cod")
    assert rows(neural.next_words.table)[0][0] == "swim"
    assert window.editor.models.count() == 4
    assert not any(window.tabs.widget(i).error.text() for i in range(6))


def test_results_stay_and_are_marked_when_the_corpus_changes(user, window, story_folder, tmp_path):
    user.load(story_folder)
    user.click(user.go_to(window.ngrams).main_button)
    model = window.ngrams.model
    (tmp_path / "c.txt").write_text(CORPUS_C)
    user.load(tmp_path / "c.txt")
    assert window.ngrams.model is model
    assert "not from the corpus in use" in window.ngrams.notice.text()
    user.click(user.go_to(window.ngrams).main_button)
    assert "not from the corpus" not in window.ngrams.notice.text()
    assert window.ngrams.perplexity.caption.text() == "Training perplexity"


def test_a_failure_shows_in_place_and_keeps_earlier_results(user, window, story_folder, tmp_path):
    user.load(story_folder)
    tab = user.go_to(window.embeddings)
    user.click(tab.main_button)
    model, corpus = tab.model, window.workspace.corpus
    user.set(tab, "min_count", 99_999)
    user.click(tab.main_button)
    assert tab.error.isVisible() and "No word occurs 99,999 times" in tab.error.text()
    assert tab.model is model and tab.map.isVisible()
    (tmp_path / "empty.txt").touch()
    user.load(tmp_path / "empty.txt")
    assert "It is empty" in window.corpus.error.text()
    assert window.workspace.corpus is corpus


def test_models_are_saved_and_opened(user, window, story_folder, tmp_path):
    user.tour(story_folder)
    for tab in (window.neural, window.embeddings, window.ngrams):
        model = user.go_to(tab).model
        user.will_choose(tmp_path / "model.wbm")
        user.trigger("Export…")
        user.click("Import a model…")
        assert tab.model is not model and tab.model.record.settings == model.record.settings
    user.go_to(window.neural)
    user.click("Import a model…")
    assert "another kind: N-gram model" in window.neural.error.text()

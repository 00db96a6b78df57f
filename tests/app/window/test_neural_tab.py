import math

import pytest

from core.neural.running_text import RunningText
from tests.app.window.driver import rows
from tests.helpers import assert_adds_up


@pytest.fixture
def tab(user, window, story_folder):
    user.load(story_folder)
    tab = user.go_to(window.neural)
    for name, value in (("epochs", 4), ("size", 16), ("learning_rate", 0.03)):
        user.set(tab, name, value)
    return tab


def test_training_races_an_ngram_model_whose_words_stand_beside_ours(user, window, tab):
    user.click(tab.main_button)
    curve = tab.model.curve
    assert tab.training.isVisible() and window.ngrams.perplexity.value.text() != "–"
    assert tab.plot.axes.lines[-1].get_ydata()[0] == math.exp(curve.rival)
    assert rows(tab.training.examples)[0][1] == curve.examples[-1].text
    assert_adds_up(user.why, math.exp(curve.best.loss))
    user.click(tab.weights)
    assert_adds_up(user.why, tab.model.weight_count)

    page = user.open_page(tab.next_words)
    user.type(page.field, "Some cod ")
    assert rows(page.table)[0][0] == rows(page.other)[0][0] == "swim"
    assert [row[0] for row in user.why.tables[0].rows] == ["Some", "cod"]
    user.click_row(page.other, 1, column=1)
    assert_adds_up(user.why, page.other.completion.suggestions[1].probability)
    user.click_row(page.table, 0)
    user.click_row(page.other, 0)
    assert page.field.text() == "Some cod swim under "

    user.type(user.open_page(tab.generation).field, "The owls")
    assert len(tab.generation.text.passages) == 5
    user.click("Train further")
    assert tab.model.curve.epochs == pytest.approx(8, abs=0.2)
    assert len(window.workspace.project.models) == 2 and not tab.error.text()


def test_a_stopped_run_resumes_after_a_restart(
    user, window, tab, open_window, tmp_path, monkeypatch
):
    def stop_midway(course, step, random):
        if step == 40:
            window.workspace.jobs.visible_jobs[0].progress.stop()
        return forward(course, step, random)

    forward = RunningText.forward
    with monkeypatch.context() as patch:
        patch.setattr(RunningText, "forward", stop_midway)
        user.click(tab.main_button)
    assert "It can be resumed" in tab.notice.text() and tab.model.curve.epochs < 2
    user.will_choose(folder := tmp_path / "p.wordbench")
    user.trigger("Save project")
    window.close()

    user.window = window = open_window()
    user.wait()
    tab = user.go_to(window.neural)
    assert len(list((folder / "checkpoints").iterdir())) == 1
    user.click("Resume training")
    assert tab.model.curve.epochs == pytest.approx(4, abs=0.1) and not tab.notice.text()
    user.trigger("Save project")
    assert not list((folder / "checkpoints").iterdir())


def test_divergence_is_told_and_the_last_good_model_is_kept(user, tab, monkeypatch):
    forward = RunningText.forward
    monkeypatch.setattr(
        RunningText, "forward", lambda *a: forward(*a) * (math.nan if a[1] == 50 else 1)
    )
    user.click(tab.main_button)
    assert "Training diverged" in tab.notice.text() and float(tab.perplexity.value.text()) < 10


def test_the_views_inside_a_transformer(user, window, tab, qtbot):
    user.click(tab.main_button)
    inside = user.open_page(tab.inside)
    assert "Only a Transformer" in user.open_page(inside.attention).message.text()
    user.choose(tab.form.fields["arch"], "Transformer")
    user.click(tab.main_button)
    user.open_page(inside)
    user.click(user.open_page(inside.network).boxes[1])
    assert [step.value for step in user.why.steps] == [16 * 16, 32 * 16, 16 * 16, 16]
    user.type(user.open_page(inside.influence).field, "The owls <b>")
    assert [row[0] for row in rows(inside.influence.table)][:2] == ["The", "owls"]
    page = user.open_page(inside.attention)
    user.choose(page.head, "Head 2")
    assert user.why.result == page.found.weights[0, 1, -1].max()
    plot = user.open_page(inside.gradient).plot
    assert [one.name.split()[0] for one in plot.found] == ["Transformer", "LSTM"]
    assert_adds_up(user.why, plot.found[0].shares[9])


def test_mixtures_and_vectors_join_the_project(user, window, tab):
    user.click(tab.main_button)
    network = tab.model
    user.open_page(tab.mixture)
    user.click("Tune a mixture")
    assert tab.model.members == [network, window.ngrams.model] and tab.network is network
    assert sum(float(row[2]) for row in rows(tab.mixture.table)) == pytest.approx(1, abs=0.003)
    user.click_row(tab.mixture.table, 1)
    assert user.why.result == tab.model.weights[1]
    assert tab.perplexity.value.text() != "–" and not tab.more_button.isEnabled()

    user.click("Open in Embeddings")
    assert window.tab is window.embeddings
    assert window.embeddings.model.vectors.vocabulary is network.symbols.vocabulary
    user.choose(user.go_to(tab).vectors, window.embeddings.chosen.name)
    user.click(tab.main_button)
    assert tab.model.record.facts["started words"] == len(network.symbols.vocabulary)

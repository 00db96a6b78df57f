import random

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_score

from core import registry
from core.contextual.groups import groups_of, silhouette
from core.contextual.occurrences import excerpt, occurrences
from core.contextual.senses import map_senses
from core.contextual.settings import TwoWaySettings
from core.contextual.two_way import backwards
from core.messages import UserError
from core.neural.settings import NeuralSettings
from core.progress import Progress
from core.text.concordance import Line
from core.text.settings import CorpusSettings, TokenSettings
from core.text.tokenizer import corpus_of
from tests.helpers import assert_adds_up

SMALL = NeuralSettings(epochs=4, size=16, learning_rate=0.03)


@pytest.fixture(scope="module")
def banks():
    """Only what follows “bank” tells its sense, so only the backward network can."""
    pick = random.Random(0).choice
    endings = ["of the river flood", "of the river freeze", "lend money today", "lend money again"]
    return corpus_of(*(f"{pick(['We', 'They'])} saw the bank {pick(endings)}." for _ in range(400)))


@pytest.fixture(scope="module")
def model(banks):
    return registry.train(banks, TwoWaySettings(SMALL), Progress())


def test_the_senses_fall_apart(model, banks):
    found = map_senses(model, banks, "bank", Progress(), groups=2, most=60)
    rivers = ["river" in line.right for line in found.found.lines]
    assert (len(rivers), found.found.total) == (60, 400)
    assert adjusted_rand_score(rivers, found.groups) == 1
    assert "river" in found.names[found.groups[rivers.index(True)]]
    peer = PCA(2).fit(found.vectors)
    assert np.abs(found.points) == pytest.approx(np.abs(peer.transform(found.vectors)), abs=1e-6)
    assert_adds_up(found.explain(), peer.explained_variance_ratio_.sum())
    assert_adds_up(found.explain_occurrence(0), np.max(found.vectors[1:] @ found.vectors[0]))


def test_each_half_of_a_vector_has_read_only_its_side(model):
    lines = [Line(left, "bank", right) for left in ("We saw ", "") for right in (" lend", " of")]
    ahead, behind = np.hsplit(model.contextual_vectors(lines, Progress()), 2)
    assert np.allclose(ahead[0], ahead[1]) and not np.allclose(ahead[0], ahead[2])
    assert np.allclose(behind[0], behind[2]) and not np.allclose(behind[0], behind[1])
    backward = model.backward
    assert backward.next_words(backward.advance(backward.start(), [".", "flood"]))[0][0] == "river"


def test_a_trained_lstm_is_reused_and_the_pair_is_saved(model, banks, tmp_path):
    again = registry.train(banks, TwoWaySettings(), Progress(), models=[model.forward, object()])
    assert again.forward is model.forward and again.backward.record.settings.size == 16
    registry.save_model(again, tmp_path / "pair")
    lines = [Line("We saw the ", "bank", " lend.")]
    loaded = registry.load_model(tmp_path / "pair").contextual_vectors(lines, Progress())
    assert loaded == pytest.approx(again.contextual_vectors(lines, Progress()))


def test_text_is_reversed_by_word_or_by_character():
    corpus = corpus_of("Owls hunt. Cats nap", "银行很好")
    assert list(backwards(corpus, "word").sentences())[1:] == [
        ["nap", "Cats"],
        [".", "hunt", "Owls"],
    ]
    assert "".join(next(backwards(corpus, "character").sentences())) == "好很行银"


def test_an_occurrence_has_its_own_sentence_as_written():
    corpus = corpus_of("Go. The Bank, <b>too</b>. Bank on it!", "去银行取钱。A bank")
    assert occurrences(corpus, "bank", 10, Progress()).lines == [
        ("The ", "Bank", ", <b>too</b>."),
        ("", "Bank", " on it!"),
        ("A ", "bank", ""),
    ]
    tagged = CorpusSettings(tokens=TokenSettings(tagged=True))
    lines = occurrences(
        corpus_of("去/v 银行/n 吧/y\n" * 3, settings=tagged), "银行", 9, Progress()
    )[0]
    assert lines[0] == ("去 ", "银行", " 吧")
    assert excerpt(Line("abcdef ", "x", " ghijkl"), 11) == "…ef [x] gh…"
    for word, reason in (("zebra", "does not occur"), ("银行", "only once")):
        with pytest.raises(UserError, match=reason):
            occurrences(corpus, word, 10, Progress())


@pytest.mark.parametrize("count", [2, 3, 5])
def test_groups_agree_with_scikit_learn(count):
    rng = np.random.default_rng(count)
    points = np.repeat(12 * np.eye(count), rng.integers(8, 30, count), axis=0)
    points += rng.normal(size=points.shape)
    groups = groups_of(points, None)
    assert adjusted_rand_score(groups, KMeans(count, n_init=5).fit_predict(points)) == 1
    assert list(np.bincount(groups)) == sorted(np.bincount(groups), reverse=True)
    assert silhouette(points, groups) == pytest.approx(silhouette_score(points, groups))


def test_one_sentence_many_times_is_one_group(model):
    found = map_senses(model, corpus_of(*["We saw the bank."] * 9), "bank", Progress(), groups=3)
    assert found.groups.tolist() == [0] * 9 and np.abs(found.points).max() < 1e-5

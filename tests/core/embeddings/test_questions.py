import numpy as np
import pytest
from gensim.models import KeyedVectors
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, trustworthiness
from sklearn.preprocessing import normalize

from core.embeddings.chart import Wish, chart
from core.embeddings.groups import bands, clusters
from core.embeddings.lesson import lesson
from core.embeddings.paths import paths_for
from core.embeddings.predict import train_passage
from core.embeddings.projection import along, pca
from core.embeddings.questions import Analogy, Company, explain_cosine, side_by_side
from core.embeddings.settings import PREDICTING, EmbeddingSettings
from core.embeddings.trace import Example, trace
from core.embeddings.train import train
from core.embeddings.tsne import tsne
from core.embeddings.usage import Usage
from core.messages import UserError
from core.progress import Progress
from core.text.tokenizer import corpus_of
from tests.helpers import BIRDS, assert_adds_up, vectors_of


@pytest.fixture(scope="module")
def blobs():
    """Eight groups of twenty words."""
    random = np.random.default_rng(0)
    matrix = random.normal(0, 1, (8, 30)).repeat(20, axis=0) + random.normal(0, 0.3, (160, 30))
    return vectors_of([f"w{n}" for n in range(160)], matrix)


def test_the_answers_are_gensims(blobs):
    peer = KeyedVectors(30)
    peer.add_vectors(blobs.vocabulary.words, blobs.matrix)
    ours, theirs = blobs.neighbours(5, 4), peer.most_similar("w5", topn=4)
    assert [one.word for one in ours] == [word for word, _ in theirs]
    assert_adds_up(explain_cosine(blobs, 5, ours[0].id), theirs[0][1])
    analogy = Analogy(blobs, (1, 30, 77))
    word, cosine = peer.most_similar(["w30", "w77"], ["w1"])[0]
    assert analogy.answers(1)[0].word == word
    assert_adds_up(analogy.explain(analogy.answers(1)[0]), cosine)
    company = Company(blobs, [1, 2, 150, 3])
    assert blobs.name(company.rows[company.odd]) == peer.doesnt_match(["w1", "w2", "w150", "w3"])
    assert_adds_up(company.explain(2), np.mean([peer.similarity("w150", f"w{n}") for n in "123"]))


def test_a_cosine_stands_beside_the_one_hot_cosine():
    explanation = explain_cosine(vectors_of(["a", "b", "c"], [[3, 4], [4, 3], [0, 0]]), 0, 1)
    assert [row[1:] for row in explanation.tables[0].rows] == [(3, 0), (2, pytest.approx(0.96))]


def test_words_are_found_as_people_type_them(model):
    vectors = vectors_of(["Paris", "green_tea", "paris", "Oslo"], np.eye(4))
    assert list(map(vectors.find, ["Paris", "PARIS", " oslo ", "Green Tea"])) == [0, 2, 3, 1]
    assert model.find_each("owls，cod  Eels; pike") == list(
        map(model.find, ["owls", "cod", "eels", "pike"])
    )


def test_two_models_side_by_side(trained):
    other = train(corpus_of("x y"), EmbeddingSettings(), Progress())
    first, second = side_by_side([trained(), trained(method="svd")], "owls", 3)
    assert first.shared == second.shared == {0, 1, 2}
    assert "has no vector" in str(side_by_side([trained(), other], "owls", 3)[1].problem)


@pytest.mark.parametrize("count", [3, 10, 160])
def test_the_map_is_scikit_learns_pca(blobs, count):
    rows, peer = np.arange(0, 160, 160 // count), PCA(2)
    ours, theirs = pca(blobs, rows), peer.fit_transform(normalize(blobs.matrix[rows]))
    assert np.abs(ours.points) == pytest.approx(np.abs(theirs), abs=1e-4)
    assert_adds_up(ours.explain(), peer.explained_variance_ratio_.sum())
    assert f"{peer.explained_variance_ratio_[1]:.1%}" in str(ours.captions[1])


def test_tsne_is_as_good_as_scikit_learns(blobs):
    ours, units = tsne(blobs, np.arange(159), Progress()), normalize(blobs.matrix[:159])
    peer = TSNE(method="exact", random_state=0, max_iter=500).fit(units)
    assert ours.explain().result == pytest.approx(peer.kl_divergence_, abs=0.03)
    assert trustworthiness(units, ours.points) > trustworthiness(units, peer.embedding_) - 0.01
    assert_adds_up(ours.explain(), ours.explain().result, near=1e-4)
    added = ours.including([159]).points
    assert np.linalg.norm(added[:159] - added[159], axis=1).argmin() >= 140


def test_tsne_fills_the_plane_when_there_are_no_clusters():
    cloud = np.random.default_rng(0).normal(size=(600, 100))
    points = tsne(vectors_of(list(map(str, range(600))), cloud), np.arange(600), Progress()).points
    narrow, wide = np.linalg.eigvalsh(np.cov(points.T))
    assert narrow > 0.3 * wide > 1


def test_own_axes_by_hand():
    matrix = [[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [6, -8, 0]]
    vectors = vectors_of(["war", "peace", "past", "future", "treaty"], matrix)
    layout = along(vectors, np.array([4]), ([0], [1]), ([2], [3]))
    assert layout.points[0] == pytest.approx([0.6, -0.8])
    assert sorted(layout.rows) == [0, 1, 2, 3, 4]
    assert_adds_up(layout.explain_word(4), 0.6)
    with pytest.raises(UserError, match="must be different"):
        along(vectors, np.array([4]), ([0], [0]), ([2], [3]))


def test_colours(blobs, model):
    numbers = clusters(blobs, np.arange(160), Progress()).numbers.reshape(8, 20)
    assert (numbers == numbers[:, :1]).all() and len(set(numbers[:, 0])) == 8
    by_count = bands(model.vectors, np.arange(28))
    assert (np.diff(by_count.numbers) >= 0).all() and str(by_count.names[0]).startswith("Count")
    assert str(bands(blobs, np.arange(160)).names[0]) == "Rank 1–2"


@pytest.mark.parametrize(("method", "colour"), [("pca", "cluster"), ("tsne", "frequency")])
@pytest.mark.parametrize("matrix", [[[1, 2]], [[0, 0]] * 2, [[1, 1]] * 5])
def test_the_smallest_and_flattest_maps_are_finite(model, method, colour, matrix):
    flat = model.imported(vectors_of(list("abcde")[: len(matrix)], matrix), "")
    made = chart(flat, Wish(np.arange(len(matrix)), method, colour), Progress())
    assert np.isfinite(made.layout.points).all() and np.isfinite(made.layout.explain().result)


def test_shared_contexts_and_pairs_come_from_real_sentences(corpus_c):
    model = train(corpus_c, EmbeddingSettings(window=1, epochs=1, subsample=0.001), Progress())
    usage = Usage(model, corpus_c)
    (table,) = usage.shared(model.find("mice"), model.find("voles"))
    assert table.rows == (("hunt", 1, 1),)
    assert usage.shared(model.find("owls"), model.find("cats")) == ()
    found = lesson(model, usage, "hunt", 1)
    assert found.sighting.text == ("owls ", "hunt", " voles")
    assert [str(one.title) for one in found.traces] == ["hunt → owls", "hunt → voles"]
    assert_adds_up(found.noise, 2**0.75 / (3 * 2**0.75 + 3))
    assert_adds_up(found.keeping, 0.0045**0.5 + 0.0045)
    assert_adds_up(found.path, len(found.path.tables[0].rows))
    assert found.path.tables[0].rows[-1][2:] == (1, "hunt")


@pytest.mark.parametrize("method", PREDICTING)
@pytest.mark.parametrize("objective", ["negative", "hierarchical", "softmax"])
def test_a_trace_adds_up_and_its_step_lowers_the_loss(trained, stories, method, objective):
    model = trained(method=method, objective=objective)
    traces = lesson(model, Usage(model, stories), BIRDS[0], 3).traces
    assert traces
    for one in traces:
        assert_adds_up(one.explain_pass(), one.forward.loss, near=1e-5)
        assert_adds_up(one.explain_step(), one.again.loss, near=1e-5)
        assert one.again.loss < one.forward.loss


@pytest.mark.parametrize("objective", ["negative", "hierarchical", "softmax"])
def test_the_traced_step_is_the_one_that_training_takes(trained, objective):
    model = trained(method="preceding", objective=objective, dim=16)
    paths = paths_for(objective, model.vectors.vocabulary.counts)
    noise = np.int32([[0] * 3, [7, 7, 2]])[:, : 3 * (objective == "negative")].copy()
    traced = trace(model, Example((4,), 9), paths, noise[1])
    inputs, outputs = model.vectors.matrix.copy(), model.contexts.copy()
    passage = *np.int32([[4, 9], [0, 0], [1, 1]]), noise
    train_passage(inputs.ravel(), outputs.ravel(), 16, *passage, *paths, 2, 0.05)
    assert inputs[[4]] == pytest.approx(traced.stepped[0], abs=1e-3)
    assert outputs[traced.rows] == pytest.approx(traced.stepped[1], abs=1e-3)

import numpy as np
import pytest
from gensim.models import KeyedVectors
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from core import registry
from core.embeddings import skipgram
from core.embeddings.projection import project
from core.embeddings.settings import EmbeddingSettings
from core.embeddings.train import keep_probabilities, train
from core.embeddings.word2vec_format import read_word2vec, write_word2vec
from core.messages import UserError
from core.progress import Progress
from core.text.tokenizer import corpus_of
from tests.helpers import BIRDS, FISH, assert_adds_up

SMALL = EmbeddingSettings(dim=20, epochs=10, subsample=0)


@pytest.fixture(scope="module")
def model(stories):
    return train(stories, SMALL, Progress(threads=1))


@pytest.mark.parametrize("negatives", [1, 5])
@pytest.mark.parametrize("width", [8, 40])
def test_the_kernel_takes_the_exact_gradient_step(width, negatives):
    random = np.random.default_rng(width)
    inputs, outputs = random.normal(0, 0.3, (2, 9, width)).astype(np.float32)
    words, sentences, reaches = (
        np.int32([0, 1, 2, 3]),
        np.array([0, 0, 0, 1]),
        np.array([2, 1, 1, 2]),
    )
    noise = random.integers(0, 9, (4, negatives), np.int32)
    want_in, want_out = inputs.astype(float), outputs.astype(float)
    for middle, context in enumerate([[1, 2], [0, 2], [1], []]):
        targets = [middle, *(word for word in noise[middle] if word != middle)]
        x, o = want_in[context], want_out[targets]
        steps = 0.1 * (np.eye(1, len(targets)) - 1 / (1 + np.exp(-x @ o.T)))
        want_in[context] += steps @ o
        np.add.at(want_out, targets, steps.T @ x)
    skipgram.train_passage(
        inputs.ravel(), outputs.ravel(), width, words, sentences, reaches, noise, 0.1
    )
    assert inputs == pytest.approx(want_in, abs=1e-4)
    assert outputs == pytest.approx(want_out, abs=1e-4)


def test_the_sigmoid_is_close_everywhere():
    for x in np.linspace(-30, 30, 241, dtype=np.float32):
        assert skipgram.sigmoid(x) == pytest.approx(1 / (1 + np.exp(-x)), abs=1e-3)


@pytest.mark.parametrize(("dim", "negatives", "threads"), [(20, 5, 1), (33, 13, 2), (8, 2, 2)])
def test_words_used_alike_become_neighbours(stories, dim, negatives, threads):
    settings = SMALL.updated({"dim": dim, "negatives": negatives})
    vectors = train(stories, settings, Progress(threads=threads)).vectors
    assert vectors.matrix.shape[1] == dim
    assert {one.word for one in vectors.neighbours(vectors.find("Owls"), 3)} == set(BIRDS[1:])
    assert {one.word for one in vectors.neighbours(vectors.find("cod"), 3)} == set(FISH[1:])


def test_one_thread_repeats_exactly(stories, model):
    assert np.array_equal(
        train(stories, SMALL, Progress(threads=1)).vectors.matrix, model.vectors.matrix
    )


def test_the_end_of_a_very_long_line_is_trained():
    corpus = corpus_of("filler " * 10_000 + "kelp reef " * 50)
    model = train(corpus, EmbeddingSettings(epochs=2), Progress())
    assert model.contexts[model.vectors.find("kelp")].any()


def test_stop_keeps_the_vectors_so_far(stories):
    progress = Progress(lambda fraction, _: progress.stop() if fraction > 0.04 else None, threads=1)
    assert (
        0 < train(stories, SMALL.updated({"epochs": 1000}), progress).record.facts["epochs"] < 900
    )


def test_clear_refusals(corpus_c, model):
    with pytest.raises(UserError, match="No word occurs 5 times: the highest count is 2"):
        train(corpus_c, EmbeddingSettings(min_count=5), Progress())
    with pytest.raises(UserError, match="at least two different words"):
        train(corpus_of("a\nb\nc"), EmbeddingSettings(), Progress())
    with pytest.raises(UserError, match="“zebra” has no vector"):
        model.vectors.find("zebra")


def test_subsampling_by_hand():
    assert keep_probabilities(np.array([900, 90, 10]), 0.009) == pytest.approx(
        [0.11, 0.41623, 1], abs=1e-5
    )


def test_the_map_is_scikit_learns_pca(model):
    ours, peer = project(model.vectors), PCA(2)
    theirs = peer.fit_transform(normalize(model.vectors.matrix))
    assert np.abs(ours.points) == pytest.approx(np.abs(theirs), abs=1e-4)
    assert_adds_up(ours.explain(), peer.explained_variance_ratio_.sum())


@pytest.mark.parametrize("suffix", [".txt", ".bin"])
def test_gensim_reads_our_files_and_we_read_its(model, tmp_path, suffix):
    path, vectors = tmp_path / f"v{suffix}", model.vectors
    write_word2vec(vectors, path, Progress())
    peer = KeyedVectors.load_word2vec_format(path, binary=suffix == ".bin")
    assert np.array_equal(peer.vectors, vectors.matrix)
    nearest = vectors.neighbours(vectors.find("owls"), 1)[0]
    assert nearest.word == peer.most_similar("owls")[0][0]
    assert_adds_up(vectors.explain(vectors.find("owls"), nearest), peer.most_similar("owls")[0][1])
    peer.save_word2vec_format(str(path), binary=suffix == ".bin")
    assert np.array_equal(read_word2vec(path).matrix, vectors.matrix)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(UserError, match="incomplete"):
        read_word2vec(path)


def test_a_model_file_keeps_both_matrices(model, tmp_path):
    registry.save_model(model, tmp_path / "v")
    loaded = registry.load_model(tmp_path / "v")
    assert np.array_equal(loaded.contexts, model.contexts)
    assert "Norway" in loaded.vectors.vocabulary.usual

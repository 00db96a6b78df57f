import numpy as np
import pytest
from sklearn.decomposition import PCA

from core.documents import latent
from core.documents.map import colouring, map_of
from core.progress import Progress
from core.text.settings import CorpusSettings
from core.text.sources import Batch, Origin
from core.text.tokenizer import build_corpus
from tests.core.documents.common import random_texts, weights_of
from tests.helpers import assert_adds_up


@pytest.mark.parametrize("seed", range(3))
def test_the_map_is_scikit_learns_pca(seed):
    weights = weights_of(*random_texts(seed, 40), norm="none")
    ours, peer = map_of(weights, Progress()), PCA(2, svd_solver="full")
    theirs = peer.fit_transform(weights.unit.toarray())
    assert np.abs(ours.points) == pytest.approx(np.abs(theirs), abs=1e-3)
    assert_adds_up(ours.explain(), peer.explained_variance_ratio_.sum())


@pytest.mark.parametrize("texts", [["a"], ["a b", "a b"], ["a", "?"], ["a", "b"]], ids=str)
@pytest.mark.parametrize("idf", ["smooth", "plain"])
def test_the_smallest_corpora_have_a_map(texts, idf):
    found = map_of(weights_of(*texts, idf=idf), Progress())
    assert found.points.shape == (len(texts), 2) and np.isfinite(found.points).all()
    assert found.explain().result == pytest.approx(len(set(texts)) - 1, abs=1e-4)


def test_a_sample_fits_the_axes_of_a_large_corpus_and_all_are_placed(monkeypatch):
    monkeypatch.setattr(latent, "_MOST_DOCUMENTS", 30)
    monkeypatch.setattr(latent, "_ENTRIES_PER_BATCH", 50)
    found = map_of(
        weights_of(*(f"{'owl nest' if n % 2 else 'cod sea'} w{n}" for n in range(100))), Progress()
    )
    sides = np.sign(found.points[:, 0])
    assert found.fitted == 30 and set(sides[::2]) == set(-sides[1::2]) and len(set(sides[::2])) == 1


def test_colours_follow_the_commonest_values_or_ranges_of_numbers():
    metadata = {"year": [str(95 + n) for n in range(12)], "kind": ["", *"abcdefghiii"]}
    batch = Batch(Origin("t"), ["t"] * 12, ["word"] * 12, metadata)
    corpus = build_corpus("", [batch], CorpusSettings(), Progress())
    years, kinds = colouring(corpus, "year"), colouring(corpus, "kind")
    assert (years.ordered, str(years.labels[2]), years.groups[-1]) == (True, "99 to 100", 5)
    assert (kinds.labels[0], kinds.groups.tolist()) == ("i", [-1, 1, 2, 3, 4, 5, 6, 7, -1, 0, 0, 0])

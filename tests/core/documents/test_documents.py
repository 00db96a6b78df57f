import numpy as np
import pytest
import scipy.sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from core.documents.search import search
from core.documents.settings import DocumentSettings
from core.documents.weights import weigh
from core.progress import Progress
from core.text.tokenizer import corpus_of
from tests.helpers import assert_adds_up, story


def weights_of(*texts):
    return weigh(corpus_of(*texts), DocumentSettings(), Progress())


@pytest.mark.parametrize("seed", range(5))
def test_weights_and_scores_equal_scikit_learns(seed):
    texts = [story(10 * seed + n, n + 1) for n in range(9)]
    ours = weights_of(*texts)
    peer = TfidfVectorizer(token_pattern=r"\w+", vocabulary=ours.vocabulary.words)
    theirs = peer.fit_transform(texts)
    assert ours.matrix.toarray() == pytest.approx(theirs.toarray(), abs=1e-12)
    cosines = (theirs @ peer.transform(["Owls, owls and cold trout"]).T).toarray()[:, 0]
    found = search(ours, "Owls, owls and cold trout", 3)
    assert [hit.score for hit in found.hits] == pytest.approx(sorted(cosines)[:-4:-1])
    assert "and" in found.unknown
    assert found.matches == np.count_nonzero(cosines)


def test_a_query_is_weighed_like_a_document():
    weights = weights_of("salt pepper", "salt lime", "salt mint")
    found = search(weights, "salt lime", 10)
    assert list(found.query.values()) == pytest.approx([0.5085, 0.8610], abs=1e-4)
    assert [hit.document for hit in found.hits] == [1, 0, 2]
    for hit in found.hits:
        assert_adds_up(found.explain(hit), hit.score)
    for term in weights.terms(1):
        assert_adds_up(weights.explain(1, term), term.weight)


def test_one_character_words_count():
    weights = weights_of("猫 吃 鱼", "狗 吃 肉")
    assert len(weights.vocabulary) == 5
    assert [hit.document for hit in search(weights, "狗", 5).hits] == [1]


def test_empty_documents_and_unknown_queries_give_nothing_and_no_nan():
    weights = weights_of("salt", "?!", "lime")
    assert np.isfinite(weights.matrix.toarray()).all()
    assert weights.terms(1, hide_common=True) == weights.page(1, [], 0).marks == []
    assert search(weights, "zebra ?", 5).hits == []


def test_common_terms_can_be_hidden_but_never_all():
    weights = weights_of("the the salt", "the lime", "the")
    assert [term.word for term in weights.terms(0)] == ["the", "salt"]
    assert [term.word for term in weights.terms(0, hide_common=True)] == ["salt"]
    assert [term.word for term in weights.terms(2, hide_common=True)] == ["the"]


def test_marks_lie_on_their_words_on_the_page_of_the_hit():
    weights = weights_of("x", story(1, 300) + " 🌵 A Narwhal.")
    narwhal = weights.vocabulary.index["narwhal"]
    page = weights.page(1, weights.terms(1), weights.first_page_with(1, [0, narwhal]))
    assert [page.text[m.start : m.end] for m in page.marks if m.key == narwhal] == ["Narwhal"]


def test_scipy_reads_the_export(tmp_path):
    weights = weights_of("盐 lime", "lime")
    weights.export(tmp_path / "m.npz")
    assert (scipy.sparse.load_npz(tmp_path / "m.npz") != weights.matrix).nnz == 0
    assert (tmp_path / "m.terms.txt").read_text("utf-8") == "lime\n盐\n"

import math
import random

import bm25s
import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from core.documents.listing import list_hits
from core.documents.marks import first_page_with, marked_page
from core.documents.postings import top_hits
from core.documents.query import read_queries, read_query
from core.documents.rankers import ranker_beside
from core.documents.search import similar
from core.progress import Progress
from tests.core.documents.common import random_texts, terms_of, weights_of
from tests.helpers import assert_adds_up, story

RANKINGS = ["cosine", "bm25", "best"]


def search(weights, text, name="cosine", top=100):
    ranker = ranker_beside(weights, name, Progress())
    return ranker.rank(read_query(ranker.weights.terms, text), top)


def scores_of(found):
    scores = np.zeros(found.weights.corpus.document_count)
    scores[[hit.document for hit in found.hits]] = [hit.score for hit in found.hits]
    return scores


def test_a_query_is_weighed_like_a_document():
    found = search(weights_of("salt pepper", "salt lime", "salt mint"), "salt lime")
    assert found.factors == pytest.approx([0.5085, 0.8610], abs=1e-4)
    assert [hit.document for hit in found.hits] == [1, 0, 2]


@pytest.mark.parametrize("seed", range(4))
def test_cosines_equal_scikit_learns(seed):
    texts, query = random_texts(seed), "Owls, owls and the cat zebra"
    peer = TfidfVectorizer(token_pattern=r"\w+", sublinear_tf=True, ngram_range=(1, 2))
    matrix = peer.fit_transform(texts)
    weights = weights_of(*texts, tf="log", pairs=True, norm=["l2", "none"][seed % 2])
    cosines = (matrix @ peer.transform([query]).T).toarray()[:, 0]
    found = search(weights, query)
    assert scores_of(found) == pytest.approx(cosines)
    assert found.matches == np.count_nonzero(cosines)
    alike = similar(weights, 0, 100)
    assert scores_of(alike)[1:] == pytest.approx((matrix @ matrix[0].T).toarray()[1:, 0])
    assert scores_of(alike)[0] == 0
    for hit in alike.hits:
        assert_adds_up(alike.explain(hit), hit.score)


@pytest.mark.parametrize(("seed", "k1", "b"), [(0, 1.5, 0.75), (1, 0.9, 0.4), (2, 2.0, 1.0)])
def test_bm25_equals_bm25s(seed, k1, b):
    texts, query = [text for text in random_texts(seed) if text != "?!"], "the owl owl hunts mice"
    peer = bm25s.BM25(k1=k1, b=b, dtype="float64")
    peer.index([text.split() for text in texts], show_progress=False)
    found = search(weights_of(*texts, k1=k1, b=b), query, "bm25")
    assert scores_of(found) == pytest.approx(peer.get_scores(query.split()), abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_the_top_hits_are_those_of_a_stable_sort(seed):
    chance = np.random.default_rng(seed)
    scores, matched = chance.integers(-3, 90, 700).astype(float), chance.random(700) < 0.7
    order = [i for i in np.argsort(-scores, kind="stable") if matched[i]]
    for top in (1, 10, 10**12):
        assert [hit.document for hit in top_hits(scores, matched, top)] == order[:top]


@pytest.mark.parametrize("name", RANKINGS)
@pytest.mark.parametrize(
    "settings",
    [{}, {"textbook": True}, {"idf": "plain"}, {"weighting": "bm25"}, {"weighting": "one-hot"}],
    ids=str,
)
def test_scores_are_finite_and_their_shares_and_steps_give_them(name, settings):
    for texts in (random_texts(1), ["owl"], ["owl", "?"], ["owl mice"] * 3):
        weights = weights_of(*texts, **settings)
        assert search(weights, "zebra ?", name).hits == search(weights, "", name).hits == []
        found = search(weights, "owl hunts mice", name)
        assert found.hits
        for entry in list_hits(found, Progress()):
            assert math.isfinite(entry.hit.score)
            assert_adds_up(found.explain(entry.hit), entry.hit.score)
            assert sum(share for _, share in entry.shares) == pytest.approx(
                float(entry.hit.score != 0), abs=1e-3
            )


def test_best_match_finds_stems_and_then_documents_on_the_same_subject():
    pick = random.Random(0).sample
    birds, boats = (
        ["wing", "nest", "beak", "egg", "feather"],
        ["sail", "mast", "hull", "oar", "keel"],
    )
    texts = [" ".join(pick(words, 3)) for words in [birds] * 10 + [boats] * 10]
    weights = weights_of("owls wing nest", *texts)
    assert search(weights, "the owl").hits == []
    found = [hit.document for hit in search(weights, "the owl", "best").hits]
    assert found[0] == 0 and len(found) > 5 and max(found) <= 10


def test_queries_are_read_alike_alone_and_in_a_batch():
    terms = weights_of("salt lime 天气 real", pairs=True).terms
    texts = ["Lime. Salt lime", "", "天气 salt", "?", "zebra real", " "]
    alone = [read_query(terms, text) for text in texts]
    assert repr(read_queries(terms, texts)) == repr(alone)
    assert [query.counts.sum() for query in alone] == [4, 0, 2, 0, 1, 0]


def test_a_query_says_what_became_of_its_words():
    terms = weights_of(
        "the narwhal sings", "a narwhal", "a narrow narwhal", stop_words=True, max_df=0.9
    ).terms
    query = read_query(terms, "The zebra narwhal SIN", typing=True)
    assert (query.unknown, query.left_out, query.completed) == (
        ["zebra"],
        ["the", "narwhal"],
        "sings",
    )
    assert list(map(terms.name, query.columns)) == ["sings"]
    assert (
        read_query(terms, "sin ", typing=True).unknown
        == read_query(terms, "sin").unknown
        == ["sin"]
    )


@pytest.mark.parametrize("name", RANKINGS)
def test_chinese_is_searched_and_highlighted(name):
    weights = weights_of("猫吃鱼。", "🌵今天天气真不错，\n\n狗吃肉。")
    entry = list_hits(search(weights, "天气 狗", name), Progress())[0]
    strong = [mark for mark in entry.snippet.marks if mark.strength >= 0.5]
    assert [entry.snippet.text[mark.start : mark.end] for mark in strong] == ["天气", "狗"]
    assert entry.snippet.text == "🌵今天天气真不错， 狗吃肉。"


def test_a_snippet_is_where_the_terms_meet_and_marks_lie_on_their_words():
    weights = weights_of("x", f"A narwhal. {story(1, 300)} 🌵 A Narwhal ate kelp.")
    (entry,) = list_hits(search(weights, "narwhal kelp"), Progress())
    assert entry.snippet.text == "🌵 A Narwhal ate kelp."
    page = marked_page(weights.counts, 1, entry.strengths, entry.snippet.page)
    assert [page.text[mark.start : mark.end] for mark in page.marks] == ["Narwhal", "kelp"]
    assert first_page_with(weights.counts, 1, terms_of(weights).index("kelp")) == page.number > 0


def test_a_pair_is_marked_on_both_its_words():
    weights = weights_of("sea of ice, ice", stop_words=True, pairs=True)
    page = marked_page(weights.counts, 0, {terms_of(weights).index("sea ice"): 1}, 0)
    assert [mark[:2] for mark in page.marks] == [(0, 3), (7, 10)]

import itertools
import math

import numpy as np
import pytest
import scipy.sparse
import Stemmer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from core.documents import counts, formulas, grid
from core.documents.grid import grid_of
from core.documents.keywords import keywords, keywords_of
from core.documents.settings import REPRESENTATIONS, DocumentSettings
from core.documents.stop_words import STOP_WORDS
from core.documents.terms import dictionary_in
from core.documents.typed import typed_corpus
from core.documents.weights import weigh
from core.documents.working import explain_idf, explain_weight, remarks
from core.messages import UserError
from core.progress import Progress
from tests.core.documents.common import random_texts, terms_of, weights_of
from tests.helpers import assert_adds_up

SALT = "salt", "salt lime", "salt mint"


def assert_equal_to(peer, texts, ours):
    theirs = peer.fit_transform(texts).toarray()
    assert sorted(terms_of(ours)) == sorted(peer.vocabulary_)
    order = [peer.vocabulary_[term] for term in terms_of(ours)]
    np.testing.assert_allclose(ours.matrix.toarray(), theirs[:, order], atol=1e-12)
    assert ours.matrix.has_sorted_indices


@pytest.mark.parametrize("norm", ["l2", "none"])
@pytest.mark.parametrize("idf", ["smooth", "plus-one", "none"])
@pytest.mark.parametrize("tf", ["raw", "log"])
def test_formulas_equal_scikit_learns(tf, idf, norm):
    peer = TfidfVectorizer(
        token_pattern=r"\w+",
        sublinear_tf=tf == "log",
        smooth_idf=idf == "smooth",
        use_idf=idf != "none",
        norm="l2" if norm == "l2" else None,
    )
    assert_equal_to(peer, random_texts(1), weights_of(*random_texts(1), tf=tf, idf=idf, norm=norm))


@pytest.mark.parametrize(
    ("seed", "options"),
    list(enumerate(itertools.product([False, True], [False, True], [(1, 1.0), (2, 0.5)]))),
)
def test_term_options_equal_scikit_learns(seed, options, monkeypatch):
    monkeypatch.setattr(counts, "_TOKENS_PER_BATCH", 40)
    stop, pairs, (low, high) = options
    peer = TfidfVectorizer(
        token_pattern=r"\w+",
        stop_words=[word for word in STOP_WORDS if "'" not in word] if stop else None,
        ngram_range=(1, 1 + pairs),
        min_df=low,
        max_df=high,
    )
    texts = random_texts(seed)
    assert_equal_to(
        peer, texts, weights_of(*texts, stop_words=stop, pairs=pairs, min_df=low, max_df=high)
    )


@pytest.mark.parametrize("name", ["set", "bag"])
def test_sets_and_bags_of_stems_equal_scikit_learns(name):
    stem, texts = Stemmer.Stemmer("english").stemWords, random_texts(3)
    peer = CountVectorizer(
        analyzer=lambda text: stem(text.strip("?!").split()), binary=name == "set"
    )
    assert_equal_to(peer, texts, weights_of(*texts, weighting=name, stemming=True))


def test_a_stem_is_shown_in_its_commonest_form():
    weights = weights_of("The cities", "cities of a city", stemming=True, stop_words=True)
    assert (terms_of(weights), weights.terms.name(0)) == (["citi"], "cities")


@pytest.mark.parametrize(
    "typed",
    [
        "[今天, 天气, 真, 不错]",
        "今天 天气 真 不错",
        "今天、天气，真\r\n不错\r\n",
        "['今天','天气','真','不错']",
    ],
)
def test_a_dictionary_gives_the_columns_in_its_own_order(typed):
    dictionary = dictionary_in(typed)
    corpus = typed_corpus("今天 真 不错\n\n真不错，真不错\n", dictionary, Progress())
    settings = DocumentSettings(weighting="set").updated({"dictionary": dictionary})
    weights = weigh(corpus, settings, Progress())
    assert weights.matrix.toarray().tolist() == [[1, 0, 1, 1], [0, 0, 1, 1]]
    assert "天气" in str(remarks(weights)[0])


def test_a_dictionary_is_read_as_the_text_is_and_an_unused_word_gives_no_nan():
    weights = weights_of(
        *SALT, dictionary=["Mint", "zebra", "mint", "salt"], idf="plain", tf="relative", norm="none"
    )
    assert terms_of(weights) == ["mint", "zebra", "salt"]
    assert weights.matrix.toarray()[2] == pytest.approx([math.log(3) / 2, 0, 0])
    assert_adds_up(explain_idf(weights, 1), 0)


def test_one_hot_words_have_a_row_each():
    table = grid_of(
        weights_of("b, a b", "z a", weighting="one-hot", dictionary=["a", "b"], pairs=True)
    )
    assert table.matrix.toarray().tolist() == [[0, 1], [1, 0], [0, 1], [0, 0], [1, 0]]
    assert (table.row_name(3), table.document(2), table.sparsity) == ("2 · z", 0, 0.6)
    assert [table.explain(1, column).result for column in (0, 1)] == [1, 0]
    assert_adds_up(table.explain_sparsity(), 0.6)


def test_textbook_weights_are_shown_as_they_are_and_say_why():
    weights = weights_of("a a b c", "a b", "a", textbook=True, log_base="10")
    expected = [2 * math.log10(3 / 4), 0, math.log10(3 / 2)]
    assert weights.matrix.toarray()[0] == pytest.approx(expected)
    negative, zero = (" ".join(map(str, explain_weight(weights, 0, c).notes)) for c in (0, 1))
    assert (
        "negative" in negative
        and "base is 10" in negative
        and "all documents but one" in zero.lower()
    )
    assert "0 or less: 2" in str(remarks(weights)[0])


def test_one_character_words_count():
    assert len(weights_of("猫 吃 鱼", "狗 吃 肉").terms) == 5


def test_a_zero_vector_stays_one():
    matrix = weights_of(*SALT, idf="plain").matrix.toarray()
    assert matrix.tolist() == [[0, 0, 0], [0, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    "settings",
    [
        *({"weighting": name, "k1": 1.2, "b": 0.5} for name in REPRESENTATIONS),
        *(
            {"tf": tf, "idf": idf, "log_base": base, "norm": "none" if base == "2" else "l2"}
            for tf, idf, base in itertools.product(formulas.TF, formulas.IDF, formulas.BASES)
        ),
    ],
    ids=str,
)
def test_every_weight_is_finite_and_its_steps_give_it(settings):
    for texts in (("a a b c", "a b", "a"), ("a a b",), ("a", "?")):
        weights = weights_of(*texts, **settings)
        for (document, column), weight in np.ndenumerate(weights.matrix.toarray()):
            assert math.isfinite(weight)
            assert_adds_up(explain_weight(weights, document, column), weight)


def test_a_change_of_formula_keeps_the_counts_and_a_change_of_terms_does_not():
    old = weights_of(*SALT)
    for change, kept in (({"weighting": "bm25"}, True), ({"min_df": 2}, False)):
        new = weigh(old.corpus, old.settings.updated(change), Progress(), old.counts)
        assert (new.counts is old.counts) == kept


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"min_df": 3}, "at least 3 and at most 2"), ({"stop_words": True}, "only stop words")],
)
def test_settings_that_leave_no_term_say_so(settings, words):
    with pytest.raises(UserError, match=words):
        weights_of("the of", "的 the", **settings)


def test_keywords_are_heaviest_first_and_the_commonest_are_never_all_hidden():
    weights = weights_of("the the salt", "?", "the lime lime", "the", "the")

    def names(found):
        return list(zip(found.documents, map(weights.terms.name, found.columns), strict=True))

    assert names(keywords_of(weights, 0)) == [(0, "the"), (0, "salt")]
    assert names(keywords_of(weights, 1, True)) == []
    found = keywords(weights, 1, True, Progress())
    assert names(found) == [(0, "salt"), (2, "lime"), (3, "the"), (4, "the")]
    assert (found.counts.tolist(), found.df.tolist()) == ([1, 2, 1, 1], [1, 1, 4, 4])


def test_any_block_of_the_grid_equals_the_matrix():
    table = grid_of(weights_of(*random_texts(5), textbook=True))
    dense = table.matrix.toarray()
    assert (table.block(range(2, 14), range(3, 40)) == dense[2:14, 3:40]).all()
    assert table.sparsity == pytest.approx((dense == 0).mean())
    assert table.heaviest_row(4) == dense[:, 4].argmax()


def test_exports(tmp_path, monkeypatch):
    table = grid_of(weights_of("盐 lime", "lime", idf="plain", pairs=True, norm="none"))
    table.export(tmp_path / "m.npz", Progress())
    saved = scipy.sparse.load_npz(tmp_path / "m.npz")
    assert (saved.toarray().tolist(), saved.nnz) == ([[0, math.log(2), math.log(2)], [0, 0, 0]], 2)
    assert (tmp_path / "m.terms.txt").read_text("utf-8") == "lime\n盐\n盐 lime\n"
    table.export(tmp_path / "m.csv", Progress())
    assert (tmp_path / "m.csv").read_text("utf-8-sig").splitlines()[::2] == [
        ",lime,盐,盐 lime",
        "2,0.0,0.0,0.0",
    ]
    monkeypatch.setattr(grid, "_MOST_CELLS", 5)
    with pytest.raises(UserError, match="at most 5 cells"):
        table.export(tmp_path / "m.csv", Progress())
    assert "lime" in (tmp_path / "m.csv").read_text("utf-8-sig")

import itertools
import random
import re

import numpy as np
import pytest
from nltk.collocations import BigramAssocMeasures
from scipy.stats import chi2_contingency

from core.messages import UserError
from core.progress import Progress
from core.text import concordance, frequencies
from core.text.association import MEASURES, CollocationSettings, collocations, keywords
from core.text.concordance import find
from core.text.reading import Reading
from core.text.settings import WORDS_ONLY
from core.text.tokenizer import corpus_of
from tests.helpers import assert_adds_up, story

TEXTS = "🌵 The cat’s cot, the CAT sat. A bobcat", "sat on the\ncat flap. 今天天气真不错"


def stream_of(*texts):
    corpus = corpus_of(*texts)
    return Reading(corpus.token_settings, WORDS_ONLY).read(corpus, Progress())


@pytest.mark.parametrize(
    ("query", "options", "expected"),
    [
        ("cat", {}, ["CAT", "cat"]),
        ("cat", {"match_case": True}, ["cat"]),
        ("the cat", {}, ["the CAT", "the cat"]),
        ("cat's", {}, ["cat’s"]),
        ("cot,", {}, ["cot,"]),
        ("*cat", {}, ["CAT", "bobcat", "cat"]),
        ("c?t", {}, ["cot", "CAT", "cat"]),
        ("the * sat", {}, ["the CAT sat"]),
        ("bobcat sat", {}, []),
        ("气真", {}, ["气真"]),
        ("今天*不错", {}, ["今天天气真不错"]),
        (r"\b[cs]at\b(?!’)", {"regex": True}, ["CAT", "sat", "sat", "cat"]),
        (r"bobcat\s+sat", {"regex": True}, []),
        (r"x*", {"regex": True}, []),
        ("sa?", {}, ["sat", "sat"]),
        ("cot,*", {}, ["cot, the"]),
        ("真不*", {}, ["真不错"]),
        (r"[st]\s+\w+ the", {"regex": True}, ["t on the"]),
        ("zebra", {}, []),
        (" ", {}, []),
    ],
)
def test_hits_and_the_way_to_their_places(query, options, expected):
    hits = find(corpus_of(*TEXTS), query, Progress(), **options).sorted_by("left", Progress())
    assert sorted(hits.line(i).hit for i in range(len(hits))) == sorted(expected)
    for i in range(len(hits)):
        page = hits.page(i, hits.page_number(i))
        (mark,) = page.marks
        assert page.text[mark.start : mark.end].split() == hits.line(i).hit.split()
    assert_adds_up(hits.explain(), len(expected))


def test_context_stays_in_its_document_and_sorts_by_either_side():
    hits = find(corpus_of("z b x c", "x a", "A b x B"), "x", Progress())
    left, right = (hits.sorted_by(side, Progress()) for side in ("left", "right"))
    assert [left.line(i).left for i in range(3)] == ["", "A b", "z b"]
    assert [right.line(i).right for i in range(3)] == ["a", "B", "c"]


def test_a_chinese_word_is_not_found_across_two_others():
    corpus = corpus_of("明天气象很好。今天天气真不错。")
    assert [len(find(corpus, "天气", Progress(), regex=regex)) for regex in (False, True)] == [1, 2]


def test_three_hundred_thousand_hits():
    hits = find(corpus_of("the cat sat\n" * 300_000), "the", Progress())
    assert len(hits) == 300_000
    assert hits.dispersion(100).tolist() == [3000] * 100


@pytest.mark.parametrize("pattern", [r"^\w+|\.$", r"\w+s\b", r"\. \w+", r"over.*?\."])
def test_a_pattern_finds_what_python_does_across_batches(pattern, monkeypatch):
    monkeypatch.setattr(concordance, "_TOKENS_PER_SEARCH", 20)
    text = "é " + story(random.Random(pattern).random())
    hits = find(corpus_of(text), pattern, Progress(), regex=True)
    assert [hits.line(i).hit for i in range(len(hits))] == re.findall(pattern, text)


@pytest.mark.parametrize(("pattern", "words"), [("(", "not a valid"), ("(a|aa)+$", "too long")])
def test_a_bad_pattern_is_refused(pattern, words):
    with pytest.raises(UserError, match=words):
        find(corpus_of("a" * 80 + "b"), pattern, Progress(), regex=True)


def test_pairs_score_as_in_nltk():
    found = collocations(stream_of(story(1, 200)), [], CollocationSettings(), Progress())
    peers = {
        "pmi": BigramAssocMeasures.pmi,
        "t-score": BigramAssocMeasures.student_t,
        "log-likelihood": BigramAssocMeasures.likelihood_ratio,
    }
    sentences = [re.findall(r"\w+", one.lower()) for one in story(1, 200).split(".")]
    pairs = [pair for words in sentences for pair in itertools.pairwise(words)]
    for row in range(len(found)):
        a, b = found.name(row).lower().split()
        margins = sum(x == a for x, _ in pairs), sum(y == b for _, y in pairs)
        for measure, peer in peers.items():
            expected = peer(pairs.count((a, b)), margins, len(pairs))
            assert found.scores[measure][row] == pytest.approx(expected)
            assert_adds_up(found.explain(row, measure), expected)


def test_collocates_by_hand():
    # Within one place of “tea”, and in its sentence: green, green, hot. There are 10 tokens.
    stream = stream_of("Green tea. Green tea hot. Hot soup is not green.")
    found = collocations(stream, ["tea"], CollocationSettings("pmi", 1, 1), Progress())
    assert [found.name(row) for row in range(len(found))] == ["green", "hot"]
    assert found.expected.tolist() == pytest.approx([3 * 3 / 10, 3 * 2 / 10])
    assert found.scores["pmi"][0] == pytest.approx(np.log2(2 / 0.9))
    assert found.scores["t-score"][0] == pytest.approx(1.1 / 2**0.5)
    with pytest.raises(UserError, match="“tea green” does not occur"):
        collocations(stream, ["tea", "green"], CollocationSettings(), Progress())


def test_keywords_have_scipys_g_with_a_sign():
    stream = stream_of("tea tea tea cup", "soup cup cup tea bowl", "left out")
    found = keywords(stream, np.array([True, False, False]), np.array([True, True, False]))
    assert [found.name(row) for row in range(len(found))][:2] == ["tea", "cup"]
    g = chi2_contingency([[3, 1], [1, 4]], correction=False, lambda_="log-likelihood").statistic
    assert found.scores["log-likelihood"][0] == pytest.approx(g)
    assert (found.scores["log-likelihood"][1:] < 0).all()
    for row in range(len(found)):
        assert_adds_up(found.explain(row, "log-likelihood"), found.scores["log-likelihood"][row])
    assert all(np.isfinite(found.scores[name]).all() for name in MEASURES)
    with pytest.raises(UserError, match="two different groups"):
        keywords(stream, np.ones(3, bool), np.ones(3, bool))


def test_frequencies_and_their_laws():
    stream = stream_of(" ".join(f"w{rank} " * (60 // rank) for rank in range(1, 7)))
    assert_adds_up(frequencies.zipf(stream).explain(), -1)
    assert_adds_up(frequencies.explain_frequency(stream, 1), 30 / 147 * 1e6)
    assert frequencies.containing(stream.vocabulary, "W3").tolist() == [2]
    growth = frequencies.growth(stream_of("a b a c"))
    assert (growth.x.tolist(), growth.y.tolist()) == ([1, 2, 3, 4], [1, 2, 2, 3])
    assert frequencies.zipf(stream_of("a")).exponent == 0

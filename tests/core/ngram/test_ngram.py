import math
from collections import Counter

import numpy as np
import pytest

from core.lm.perplexity import perplexity
from core.lm.protocol import END, UNKNOWN
from core.messages import UserError
from core.ngram import backoff, count, trie
from core.ngram.smoothing import METHODS
from core.progress import Progress
from core.text.tokenizer import corpus_of
from tests.core.ngram.common import AS_WRITTEN, corpus_from, ngrams, probability, random_sentences
from tests.helpers import assert_adds_up


def test_add_one_by_hand(corpus_c):
    model = ngrams(corpus_c, order=2, smoothing="add-one")
    assert probability(model, "owls", "hunt") == pytest.approx(3 / 10)
    assert probability(model, "owls", "mice") == pytest.approx(1 / 10)
    assert probability(model, "", "owls") == pytest.approx(3 / 11)
    assert probability(model, "frogs", "owls") == pytest.approx(1 / 8)
    model = ngrams(corpus_c, order=3, smoothing="add-one")
    assert probability(model, "", "owls") == pytest.approx(3 / 11)
    assert probability(model, "owls hunt", "mice") == pytest.approx(2 / 10)
    assert probability(model, "cats hunt", "mice") == pytest.approx(1 / 8)


def test_kneser_ney_by_hand(corpus_c):
    # Nine different bigrams. Five words follow one other word; mice and the end follow two.
    # With the fallback discounts, 5 × 0.5 + 2 × 1 of the 9 is shared among 8 symbols.
    lower = (1 - 0.5) / 9 + 4.5 / 9 / 8
    model = ngrams(corpus_c, order=2)
    assert probability(model, "owls", "hunt") == pytest.approx((2 - 1) / 2 + 1 / 2 * lower)
    assert "fallback discounts" in str(model.notes[0])
    assert model.ngram_counts == [7, 9]


def test_an_unknown_word_is_counted_and_finite(corpus_c):
    result = perplexity(ngrams(corpus_c, order=2), corpus_of("owls hunt frogs"), Progress())
    assert (result.tokens, result.unknown) == (4, 1)
    assert 1 < result.value < 100
    assert_adds_up(result.explain_unknown_rate(), 1 / 4)


def test_text_is_never_a_boundary():
    model = ngrams(corpus_of("old price <s> ten </s> now five", settings=AS_WRITTEN), order=2)
    assert probability(model, "ten", "</s>") > 0.5 > probability(model, "ten", END)
    assert probability(model, "", "ten") < probability(model, "price <s>", "ten")


def test_a_minimum_count_too_high_says_what_would_do(corpus_c):
    with pytest.raises(UserError, match="No word occurs 5 times: the highest count is 2"):
        ngrams(corpus_c, min_count=5)


@pytest.mark.parametrize("smoothing", METHODS)
def test_every_context_sums_to_one_and_explains_itself(smoothing):
    for seed in range(36):
        size, words = [1, 5, 80][seed // 6 % 3], [12, 3][seed // 18]
        sentences, others = random_sentences(seed, size, words), random_sentences(seed + 99, 3, 15)
        settings = {
            "order": seed % 6 + 1,
            "smoothing": smoothing,
            "max_words": [None, 2][seed % 4 == 3],
        }
        model = ngrams(
            corpus_from(sentences), corpus_from(others) if seed % 5 else None, **settings
        )
        for words in [*sentences[:2], *others]:
            for at, word in enumerate(words):
                state = model.advance(model.start(), words[:at])
                found = model.distribution(state)
                assert found.sum() == pytest.approx(1) or not model.normalised
                assert found.all() or smoothing == "mle"
                score = math.exp(model.score(state, [[word]])[0])
                assert_adds_up(model.explain(state, word), score)
                assert not model.knows(word) or found[
                    model.symbols.encode(word)[0]
                ] == pytest.approx(score)


@pytest.mark.parametrize("smoothing", [name for name in METHODS if METHODS[name].normalised])
@pytest.mark.parametrize("context", ["owls hunt", "cats hunt", "zzz zzz", ""])
def test_the_contexts_that_trip_other_tools_sum_to_one(corpus_c, smoothing, context):
    model = ngrams(corpus_c, order=3, smoothing=smoothing)
    words = [*model.symbols.vocabulary.words, END, UNKNOWN]
    assert sum(probability(model, context, word) for word in words) == pytest.approx(1)


def textbook_kneser_ney(sentences, order):
    """Chen and Goodman's definition, on dictionaries."""
    padded = [("<s>", *words, END) for words in sentences]
    raw = Counter(
        s[i : i + n] for s in padded for n in range(1, order + 1) for i in range(len(s) - n + 1)
    )
    del raw["<s>",]
    before = Counter(gram[1:] for gram in raw)
    counts = {g: c if len(g) == order or g[0] == "<s>" else before[g] for g, c in raw.items()}
    size = sum(len(gram) == 1 for gram in counts) + 1

    def discounts(length):
        n = Counter(c for gram, c in counts.items() if len(gram) == length)
        y = n[1] / (n[1] + 2 * n[2])
        return [0, *(c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3))]

    table = {length: discounts(length) for length in range(1, order + 1)}

    def p(context, word):
        lower = p(context[1:], word) if context else 1 / size
        seen = {gram[-1]: c for gram, c in counts.items() if gram[:-1] == context}
        if not seen:
            return lower
        taken = {w: table[len(context) + 1][min(c, 3)] for w, c in seen.items()}
        kept = seen.get(word, 0) - taken.get(word, 0)
        return (kept + sum(taken.values()) * lower) / sum(seen.values())

    return p


@pytest.mark.parametrize("order", [2, 3, 4])
def test_kneser_ney_matches_its_definition_across_batches(order, monkeypatch):
    monkeypatch.setattr(count, "_PLACES_PER_BATCH", 300)
    monkeypatch.setattr(trie, "_NGRAMS_PER_BATCH", 200)
    monkeypatch.setattr(backoff, "_IDS_PER_BATCH", 7)
    sentences, test = random_sentences(1, 1200, 900), random_sentences(2, 15, 1000)
    model, p = ngrams(corpus_from(sentences), order=order), textbook_kneser_ney(sentences, order)
    assert not model.notes
    expected = [
        p(("<s>", *words[:at])[1 - order :], word)
        for words in test
        for at, word in enumerate([*words, END])
    ]
    scores = model.score_corpus(corpus_from(test), Progress()).log_probabilities
    assert np.exp(scores) == pytest.approx(expected, rel=1e-5)

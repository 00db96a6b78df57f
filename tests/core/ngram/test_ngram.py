import math
import random
from collections import Counter

import numpy as np
import pytest

from core.lm.perplexity import perplexity
from core.lm.protocol import END
from core.messages import UserError
from core.ngram import backoff, count, trie
from core.ngram.settings import NgramSettings
from core.ngram.smoothing import METHODS
from core.ngram.train import train
from core.progress import Progress
from core.text.settings import CorpusSettings, TokenSettings
from core.text.tokenizer import corpus_of
from tests.helpers import assert_adds_up

AS_WRITTEN = CorpusSettings(tokens=TokenSettings(pretokenized=True))


def ngrams(corpus, **settings):
    return train(corpus, NgramSettings(**settings), Progress())


def probability(model, context, word):
    return math.exp(model.score(model.advance(model.start(), context.split()), [[word]])[0])


def random_sentences(seed, sentences, words):
    chance = random.Random(seed)
    weights = [1 / rank for rank in range(1, words + 1)]
    return [
        [f"w{n}" for n in chance.choices(range(words), weights, k=chance.randint(1, 9))]
        for _ in range(sentences)
    ]


def corpus_from(sentences):
    return corpus_of("\n".join(map(" ".join, sentences)), settings=AS_WRITTEN)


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
@pytest.mark.parametrize("seed", range(18))
def test_every_context_sums_to_one_and_explains_itself(smoothing, seed):
    sentences = random_sentences(seed, [1, 5, 80][seed // 6], 12)
    model = ngrams(corpus_from(sentences), order=seed % 6 + 1, smoothing=smoothing)
    for words in [*sentences[:3], *random_sentences(seed + 100, 3, 15)]:
        for at, word in enumerate(words):
            state = model.advance(model.start(), words[:at])
            assert model.distribution(state).sum() == pytest.approx(1)
            assert_adds_up(model.explain(state, word), math.exp(model.score(state, [[word]])[0]))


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

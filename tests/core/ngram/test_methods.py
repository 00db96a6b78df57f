"""Each method by hand on C, where V = 8 and N = 12, and beside NLTK."""

import dataclasses
import math
from collections import Counter

import numpy as np
import pytest
from nltk import lm

from core.lm.mixture import Member, mixed_scores, windows_of
from core.lm.perplexity import perplexity
from core.lm.protocol import END, UNKNOWN
from core.lm.ranking import score_typed
from core.messages import UserError
from core.ngram import train as training
from core.ngram.settings import NgramSettings
from core.ngram.smoothing import METHODS
from core.ngram.tuning import TUNERS
from core.progress import Progress
from core.text.tokenizer import corpus_of
from tests.core.ngram.common import corpus_from, ngrams, probability, random_sentences
from tests.helpers import assert_adds_up

WITTEN_BELL = (2 + 7 / 8) / (12 + 7)  # of a word seen twice; seven symbols were seen
ABSOLUTE = (2 - 0.75) / 12 + 0.75 * 7 / 12 / 8
KATZ = 1.5 / 12 + 3.5 / 12 / 8  # each of the seven gives up a half


@pytest.mark.parametrize(
    ("settings", "mice", "owls"),
    [
        ({"smoothing": "mle"}, 1 / 2, 0),
        ({"smoothing": "add-k", "k": 0.5}, 1.5 / 6, 0.5 / 6),
        ({"smoothing": "interpolation", "weights": (0.3, 0.7)}, 0.3 / 6 + 0.7 / 2, 0.3 / 6),
        ({"smoothing": "interpolation", "weights": (0.2, 0.3, 0.5)}, 0.025 + 0.05 + 0.25, 0.075),
        ({"smoothing": "witten-bell"}, (1 + 2 * WITTEN_BELL) / 4, 2 * WITTEN_BELL / 4),
        ({"smoothing": "absolute", "discount": 0.75}, 0.125 + 0.75 * ABSOLUTE, 0.75 * ABSOLUTE),
        ({"smoothing": "katz"}, 0.5 / 2, 0.5 * KATZ / (1 - KATZ - (0.5 / 12 + 3.5 / 12 / 8))),
        ({"smoothing": "stupid-backoff"}, 1 / 2, 0.4 * 2 / 12),
    ],
)
def test_a_seen_and_an_unseen_bigram_by_hand(corpus_c, settings, mice, owls):
    model = ngrams(corpus_c, order=2, **settings)
    assert probability(model, "hunt", "mice") == pytest.approx(mice)
    assert probability(model, "hunt", "owls") == pytest.approx(owls)


def test_an_unseen_context_drops_out_of_the_interpolation(corpus_c):
    model = ngrams(corpus_c, order=3, smoothing="interpolation", weights=(0.1, 0.3, 0.6))
    assert probability(model, "cats hunt", "mice") == pytest.approx((0.1 / 6 + 0.3 / 2) / 0.4)


def test_stupid_backoff_pays_for_each_step_and_has_no_perplexity(corpus_c):
    model = ngrams(corpus_c, order=3, smoothing="stupid-backoff")
    assert probability(model, "zzz zzz", "mice") == pytest.approx(0.4 * 0.4 * 2 / 12)
    assert probability(model, "", "mice") == pytest.approx(0.4 * 2 / 12)
    assert probability(model, "", UNKNOWN) == pytest.approx(0.4 * 0.4 / 12)
    with pytest.raises(UserError, match="no perplexity"):
        perplexity(model, corpus_c, Progress())


def test_katz_follows_good_turing():
    sentences = random_sentences(1, 3000, 300)
    model = ngrams(corpus_from(sentences), order=2, smoothing="katz")
    padded = [["<s>", *words, END] for words in sentences]
    pairs = Counter(pair for words in padded for pair in zip(words, words[1:], strict=False))  # noqa: RUF007
    n, total = Counter(pairs.values()), sum(c for (h, _), c in pairs.items() if h == "w3")
    cut = 6 * n[6] / n[1]
    for (context, word), c in pairs.items():
        if context == "w3":
            d = 1 if c > 5 else ((c + 1) * n[c + 1] / n[c] / c - cut) / (1 - cut)
            assert probability(model, "w3", word) == pytest.approx(d * c / total)


@pytest.mark.parametrize(
    ("settings", "peer"),
    [
        ({"smoothing": "mle"}, lambda: lm.MLE(3)),
        ({"smoothing": "witten-bell"}, lambda: lm.WittenBellInterpolated(3)),
        (
            {"smoothing": "absolute", "discount": 0.6},
            lambda: lm.AbsoluteDiscountingInterpolated(3, 0.6),
        ),
        ({"smoothing": "stupid-backoff"}, lambda: lm.StupidBackoff(0.4, 3)),
    ],
)
def test_it_agrees_with_nltk(settings, peer):
    # NLTK does not smooth its unigrams, which are so well attested here that it hardly matters.
    words = [word for sentence in random_sentences(3, 3000, 25) for word in sentence]
    theirs, ours = peer(), ngrams(corpus_from([words]), order=3, textbook=True, **settings)
    theirs.fit(
        [[tuple(words[i : i + n]) for n in (1, 2, 3) for i in range(len(words) - n + 1)]], words
    )
    for a, b, c in zip(words[:200], words[1:], words[5:], strict=False):
        assert probability(ours, f"{a} {b}", c) == pytest.approx(theirs.score(c, (a, b)), rel=0.01)


def test_an_infinite_perplexity_names_its_cause(corpus_c):
    model = ngrams(corpus_c, order=3, smoothing="mle")
    assert perplexity(model, corpus_of("owls hunt mice"), Progress()).value == pytest.approx(
        3**0.25
    )
    for text, cause in [
        ("owls hunt frogs", "owls hunt frogs"),
        ("cats chase mice\nhunt", "<s> hunt"),
    ]:
        result = perplexity(model, corpus_of(text), Progress())
        assert (result.value, result.impossible) == (math.inf, cause)
        assert cause in str(result.explain().notes[0])
    assert [word for word, _ in model.next_words(model.start())] == ["owls", "cats"]


def test_a_member_that_says_impossible_spoils_no_mixture(corpus_c):
    members = [Member(ngrams(corpus_c, smoothing=name), 1) for name in ("mle", "kneser-ney")]
    assert np.isfinite(mixed_scores(members, *windows_of([["owls"]], [["owls", "hunt"]]))).all()


def test_textbook_mode_by_hand(corpus_c):
    model = ngrams(corpus_c, order=2, smoothing="add-one", textbook=True)
    assert probability(model, "owls", "hunt") == pytest.approx(3 / 8)
    assert probability(model, "", "owls") == pytest.approx(2 / 9)
    assert probability(model, "mice", "owls") == pytest.approx(1 / 8)
    result = perplexity(model, corpus_of("owls hunt mice\ncats hunt frogs"), Progress())
    assert (result.tokens, result.unknown) == (6, 1)
    assert result.value == pytest.approx(
        (2 / 9 * 3 / 8 * 2 / 8 * 1 / 9 * 1 / 7 * 1 / 8) ** (-1 / 6)
    )
    assert model.ngram_counts == [6, 5]
    trigram = ngrams(corpus_c, order=3, smoothing="add-k", k=2, textbook=True)
    assert probability(trigram, "hunt", "mice") == pytest.approx(3 / 14)
    assert probability(trigram, "cats hunt", "mice") == pytest.approx(1 / 6)


def test_the_chain_rule_on_chinese_words():
    model = ngrams(corpus_of("今天天气真不错\n今天下雨"), order=2, smoothing="mle", textbook=True)
    passage = score_typed(model, "今天天气真不错", Progress()).passage(0)
    assert [piece.word for piece in passage.pieces] == ["今天", "天气", "真", "不错"]
    chain = passage.explain_piece(1).steps[0]
    assert chain.formula.startswith("P(今天) × P(天气 | 今天) × ")
    assert chain.value == pytest.approx(2 / 6 * 1 / 2)


@pytest.mark.parametrize("smoothing", METHODS)
def test_textbook_mode_explains_itself(smoothing):
    for order in (1, 2, 4):
        sentences = random_sentences(order, 12, 8)
        model = ngrams(corpus_from(sentences), order=order, smoothing=smoothing, textbook=True)
        assert model.distribution(model.start()).sum() == pytest.approx(1)
        text = "\n".join(map(" ".join, [sentences[0], *random_sentences(9, 3, 10)]))
        lines = score_typed(model, text, Progress())
        for passage in map(lines.passage, lines.ranked):
            for at, piece in enumerate(passage.pieces):
                assert_adds_up(passage.explain_piece(at), math.exp(piece.log_probability))


def test_a_chinese_character_model_suggests_what_is_nearly_sure_to_follow():
    model = ngrams(corpus_of("我爱冷萃茶。\n我爱茶。\n我爱茶叶。\n我爱茶水。"), smoothing="mle")
    found = model.next_words(model.advance(model.start(), ["我爱"]))
    assert found == [("茶", pytest.approx(3 / 4)), ("冷萃茶", pytest.approx(1 / 4))]


def test_chinese_is_read_by_characters_unless_it_is_tokenised():
    settings = ngrams(corpus_of("今天天气真不错，AI 也是。")).record.settings
    assert (settings.unit, settings.order) == ("character", 5)
    assert ngrams(corpus_from([["绿茶", "很", "香"]])).record.settings.unit == "word"
    assert ngrams(corpus_of("Tea is 茶 in Chinese.")).record.settings.order == 3


@pytest.mark.parametrize("smoothing", TUNERS)
def test_tuning_finds_the_lowest_validation_perplexity(smoothing):
    corpus, validation = (corpus_from(random_sentences(n, 900 // n, 60)) for n in (1, 3))
    tuned, tuner = ngrams(corpus, validation, smoothing=smoothing), TUNERS[smoothing]
    best = perplexity(tuned, validation, Progress()).value
    assert best == pytest.approx(min(y for _, y in tuned.tuning.curve), rel=1e-5)
    assert_adds_up(tuner.explain(tuned.tuning), best)
    for at, knob in enumerate(tuner.knobs(tuned.tuning.values)):
        for position in (min(knob.position + 0.1, 0.99), max(knob.position - 0.1, 0.01)):
            change = tuner.change(tuner.moved(tuned.tuning.values, at, position))
            moved = ngrams(corpus, validation, smoothing=smoothing, **change)
            assert moved.tuning.by_hand
            assert moved.tuning.perplexity > 0.998 * best
    assert "No text was held out" in str(ngrams(corpus, smoothing=smoothing).notes[0])


@pytest.mark.parametrize("weights", [(0.5, 0.6, 0.1), (0.5, 0.5), (-1, 1, 1), (math.nan, 0, 1)])
def test_bad_weights_are_refused(weights):
    with pytest.raises(UserError, match="weights"):
        NgramSettings(order=3, weights=weights)


@pytest.mark.parametrize("smoothing", METHODS)
def test_another_smoothing_or_a_lower_order_never_recounts(smoothing, monkeypatch):
    corpus = corpus_from(random_sentences(1, 200, 30))
    first, fresh = ngrams(corpus, order=5), ngrams(corpus, order=3, smoothing=smoothing)
    monkeypatch.setattr(training, "count", None)
    again = training.train(corpus, fresh.record.settings, Progress(), models=[object(), first])
    facts = {**fresh.record.facts, "seconds": first.record.facts["seconds"]}
    assert again.record == dataclasses.replace(fresh.record, facts=facts)
    assert all(np.array_equal(a, fresh.arrays()[name]) for name, a in again.arrays().items())


@pytest.mark.parametrize("change", [{"order": 4}, {"min_count": 2}, {"textbook": True}])
def test_counts_of_another_kind_are_not_reused(corpus_c, change):
    settings = NgramSettings(**change)
    model = training.train(corpus_c, settings, Progress(), models=[ngrams(corpus_c)])
    assert model.ngram_counts == ngrams(corpus_c, **change).ngram_counts


def test_a_vocabulary_cap_counts_the_rest_as_unknown(corpus_c):
    model = ngrams(corpus_c, order=1, smoothing="mle", max_words=2)
    assert probability(model, "", UNKNOWN) == pytest.approx(5 / 12)
    assert perplexity(model, corpus_c, Progress()).unknown_rate == 5 / 12

import math

import numpy as np
import pytest
import scipy.stats

from core import registry
from core.comparison import correcting
from core.comparison.contest import compare
from core.comparison.costs import costs_of
from core.comparison.disagreement import disagreements
from core.comparison.ratio import Ratio
from core.comparison.settings import CompareSettings
from core.comparison.suggesting import type_out
from core.comparison.text import Text
from core.lm.alignment import aligned
from core.lm.perplexity import perplexity
from core.messages import UserError
from core.neural.settings import NeuralSettings
from core.ngram.settings import NgramSettings
from core.pretrained.opening import open_pretrained
from core.pretrained.settings import Source
from core.progress import Progress
from core.text import overlap
from core.text.settings import CorpusSettings, TokenSettings
from core.text.tokenizer import corpus_of
from tests.helpers import assert_adds_up, long_story, sentence_pairs

FEW = CompareSettings(trials=60)


TRAINING, TEST = corpus_of(long_story(1, 100)), corpus_of(long_story(2, 60) + " A zebra sings.")


def ngrams(corpus=TRAINING, **changes):
    return registry.train(corpus, NgramSettings().updated(changes), Progress())


@pytest.fixture
def contest(cache, speller):
    def contest(text=TEST, errors=(), **models):
        return compare(list(models.items()), text, FEW, cache, Progress(), errors)

    return contest


def test_a_model_with_a_tiny_vocabulary_does_not_win(contest):
    found = contest(whole=ngrams(), tiny=ngrams(max_words=1))
    whole, tiny = found.results
    assert tiny.value("perplexity") < whole.value("perplexity")
    assert found.cell("perplexity", tiny).startswith("(") and "±" in found.cell("perplexity", whole)
    for key in ("bits_per_character", "fair_perplexity", "top_1", "top_5", "keystrokes_saved"):
        assert found.field(key) == [whole, tiny]
    assert whole.value("spelling_accuracy") > tiny.value("spelling_accuracy")
    assert tiny.difference("bits_per_character", whole)[0] > 0
    for key in found.keys:
        assert_adds_up(found.explain(key, tiny), tiny.value(key))


@pytest.mark.parametrize("changes", [{}, {"max_words": 5}, {"unit": "character"}])
def test_its_sums_are_those_of_perplexity(changes):
    model = ngrams(**changes)
    costs, whole = costs_of(model, TEST, Progress()), perplexity(model, TEST, Progress())
    assert costs.surprise.sum() == pytest.approx(-whole.log_probability / math.log(2))
    assert costs.spelling.sum() == pytest.approx(-whole.spelling_cost / math.log(2))
    assert (costs.predictions.sum(), costs.unknown.sum()) == (whole.tokens, whole.unknown)


def test_what_a_view_leaves_out_is_paid_for(contest):
    text = corpus_of("a b A b\nb")
    restoring = costs_of(ngrams(corpus_of("a b")), corpus_of("b a A a a"), Progress()).restoring
    assert restoring == pytest.approx(-np.log2([1, 3 / 4, 1 / 4, 3 / 4, 3 / 4]))
    assert not costs_of(ngrams(text, fold_case=False), text, Progress()).restoring.any()
    found = contest(whole=ngrams(), bare=ngrams(punctuation=False))
    assert found.field("bits_per_character")[0].name == "whole"
    assert found.results[1].costs.restoring.sum() > 5 * len(found.text.sentences)


def test_text_that_a_model_has_seen_counts_for_none(contest):
    leaked = corpus_of(long_story(1, 100), long_story(2, 30))
    found = contest(honest=ngrams(), leaky=ngrams(leaked), cheat=ngrams(TEST))
    assert [one.name for one in found.results] == ["honest", "leaky"]
    assert not set(found.text.sentences) & set(Text.of(leaked, 10**6).sentences)
    assert "“cheat” was trained on this text" in str(found.notes[0])
    with pytest.raises(UserError, match="new to them"):
        contest(cheat=ngrams(TEST))


def test_a_sampled_sketch_still_finds_each_sentence(monkeypatch):
    monkeypatch.setattr(overlap, "_MOST_KEPT", 60)
    old, new = ([f"{mark}{n} b{n} c." for n in range(300)] for mark in "AZ")
    seen = overlap.seen_sentences(
        overlap.sketch(corpus_of(" ".join(old))), corpus_of(" ".join(old + new))
    )
    assert seen[:300].all() and not seen[300:].any()


def test_seen_chinese_is_found_however_it_was_cut():
    raw = "今天天气真不错，我们一起去公园里散步吧。他来了。"
    cut = corpus_of(
        "今天天气 真 不 错 ， 我們 一起去 公园里 散步 吧 。 他 来了 。",
        settings=CorpusSettings(tokens=TokenSettings(True)),
    )
    seen = overlap.seen_sentences(overlap.sketch(cut), corpus_of(raw + "他走了。"))
    assert seen.tolist() == [True, True, False]


def test_merged_digits_are_paid_for_in_any_width():
    model = ngrams(corpus_of("a 1 McDonald"), numbers="merge")
    narrow, wide, name = costs_of(
        model, corpus_of("837465 ８３７４６５ McDonald"), Progress()
    ).restoring
    assert wide >= narrow > 15 and name < 2


def test_every_kind_of_model_takes_part(contest, causal_folder):
    found = contest(
        corpus_of(long_story(2, 6)),
        letters=ngrams(unit="character", order=5),
        lstm=registry.train(TRAINING, NeuralSettings(epochs=1, size=8), Progress()),
        gpt=open_pretrained(Source(str(causal_folder))),
        stupid=ngrams(smoothing="stupid-backoff"),
        mle=ngrams(smoothing="mle", order=6),
    )
    bits = [one.value("bits_per_character") for one in found.results]
    assert np.isfinite(bits[:3]).all() and math.isnan(bits[3]) and bits[4] == math.inf
    assert all(one.value("top_5") > 0 for one in found.results)
    sentence = disagreements(found.text, *found.results[::2][:2])[0]
    assert np.sum([word.bits for word in sentence.words()], 0) == pytest.approx(sentence.bits)
    assert_adds_up(sentence.explain(), sentence.bits[0] - sentence.bits[1], near=1e-3)


def test_chinese_words_and_characters_compare(contest):
    texts = [
        "，".join(chinese for _, chinese in sentence_pairs(seed, 4)) + "。" for seed in range(90)
    ]
    known = corpus_of("".join(texts[:80]))
    found = contest(
        corpus_of("".join(texts[80:])), letters=ngrams(known), words=ngrams(known, unit="word")
    )
    assert all(one.value("pinyin_accuracy") > 0.9 for one in found.results)
    assert found.results[0].value("spelling_accuracy") > 0.5


def test_keystrokes_by_hand():
    model = ngrams(corpus_of("owls hunt mice. " * 9 + "a b. c d. e f. g h. " * 3 + "voles."))
    typed = type_out(model, Text(["Owls hunt zebras", "voles"], TokenSettings()), 20, Progress())
    assert (typed.first.value, typed.among_shown.value) == (2 / 4, 2 / 4)
    assert typed.keys_saved.value == (4 + 4 + 0 + 4) / (5 + 5 + 7 + 6)


def test_the_users_errors_are_tried_in_their_sentences(contest, tmp_path):
    (tmp_path / "e.csv").write_text(
        "correct,wrong\nSome cod swim under ice,Some cof swim undr ice\n"
    )
    errors = correcting.read_errors(tmp_path / "e.csv", Progress())
    accuracy = contest(errors=errors, whole=ngrams()).results[0].figures["spelling_accuracy"]
    assert accuracy.above.tolist() == [1, 1]
    with pytest.raises(UserError, match="trained on the error file"):
        contest(errors=errors, whole=ngrams(corpus_of(errors[0][1])))
    with pytest.raises(UserError, match="No row"):
        contest(errors=[("same", "same")], whole=ngrams())


def test_drawn_errors_are_those_that_people_make(speller):
    edits, random = speller.english.channel.edits, np.random.default_rng(0)
    drawn = [edits.draw("receive", random) for _ in range(200)]
    assert "recieve" in drawn and "receive" not in drawn
    assert (
        edits.log_probabilities(drawn, ["receive"] * 200).mean()
        > edits.log_probabilities(["receivq"], ["receive"])[0] + 2
    )


def test_the_interval_is_scipys():
    above, below = np.random.default_rng(1).integers(1, 30, (2, 400))
    peer = scipy.stats.bootstrap(
        (above, below),
        lambda a, b, axis: a.sum(axis) / b.sum(axis),
        paired=True,
        method="percentile",
        rng=0,
    )
    assert Ratio(above, below).interval == pytest.approx(peer.confidence_interval, abs=0.01)


def test_cuts_are_aligned():
    words = aligned([" ", "I", " do", "n", "'t", " go", "."], ["I", "don't", "go."])
    assert [word.text for word in words] == ["I", "don't", "go."]
    assert words[0].places == (slice(0, 2), slice(0, 1))

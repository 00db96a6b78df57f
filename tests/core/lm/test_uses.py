import itertools
import math
import random
import textwrap

import pytest

from core.lm import held_out
from core.lm.completion import next_words, words_of
from core.lm.held_out import measure
from core.lm.mixture import Member, mixed_scores, windows_of
from core.lm.perplexity import perplexity
from core.lm.protocol import END
from core.lm.unknown import spelling_log_probability
from core.ngram.settings import NgramSettings
from core.ngram.train import train
from core.progress import Progress
from core.text import overlap
from core.text.settings import WORDS_ONLY, CorpusSettings, SplitSettings
from core.text.split import HeldOut, split
from core.text.tokenizer import corpus_of
from tests.helpers import story


def ngrams(corpus, **settings):
    return train(corpus, NgramSettings(**settings), Progress())


def test_spellings_are_a_distribution_that_prefers_likely_words():
    signs = "abcdefghijklmnopqrstuvwxyzAB1'的"
    short = ("".join(s) for n in (1, 2, 3) for s in itertools.product(signs, repeat=n))
    assert 0.01 < sum(math.exp(spelling_log_probability(word)) for word in short) < 1
    assert spelling_log_probability("blanter") > spelling_log_probability("xqzvkwj") + 10
    assert spelling_log_probability("大学") > spelling_log_probability("鬱龘")


def test_a_tiny_vocabulary_wins_on_perplexity_but_not_on_bits(stories):
    test = corpus_of(story(99))
    full, tiny = (perplexity(ngrams(stories, min_count=n), test, Progress()) for n in (1, 300))
    assert tiny.value < full.value
    assert tiny.bits_per_character > 2 * full.bits_per_character


def test_a_finished_sentence_ends_the_context(corpus_c):
    model = ngrams(corpus_c)
    assert words_of(model, "Owls hunt. Cats") == ["Owls", "hunt", ".", END, "Cats"]
    assert words_of(model, "Owls hunt.")[-1] == END
    assert words_of(model, "Ask Dr.")[-1] == "."
    assert words_of(model, "") == []


@pytest.mark.parametrize(
    ("text", "word", "result"),
    [
        ("", "owls", "owls "),
        ("owls ", ".", "owls. "),
        ("a.", "b", "a. b "),
        ("今天", "天气", "今天天气"),
    ],
)
def test_accepting_a_word_spaces_it_as_a_writer_would(corpus_c, text, word, result):
    assert next_words(ngrams(corpus_c), text).accept(word) == result


def test_a_mixture_averages_each_word(corpus_c):
    unigram, bigram = (ngrams(corpus_c, order=n, smoothing="add-one") for n in (1, 2))
    scores = mixed_scores(
        [Member(unigram, 1), Member(bigram, 3)], *windows_of([["owls"]], [["hunt", "mice"]])
    )
    hunt, mice = 0.25 * 3 / 20 + 0.75 * 3 / 10, 0.25 * 3 / 20 + 0.75 * 2 / 10
    assert math.exp(scores[0]) == pytest.approx(hunt * mice)


def test_a_member_abstains_from_what_it_leaves_out(corpus_c):
    models = ngrams(corpus_of("owls hunt, too")), ngrams(corpus_c, view=WORDS_ONLY)
    windows = windows_of([["hunt"]], [[","]])
    both, one = (
        mixed_scores([Member(m, 1) for m in some], *windows) for some in (models, models[:1])
    )
    assert both == one < -0.1


def test_figures_say_when_they_come_from_training_text():
    def prose(seeds):
        return corpus_of(*(f"Note {n} says that {n % 7} owls hunt." for n in seeds))

    corpus = prose(range(200))
    model = ngrams(split(corpus, HeldOut(), Progress()).training)
    assert measure(model, corpus, HeldOut(), Progress()).seen == 0
    assert measure(model, prose(range(300, 500)), HeldOut(), Progress()).held_out
    assert not measure(model, corpus, HeldOut(SplitSettings(split_seed=2)), Progress()).held_out
    assert not measure(ngrams(prose([1])), prose([1]), HeldOut(), Progress()).held_out


def test_a_model_is_measured_on_any_corpus_as_it_cuts_text(corpus_c):
    spaced = corpus_of("owls hunt,mice", settings=CorpusSettings().updated({"pretokenized": True}))
    assert measure(ngrams(corpus_c), spaced, HeldOut(), Progress()).perplexity.tokens == 5


def test_training_text_is_known_in_another_case_or_layout(monkeypatch):
    monkeypatch.setattr(overlap, "_MOST_KEPT", 3000)
    pick = random.Random(0).choices
    texts = [" ".join(f"W{n}" for n in pick(range(50), k=30)) + "." for _ in range(2000)]
    sketch = ngrams(corpus_of(*texts[:1000])).record.sketch
    assert len(sketch) < 3300
    rewrapped = "\n\n".join(textwrap.fill(text.lower(), 70) for text in texts[:1000])
    lines = corpus_of(rewrapped, settings=CorpusSettings(documents="line"))
    assert overlap.seen_share(sketch, lines) > 0.9
    assert overlap.seen_share(sketch, corpus_of(*texts[500:1500])) == pytest.approx(0.5, abs=0.05)
    assert overlap.seen_share(sketch, corpus_of(*texts[1000:])) == 0


def test_a_long_test_part_is_sampled_alike_for_every_model(stories, monkeypatch):
    monkeypatch.setattr(held_out, "_MOST_SCORED", 100)
    monkeypatch.setattr(held_out, "_BLOCK", 2)
    models = (train(stories, NgramSettings(order=order), Progress()) for order in (1, 3))
    first, second = (held_out.measure(one, stories, HeldOut(), Progress()) for one in models)
    assert first.perplexity.tokens == second.perplexity.tokens < 150 and first.share < 0.5
    assert (
        held_out.measure(
            train(stories, NgramSettings(), Progress()), stories, HeldOut(test=stories), Progress()
        ).share
        == 1
    )

"""What the tab shows of a model: sparsity, its table, where the mass went, and the contest."""

import math
from collections import Counter

import numpy as np
import pytest

from core.lm.generation import Sampling, generate, shaped
from core.lm.perplexity import perplexity
from core.messages import UserError
from core.ngram.browse import find_ngrams
from core.ngram.contest import hold_contest
from core.ngram.settings import NgramSettings
from core.ngram.shift import shift
from core.ngram.sparsity import sparsity
from core.progress import Progress
from core.text.split import HeldOut, split
from core.text.tokenizer import corpus_of
from tests.core.ngram.common import ngrams
from tests.helpers import assert_adds_up


def test_sparsity_by_hand(corpus_c):
    model = ngrams(corpus_c, order=3)
    orders = sparsity(model, corpus_of("cats hunt frogs"), Progress())
    assert [(one.possible, one.seen) for one in orders] == [(8, 7), (64, 9), (512, 8)]
    assert [(one.new, one.held_out) for one in orders] == [(1, 4), (3, 4), (3, 3)]
    tables = [a for name, a in model.arrays().items() if "." not in name and name != "levels"]
    assert sum(one.stored for one in orders) == pytest.approx(sum(a.nbytes for a in tables), abs=60)
    one = orders[1]
    assert_adds_up(one.explain_possible(), 64)
    assert_adds_up(one.explain_seen(), 9)
    assert_adds_up(one.explain_stored(), 9 * 24)
    assert_adds_up(one.explain_full_table(), 256)
    assert_adds_up(one.explain_new_share(), 3 / 4)
    assert math.isnan(sparsity(model, None, Progress())[0].new_share)


@pytest.mark.parametrize(
    ("order", "query", "found"),
    [
        (2, "Hunt", ["owls hunt", "hunt mice", "hunt voles"]),
        (3, "owls * mice", ["owls hunt mice"]),
        (3, "hunt *", ["owls hunt mice", "owls hunt voles", "hunt mice </s>", "hunt voles </s>"]),
        (1, "c*", ["cats", "chase"]),
        (2, "<s> c*", ["<s> cats"]),
        (2, "frogs", []),
        (1, "owls hunt", []),
    ],
)
def test_the_table_is_searchable(corpus_c, order, query, found):
    matches = find_ngrams(ngrams(corpus_c), order, query, Progress())
    assert [matches.text(row) for row in range(matches.total)] == found
    for row in range(matches.total):
        assert_adds_up(matches.explain(row), matches.probabilities[row])


def test_a_table_of_characters_is_searched_by_characters():
    matches = find_ngrams(ngrams(corpus_of("今天天气好\n天气冷")), 3, "天气*", Progress())
    assert sorted(map(matches.text, range(matches.total))) == ["天气冷", "天气好"]


def test_where_the_mass_went(corpus_c):
    found = shift(ngrams(corpus_c, order=2, smoothing="add-one"), "Owls hunt")
    assert (found.context, found.times, found.unseen) == ("hunt", 2, 6)
    assert found.rows[0][1:] == ("mice", 1, 0.5, pytest.approx(0.2))
    assert_adds_up(found.explain_before(found.rows[0]), 0.5)
    assert_adds_up(found.explain_after(found.rows[2]), 0.1)
    assert_adds_up(found.explain_unseen(), 0.6)
    assert shift(ngrams(corpus_c), "zzz zzz").to_unseen == pytest.approx(1)


def test_the_contest_gives_what_training_each_would(stories):
    partial = []
    contest = hold_contest(stories, HeldOut(), NgramSettings(), Progress(on_partial=partial.append))
    assert [len(one.results) for one in partial] == [8, 16, 24, 32, 40, 48]
    training, validation, test = split(stories, HeldOut(), Progress())
    for name, order in [("kneser-ney", 3), ("katz", 2), ("add-k", 4), ("interpolation", 6)]:
        alone = perplexity(
            ngrams(training, validation, order=order, smoothing=name), test, Progress()
        )
        assert_adds_up(contest.explain(name, order), alone.value)
    assert contest.results[contest.winner].value < contest.results["add-one", 1].value / 4


def test_the_contest_needs_held_out_text(corpus_c):
    with pytest.raises(UserError, match="No text is held out"):
        hold_contest(corpus_c, HeldOut(), NgramSettings(), Progress())


@pytest.mark.parametrize(
    ("sampling", "expected"),
    [
        (Sampling(), {0: 0.1, 1: 0.6, 2: 0.3}),
        (Sampling(temperature=0.5), {0: 1 / 46, 1: 36 / 46, 2: 9 / 46}),
        (Sampling(temperature=0), {1: 1}),
        (Sampling(top_k=2), {1: 2 / 3, 2: 1 / 3}),
        (Sampling(top_p=0.5), {1: 1}),
        (Sampling(top_p=0.7), {1: 2 / 3, 2: 1 / 3}),
        (Sampling(temperature=1e-6), {0: 0, 1: 1, 2: 0}),
    ],
)
def test_sampling_by_hand(sampling, expected):
    kept, chances = shaped(np.array([0.1, 0.6, 0.3]), sampling)
    assert dict(zip(kept.tolist(), chances, strict=True)) == pytest.approx(expected)


def test_generation_follows_the_model(corpus_c):
    written = generate(ngrams(corpus_c, smoothing="mle"), "", Sampling(sentences=600), Progress())
    counts = Counter(one.text for one in written)
    assert set(counts) == {"owls hunt mice", "owls hunt voles", "cats chase mice"}
    assert all(160 < count < 240 for count in counts.values())


@pytest.mark.parametrize("unit", ["word", "character"])
@pytest.mark.parametrize("text", ["well-fed owls (two) hunt, too.", "今天花了200元，共3，对吧？"])
def test_generated_text_is_spaced_as_written(unit, text):
    model = ngrams(corpus_of(text), smoothing="mle", unit=unit, order=6)
    assert generate(model, "", Sampling(sentences=1), Progress())[0].text == text

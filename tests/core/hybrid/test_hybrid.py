import math

import numpy as np
import pytest
import scipy.optimize

from core import exchange, registry
from core.embeddings.table import embedding_table
from core.hybrid.mixture import mix
from core.hybrid.race import race
from core.lm import cache
from core.lm.mixing import best_weights
from core.lm.perplexity import perplexity
from core.messages import UserError
from core.neural.settings import NeuralSettings
from core.ngram.settings import NgramSettings
from core.progress import Progress
from core.storage.arrays import load_arrays, save_arrays
from core.text.split import HeldOut
from core.text.tokenizer import corpus_of
from tests.helpers import BIRDS, assert_adds_up, story

SMALL = NeuralSettings(epochs=3, size=16, learning_rate=0.03)
ODD = "Owls swim over cold towers and cod build waves. "


def ngrams(corpus, **changes):
    return registry.train(corpus, NgramSettings(**changes), Progress())


def test_the_caches_by_hand():
    # a b a c a, with votes that halve at each step: from the last, 16 8 4 2 1.
    votes = cache.fading(1) * (np.arange(cache.WINDOW) < 5)
    assert np.isnan(cache.distributions([0, 1, 0, 2, 0], 3, votes)).all()  # too little to go on
    found = cache.distributions([1] * cache.FEWEST + [0, 1, 0, 2, 0], 3, votes)
    assert found[0] == pytest.approx(np.array([16 + 4 + 1, 2, 8]) / 31)
    assert found[1] == pytest.approx([0, 0.2, 0.8])  # b and c followed a
    assert np.isnan(found[2]).all()  # “c a” has not come before


@pytest.mark.parametrize("seed", range(3))
def test_the_bulk_caches_agree_beyond_their_window(seed):
    random, votes = np.random.default_rng(seed), cache.fading(1000)
    ids = random.integers(5, size=cache.WINDOW + 300, dtype=np.int32)
    places = np.array([0, 1, 49, 50, 51, *random.integers(len(ids), size=8), len(ids) - 1])
    found = cache.probabilities(ids, np.zeros(len(places), np.int64), places, votes)
    alone = [cache.distributions(ids[:at].tolist(), 5, votes)[:, ids[at]] for at in places]
    assert pytest.approx(np.array(alone), nan_ok=True) == found.T


@pytest.mark.parametrize("seed", range(3))
def test_the_weights_are_as_good_as_a_general_optimisers(seed):
    random = np.random.default_rng(seed)
    values = random.random((3, 300)) ** np.array([[3], [4], [2]])
    values[2, random.random(300) < 0.5] = np.nan

    def loss(logs):
        weights = np.exp(logs)[:, None] * ~np.isnan(values)
        return -np.log(np.nansum(weights * values, 0) / weights.sum(0)).mean()

    weights, value = best_weights(values, Progress())
    assert math.log(value) == pytest.approx(loss(np.log(weights)))
    assert math.log(value) == pytest.approx(
        scipy.optimize.minimize(loss, np.zeros(3)).fun, abs=1e-4
    )


def test_a_mixture_of_unlike_vocabularies_is_the_mean_of_their_scores(stories, corpus_c):
    models = ngrams(stories), ngrams(corpus_c)
    mixture = mix(list(zip("AB", models, strict=True)), False, corpus_of(ODD), Progress())
    state = mixture.advance(mixture.start(), ["owls"])
    assert mixture.distribution(state).sum() == pytest.approx(1)
    for word in ("fly", "hunt", "owls"):
        each = [math.exp(m.score(m.advance(m.start(), ["owls"]), [[word]])[0]) for m in models]
        assert math.exp(mixture.score(state, [[word]])[0]) == pytest.approx(
            np.dot(mixture.weights, each)
        )


def test_the_cache_earns_its_weight_on_text_that_repeats_itself(stories):
    model, validation = ngrams(stories), corpus_of(ODD * 20)
    mixture = mix([("A", model)], True, validation, Progress())
    tuned = mixture.tuned
    assert tuned.alone[0] == pytest.approx(perplexity(model, validation, Progress()).value)
    assert tuned.perplexity == pytest.approx(perplexity(mixture, validation, Progress()).value)
    assert tuned.perplexity < tuned.alone[0] / 3 and mixture.weights[0] < 0.2
    state = mixture.advance(
        mixture.start(), ["cod", "build", "waves", "and"] * 13 + ["cod", "build"]
    )
    assert mixture.next_words(state)[0].word == "waves"
    stutter = [["owls"] * 4]
    assert mixture.score(mixture.start(), stutter) == pytest.approx(
        model.score(model.start(), stutter)
    )
    assert_adds_up(mixture.explain_tuning(), tuned.perplexity)
    assert_adds_up(mixture.explain_weight(2), mixture.weights[2])
    again = mix([("M", mixture), ("A", model)], True, validation, Progress())
    assert again.members == [model]


def test_what_cannot_be_mixed_is_refused(stories, tmp_path):
    first, validation = ("A", ngrams(stories)), corpus_of(ODD)
    for others, text, words in (
        ([], validation, "nothing to mix"),
        ([("B", ngrams(stories, unit="character"))], validation, "“B” cannot .* same unit"),
        ([("B", ngrams(stories, smoothing="stupid-backoff"))], validation, "do not sum to one"),
        ([("B", ngrams(validation))], validation, "“B” was trained on the validation text"),
        (
            [("B", ngrams(validation))],
            stories.select(np.zeros(stories.sentence_count, bool)),
            "none",
        ),
    ):
        with pytest.raises(UserError, match=words):
            mix([first, *others], False, text, Progress())
    registry.save_model(mix([first], True, validation, Progress()), path := tmp_path / "model")
    record, arrays = load_arrays(path)
    record["facts"]["tuned"]["weights"].pop()
    save_arrays(path, record, arrays)
    with pytest.raises(UserError, match="damaged"):
        registry.load_model(path)


def test_a_race_trains_its_rival_once_and_scores_it_on_the_same_text(stories):
    held_out = HeldOut(validation=corpus_of(story(99, 8)))
    model, _, rival = race(stories, held_out, SMALL.updated({"max_words": 30}), [], Progress())
    assert rival.symbols.vocabulary.words == model.symbols.vocabulary.words
    value = perplexity(rival, held_out.validation, Progress()).value
    assert model.curve.rival == pytest.approx(math.log(value))
    again = race(
        stories, held_out, model.record.settings.updated({"epochs": 1}), [rival], Progress()
    )
    assert (again.rival, again.model.curve.rival) == (None, model.curve.rival)


def test_a_networks_table_is_word_vectors(stories, tmp_path):
    model = registry.train(stories, SMALL, Progress(threads=1))
    registry.save_model(embedding_table(model), tmp_path / "vectors")
    registry.save_model(model, tmp_path / "network")
    vectors, own = (
        exchange.load_embeddings(tmp_path / n, Progress()).vectors for n in ("vectors", "network")
    )
    assert np.array_equal(vectors.matrix, own.matrix)
    assert np.array_equal(vectors.matrix, model.arrays()["embeddings"][:-2])
    assert {one.word for one in vectors.neighbours(vectors.find("owls"), 3)} < set(BIRDS)

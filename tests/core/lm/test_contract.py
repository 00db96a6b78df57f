"""What every language model must do, so that every use works with it."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core import registry
from core.lm.completion import complete, next_words, words_of
from core.lm.perplexity import perplexity
from core.lm.protocol import END, LanguageModel
from core.neural.settings import NeuralSettings
from core.ngram.settings import NgramSettings
from core.progress import Cancelled, Progress
from core.text.tokenizer import corpus_of
from tests.helpers import BIRDS, assert_adds_up, story

MODELS = {
    "word n-gram": NgramSettings(),
    "character n-gram": NgramSettings(unit="character", order=6),
    "LSTM": NeuralSettings(epochs=4, size=24, learning_rate=0.02),
    "character LSTM": NeuralSettings(unit="character", epochs=4, size=40, learning_rate=0.02),
}


@pytest.fixture(scope="module", params=MODELS)
def model(request, stories):
    return registry.train(stories, MODELS[request.param], Progress())


@pytest.fixture
def state(model):
    return model.advance(model.start(), ["The", "owls"])


def test_it_is_a_language_model(model):
    assert isinstance(model, LanguageModel)
    assert model.normalised


@pytest.mark.parametrize("context", [[], ["The", "owls"], ["zzz", "zzz"], ["owls", END]])
def test_probabilities_sum_to_one(model, context):
    assert model.distribution(model.advance(model.start(), context)).sum() == pytest.approx(1)


def test_the_chain_rule_holds(model, state):
    words = ["fly", "zebra", ".", END, "Some"]
    stepwise = sum(model.score(model.advance(state, words[:i]), [[words[i]]])[0] for i in range(5))
    assert model.score(state, [words])[0] == pytest.approx(stepwise, rel=1e-5)


def test_a_batch_scores_as_its_members_do(model, state):
    batch = [["fly", "over", "tall"], [], ["swim"], ["茶", END]]
    alone = [model.score(state, [words])[0] for words in batch]
    assert model.score(state, batch) == pytest.approx(alone, rel=1e-5)
    assert alone[1] == 0
    assert len(model.score(state, [])) == 0


def test_the_bulk_path_agrees_with_word_by_word(model):
    text = story(99, 200) + " A zebra sang 歌."
    score = model.score_corpus(corpus_of(text), Progress())
    state, total = model.start(), 0.0
    for sentence in text.split("."):
        if words := words_of(model, sentence + ".") if sentence else []:
            total += model.score(state, [words])[0]
            state = model.advance(state, words)
    assert score.log_probabilities.sum() + score.spelling_cost == pytest.approx(total, rel=1e-5)
    assert score.unknown > 0


def test_suggestions_are_ranked_and_have_their_scores(model, state):
    suggestions = model.next_words(state, top=4)
    probabilities = [one.probability for one in suggestions]
    assert suggestions[0].word == "fly"
    assert probabilities == sorted(probabilities, reverse=True)
    scores = model.score(state, [[one.word] for one in suggestions])
    assert np.exp(scores) == pytest.approx(probabilities, rel=1e-4)


def test_a_prefix_narrows_the_suggestions(model):
    completion = complete(model, "The Ha")
    assert (completion.prefix, completion.suggestions[0].word) == ("Ha", "Hawks")
    assert completion.accept("Hawks") == "The Hawks "
    assert complete(model, "The owls").suggestions[0].word == "fly"
    assert {one.word for one in next_words(model, "The", top=12).suggestions} >= set(BIRDS)
    assert model.next_words(model.start(), "茶") == []


def test_unknown_words_pay_for_their_spelling(model, state):
    short, long = model.score(state, [["zq"], ["zqzqzqzqzq"]])
    assert -math.inf < long < short - 10


@pytest.mark.parametrize("word", ["fly", "swim", "zebra", ".", "茶", END])
def test_the_explanation_gives_the_score(model, state, word):
    assert_adds_up(model.explain(state, word), math.exp(model.score(state, [[word]])[0]))


def test_it_prefers_real_text_to_scrambled(model):
    text = story(99)
    real = perplexity(model, corpus_of(text), Progress())
    scrambled = perplexity(model, corpus_of(" ".join(reversed(text.split()))), Progress())
    assert real.value < scrambled.value / 1.5
    assert_adds_up(real.explain(), real.value)
    assert_adds_up(real.explain_bits(), real.bits_per_character)


def test_a_saved_model_scores_the_same(model, state, tmp_path):
    registry.save_model(model, tmp_path / "model")
    loaded = registry.load_language_model(tmp_path / "model")
    after = loaded.advance(loaded.start(), ["The", "owls"])
    assert loaded.next_words(after) == model.next_words(state)
    assert (loaded.reading, loaded.record.settings) == (model.reading, model.record.settings)


def test_threads_can_share_a_model_and_a_state(model, state):
    def ask(word):
        return model.score(model.advance(state, [word]), [["over", "tall"]])[0]

    words = ["fly", "swim", "build"] * 8
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, words)) == pytest.approx(list(map(ask, words)), rel=1e-5)


def test_training_can_be_cancelled(model, stories):
    progress = Progress(lambda fraction, _: progress.cancel() if fraction > 0.2 else None)
    with pytest.raises(Cancelled):
        registry.train(stories, model.record.settings, progress)


def test_it_can_drive_the_spelling_checker(model, speller):
    (finding,) = speller.check("I saw guls build nests.", Progress())
    general, ours = (speller.correct(finding, one).candidates[0] for one in (None, model))
    assert ours.text == "gulls"
    assert ours.posterior > 0.9 > general.posterior

"""What every language model must do, so that every use works with it."""

import dataclasses
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core import exchange, registry
from core.hybrid.mixture import mix
from core.lm.completion import complete, next_words, words_of
from core.lm.generation import Sampling, generate
from core.lm.mixture import windows_of
from core.lm.perplexity import perplexity
from core.lm.protocol import END, LanguageModel
from core.lm.ranking import score_typed
from core.neural.settings import NeuralSettings
from core.ngram.settings import NgramSettings
from core.progress import Cancelled, Progress
from core.text.tokenizer import corpus_of
from tests.helpers import BIRDS, assert_adds_up, story

MODELS = {
    "word n-gram": NgramSettings(),
    "character n-gram": NgramSettings(unit="character", order=6),
    "Katz n-gram": NgramSettings(smoothing="katz"),
    "LSTM": NeuralSettings(epochs=4, size=24, learning_rate=0.02),
    "character LSTM": NeuralSettings(unit="character", epochs=4, size=40, learning_rate=0.02),
    "fixed window": NeuralSettings(arch="nnlm", direct=True, epochs=3, size=16, learning_rate=0.02),
    "RNN": NeuralSettings(arch="rnn", tied=False, epochs=5, size=24, learning_rate=0.02),
    "Transformer": NeuralSettings(arch="transformer", epochs=3, size=16, learning_rate=0.02),
    "mixture": NeuralSettings(epochs=3, size=16, learning_rate=0.03, max_words=30),
}


@pytest.fixture(scope="module", params=MODELS)
def model(request, stories):
    model = registry.train(stories, MODELS[request.param], Progress(threads=1))
    if request.param != "mixture":
        return model
    members = [("LSTM", model), ("N-grams", registry.train(stories, NgramSettings(), Progress()))]
    validation = corpus_of(story(99).replace(" fly", " soar", 3).replace(".", " now."))
    return mix(members, True, validation, Progress())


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
    assert score.unknown.any()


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
    loaded = exchange.load_language_model(tmp_path / "model", Progress())
    after = loaded.advance(loaded.start(), ["The", "owls"])
    assert loaded.next_words(after) == model.next_words(state)
    assert (loaded.reading, loaded.record.settings) == (model.reading, model.record.settings)


def test_threads_can_share_a_model_and_a_state(model, state):
    def ask(word):
        return model.score(model.advance(state, [word]), [["over", "tall"]])[0]

    words = ["fly", "swim", "build"] * 8
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, words)) == pytest.approx(list(map(ask, words)), rel=1e-5)


def test_its_pieces_are_a_distribution_that_agrees_with_its_scores(model, state):
    pieces, probabilities = model.next_pieces(state)
    assert probabilities.sum() == pytest.approx(1)
    scores = model.score(state, [[piece] for piece in pieces])
    assert np.exp(scores) == pytest.approx(probabilities, rel=1e-4)
    assert model.knows("Owls") and not model.knows("茶")


def test_lines_are_scored_apart_and_explain_each_piece(model):
    texts = ["Tall fly the 茶 owls.", "The owls fly over tall trees. Some cod swim."]
    lines = score_typed(model, "\n\n".join(texts), Progress())
    assert lines.ranked == [1, 0]
    for line, text in enumerate(texts):
        alone, passage = perplexity(model, corpus_of(text), Progress()), lines.passage(line)
        assert lines.perplexities[line] == pytest.approx(alone.value, rel=1e-5)
        assert (lines.tokens[line], lines.unknown[line]) == (alone.tokens, alone.unknown)
        assert_adds_up(passage.explain_log_probability(), alone.log_probability)
        for at, piece in enumerate(passage.pieces):
            assert_adds_up(passage.explain_piece(at), math.exp(piece.log_probability))


def test_it_writes_and_explains_each_draw(model):
    (greedy,) = generate(model, "The owls", Sampling(temperature=0, sentences=1), Progress())
    assert greedy.text.startswith("The owls fly over tall ")
    once, again = (generate(model, "", Sampling(top_p=0.9, seed=4), Progress()) for _ in range(2))
    assert [one.text for one in once] == [one.text for one in again]
    for at, chance in enumerate(once[0].chances):
        assert_adds_up(once[0].explain_piece(at), chance)


@pytest.mark.parametrize("name", MODELS)
def test_training_can_be_cancelled(name, stories):
    progress = Progress(lambda fraction, _: progress.cancel() if fraction > 0.2 else None)
    with pytest.raises(Cancelled):
        registry.train(stories, MODELS[name], progress)


def test_it_can_drive_the_spelling_checker(model, speller):
    def posterior(one):
        (finding,) = one.correct(one.check("I saw guls build nests.", Progress()), Progress())
        return next(c.posterior for c in finding.candidates if c.words == ("gulls",))

    assert posterior(dataclasses.replace(speller, model=model)) > 0.9 > posterior(speller)


def test_windows_score_as_their_words_do(model):
    runs = [("The", "owls"), ("fly", "zebra"), ("Some",)], [("fly", "."), ("over",), (END,)]
    words, windows, first = windows_of([(END, *run) for run in runs[0]], runs[1])
    found = np.nansum(model.score_windows(words, windows, first), axis=1)
    states = (model.advance(model.start(), [END, *run]) for run in runs[0])
    alone = [model.score(state, [run])[0] for state, run in zip(states, runs[1], strict=True)]
    assert found == pytest.approx(alone, rel=1e-4)

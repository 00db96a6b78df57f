import math

import numpy as np
import pytest
import torch

from core.lm.perplexity import perplexity
from core.neural import learner
from core.neural.settings import NeuralSettings
from core.neural.train import train
from core.progress import Progress
from core.text.tokenizer import corpus_of
from tests.helpers import assert_adds_up, story

SMALL = NeuralSettings(epochs=3, size=16, learning_rate=0.02)


def test_a_seed_repeats_a_run_whatever_else_uses_torch(stories):
    first = train(stories, SMALL, Progress(threads=1)).arrays()
    torch.rand(5)
    second = train(stories, SMALL, Progress(threads=1)).arrays()
    other = train(stories, SMALL.updated({"seed": 2}), Progress(threads=1)).arrays()
    assert np.array_equal(first["embeddings"], second["embeddings"])
    assert not np.array_equal(first["embeddings"], other["embeddings"])


def test_the_curve_grows_and_the_best_weights_are_kept(stories):
    # Text in reverse gets less likely as the network learns, so an early check is the best.
    validation = corpus_of(" ".join(reversed(story(99, 8).split())))
    curves = []
    model = train(stories, SMALL, Progress(on_partial=curves.append), validation)
    curve = model.curve
    assert [len(one.training) for one in curves] == list(range(1, len(curves) + 1))
    assert curves[-1] == curve
    assert curve.training[-1].loss < curve.training[0].loss / 2
    assert curve.best.loss < curve.validation[-1].loss
    assert math.log(perplexity(model, validation, Progress()).value) == pytest.approx(
        curve.best.loss, rel=1e-4
    )
    assert_adds_up(curve.explain_best(), curve.best.loss)


def test_stop_returns_the_model_so_far(stories):
    progress = Progress(lambda fraction, _: progress.stop() if fraction > 0.01 else None)
    model = train(stories, SMALL.updated({"epochs": 100}), progress, corpus_of(story(99)))
    assert 0.5 < model.curve.validation[-1].epoch < 2


def test_a_spent_budget_still_gives_a_model(stories):
    model = train(stories, NeuralSettings(minutes=0.01, size=8), Progress(), started=-1e9)
    assert len(model.curve.training) == 1


def test_the_sampled_softmax_learns_the_full_one(monkeypatch):
    monkeypatch.setattr(learner, "_SAMPLED", 20)
    lines = [f"a{n % 150} b{n % 150}" for n in np.random.default_rng(0).permutation(3000)]
    model = train(
        corpus_of("\n".join(lines)),
        SMALL.updated({"epochs": 12, "size": 48, "dropout": 0.0}),
        Progress(),
    )
    # One free choice among 150 words in every three predictions.
    result = perplexity(model, corpus_of("\n".join(lines[::-7])), Progress())
    assert result.value == pytest.approx(150 ** (1 / 3), rel=0.35)


def test_a_one_word_text_trains():
    model = train(corpus_of("hello"), NeuralSettings(size=4), Progress())
    assert [one.word for one in model.next_words(model.start())] == ["hello"]

import functools
import math

import numpy as np
import pytest
import torch

from core import registry
from core.embeddings.vectors import WordVectors
from core.lm.perplexity import perplexity
from core.messages import UserError
from core.neural import running_text
from core.neural.architectures import ARCHITECTURES
from core.neural.model import build_network
from core.neural.settings import NeuralSettings
from core.neural.softmax import SampledSoftmax
from core.neural.start_vectors import start_from
from core.neural.train import train
from core.neural.training.checkpoint import Checkpoint
from core.neural.training.team import Team
from core.progress import Progress
from core.storage.arrays import load_arrays, save_arrays
from core.text.tokenizer import corpus_of
from core.text.vocabulary import Vocabulary
from tests.helpers import assert_adds_up, story

SMALL = NeuralSettings(epochs=2, size=16, learning_rate=0.02, dropout=0.1)


def one_thread(*callbacks):
    return Progress(*callbacks, threads=1)


def stopping_at(share):
    progress = one_thread(lambda fraction, _: progress.stop() if fraction > share else None)
    return progress


def test_a_seed_repeats_a_run_whatever_else_uses_torch(stories):
    first = train(stories, SMALL, one_thread()).arrays()
    second = train(stories, SMALL, one_thread(lambda *_: torch.rand(5))).arrays()
    other = train(stories, SMALL.updated({"seed": 2}), one_thread()).arrays()
    assert np.array_equal(first["embeddings"], second["embeddings"])
    assert not np.array_equal(first["embeddings"], other["embeddings"])


def test_the_best_weights_are_kept(stories):
    # Text in reverse gets less likely as the network learns, so an early check is the best.
    validation = corpus_of(" ".join(reversed(story(99, 8).split())))
    model = train(stories, SMALL, one_thread(), validation)
    curve, value = model.curve, perplexity(model, validation, Progress()).value
    assert curve.training[-1].loss < 0.6 * curve.training[0].loss
    assert curve.best.loss < curve.validation[-1].loss
    assert math.log(value) == pytest.approx(curve.best.loss, rel=1e-4)
    assert_adds_up(curve.explain_best(), value)


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_a_run_resumed_from_its_files_ends_as_an_unbroken_one(stories, arch, tmp_path):
    settings, path = SMALL.updated({"arch": arch, "epochs": 1}), tmp_path / "checkpoint"
    whole = train(stories, settings, one_thread())
    stopped = train(stories, settings, stopping_at(0.4), keep=lambda one: one.save(path))
    assert 0.4 < stopped.curve.epochs < 0.6
    registry.save_model(stopped, tmp_path / "model")
    previous, checkpoint = registry.load_model(tmp_path / "model"), Checkpoint.load(path)
    settings = previous.record.settings.continued(NeuralSettings(), resuming=True)
    resumed = train(stories, settings, one_thread(), previous=previous, checkpoint=checkpoint)
    for name, weights in whole.arrays().items():
        assert np.array_equal(weights, resumed.arrays()[name]), name


def test_further_training_adds_to_the_curve_and_needs_the_same_text(stories):
    validation = corpus_of(story(99))
    first = train(stories, SMALL.updated({"epochs": 1}), one_thread(), validation)
    before = first.arrays()["embeddings"].copy()
    settings = first.record.settings.continued(NeuralSettings(epochs=2, size=99), resuming=False)
    second = train(stories, settings, one_thread(), validation, previous=first)
    assert second.curve.epochs == pytest.approx(3, abs=0.1)
    assert second.curve.training[: len(first.curve.training)] == first.curve.training
    assert second.curve.best.loss < first.curve.best.loss
    assert np.array_equal(first.arrays()["embeddings"], before)
    with pytest.raises(UserError, match="text and split that it began with"):
        train(validation, settings, one_thread(), previous=first)


def test_a_wild_learning_rate_is_reported(stories):
    with pytest.raises(UserError, match="diverged"):
        train(stories, SMALL.updated({"learning_rate": 10.0, "epochs": 100}), one_thread())


def test_the_sampled_softmax_learns_the_full_one(monkeypatch):
    monkeypatch.setattr(
        running_text, "SampledSoftmax", functools.partial(SampledSoftmax, sampled=40)
    )
    lines = [f"a{n % 150} b{n % 150}" for n in np.random.default_rng(0).permutation(3000)]
    settings = SMALL.updated({"epochs": 10, "size": 48, "dropout": 0.0})
    model = train(corpus_of("\n".join(lines)), settings, one_thread())
    # One free choice among 150 words in every three predictions.
    result = perplexity(model, corpus_of("\n".join(lines[::-7])), Progress())
    assert result.value == pytest.approx(150 ** (1 / 3), rel=0.35)


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_a_one_word_text_trains(arch):
    model = train(corpus_of("hello"), NeuralSettings(arch=arch), one_thread(), corpus_of("hello"))
    assert [one.word for one in model.next_words(model.start())] == ["hello"]


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_a_step_keeps_all_its_tensors_on_the_teams_device(arch):
    settings = SMALL.updated({"arch": arch, "direct": True}).fitted(500, 12)
    network, ids = build_network(12, settings), np.arange(501, dtype=np.int32) % 12
    course = running_text.RunningText(network, ids, None, settings, Team(torch.device("meta")), str)
    course.to("meta")
    for step in range(2):
        course(step, np.random.default_rng(0)).backward()
    assert {weight.grad.device.type for weight in network.parameters()} == {"meta"}


@pytest.mark.parametrize("length", [5, 100])
def test_starting_vectors_keep_their_classes_at_any_length(length):
    random, words = np.random.default_rng(0), [f"w{n}" for n in range(40)]
    matrix = random.normal(size=(2, length))[np.arange(40) % 2] + random.normal(
        0, 0.1, (40, length)
    )
    vectors = WordVectors(Vocabulary(words, np.ones(40), words), matrix)
    ours = [*words[::-1], "other"]
    network = build_network(43, SMALL.updated({"size": 32}))
    network.reset(torch.zeros(43), torch.Generator().manual_seed(0))
    untouched = network.embeddings[40].clone()
    assert start_from(network, Vocabulary(ours, np.ones(41), ours), vectors, 1) == 40
    unit = torch.nn.functional.normalize(network.embeddings.detach()[:40])
    cosines = unit @ unit[0]
    assert cosines[::2].min() > 0.6 and cosines[1::2].max() < -0.6
    assert torch.equal(network.embeddings[40], untouched)
    with pytest.raises(UserError, match="cover none"):
        start_from(network, Vocabulary(["茶"], np.ones(1), ["茶"]), vectors, 1)


def test_size_and_dropout_follow_the_text_and_the_time():
    def fitted(tokens, **changes):
        return NeuralSettings(unit="word", **changes).fitted(tokens, 10_000)

    assert fitted(5000).size < fitted(10**6).size < fitted(10**6, minutes=30.0).size
    assert fitted(10**8).dropout == 0 < fitted(10**6, minutes=10.0).dropout < fitted(5000).dropout
    assert fitted(10**6, epochs=3).size == fitted(10**6, epochs=3, minutes=99.0).size
    assert fitted(10**6, arch="transformer", heads=7).size % 7 == 0
    by_hand = {"size": 10, "dropout": 0.0, "weight_decay": 0.0, "learning_rate": 0.5, "batch": 3}
    assert by_hand.items() <= fitted(5000, **by_hand).record().items()
    with pytest.raises(UserError, match="4 heads cannot share a hidden size of 10"):
        NeuralSettings(arch="transformer", size=10)


def test_weights_that_do_not_fit_are_refused(corpus_c, tmp_path):
    registry.save_model(train(corpus_c, SMALL, one_thread()), path := tmp_path / "model")
    record, arrays = load_arrays(path)
    for change in ({"arch": "rnn"}, {"size": 8}, {"layers": 2}, {"tied": False}):
        save_arrays(path, record | {"settings": record["settings"] | change}, arrays)
        with pytest.raises(UserError, match="damaged"):
            registry.load_model(path)

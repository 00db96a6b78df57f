import heapq
import itertools

import numpy as np
import pytest
import torch

from core import registry
from core.embeddings.paths import huffman, paths_for
from core.embeddings.predict import train_passage
from core.embeddings.sampling import Sampler, keep_probabilities, noise_probabilities
from core.embeddings.settings import METHODS, PREDICTING, EmbeddingSettings
from core.embeddings.train import train
from core.messages import UserError
from core.progress import Progress
from core.text.tokenizer import corpus_of
from tests.helpers import BIRDS, FISH, story

OBJECTIVES = ["negative", "hierarchical", "softmax"]
NETWORKS = list(itertools.product(PREDICTING, OBJECTIVES))


def autograd_step(inputs, outputs, method, paths, middle, context, noise, rate):
    """One window's loss as the papers write it, differentiated by torch."""
    first, second = (torch.tensor(one, requires_grad=True) for one in (inputs, outputs))
    hidden = first[context] if method == "skipgram" else first[context].mean(0, keepdim=True)
    if len(paths.turns):
        rows, answers = paths.of(middle)
        rows = [*rows, *(word for word in noise if word != middle)]
        signs = torch.tensor([*(2.0 * answers - 1), *[-1.0] * (len(rows) - len(answers))])
        loss = -torch.nn.functional.logsigmoid(hidden @ second[rows].T * signs).sum()
    elif method == "skipgram":
        loss = -(second @ first[middle]).log_softmax(0)[context].sum()
    else:
        loss = -(second @ hidden[0]).log_softmax(0)[middle]
    loss.backward()
    inputs -= rate * first.grad.numpy() * (1 if method == "skipgram" else len(context))
    outputs -= rate * second.grad.numpy()
    return loss.item()


@pytest.mark.parametrize(("method", "objective"), NETWORKS)
@pytest.mark.parametrize(("width", "spread"), [(8, 0.3), (40, 0.3), (16, 3)])
def test_the_kernel_takes_the_exact_gradient_step(method, objective, width, spread):
    random = np.random.default_rng(width)
    inputs, outputs = random.normal(0, spread, (2, 9, width)).astype(np.float32)
    words, sentences, reaches = np.int32([[0, 1, 8, 3], [0, 0, 0, 1], [2, 1, 2, 2]])
    noise = random.integers(0, 9, (4, 5 * (objective == "negative")), np.int32)
    paths = paths_for(objective, np.arange(9, 0, -1))
    want_in, want_out, want_loss = inputs.astype(float), outputs.astype(float), 0
    contexts = [[], [0], [0, 1]] if method == "preceding" else [[1, 8], [0, 8], [0, 1]]
    for middle, context, drawn in zip(words, contexts, noise, strict=False):
        if context:
            want_loss += autograd_step(
                want_in, want_out, method, paths, middle, context, drawn, 0.01
            )
    loss, _ = train_passage(
        inputs.ravel(), outputs.ravel(), width, words, sentences, reaches, noise, *paths,
        PREDICTING.index(method), 0.01,
    )  # fmt: skip
    assert inputs == pytest.approx(want_in, abs=3e-4 * spread)
    assert outputs == pytest.approx(want_out, abs=3e-4 * spread)
    assert spread > 1 or loss == pytest.approx(want_loss, rel=1e-3)


@pytest.mark.parametrize(
    "changes",
    [
        *({"method": method, "objective": objective} for method, objective in NETWORKS),
        {"dim": 33, "negatives": 13},
        {"method": "glove", "epochs": 200},
        {"method": "svd"},
        {"method": "svd", "cells": "counts"},
    ],
    ids=str,
)
def test_words_used_alike_become_neighbours_and_the_loss_falls(trained, changes):
    model = trained(**changes)
    for group in (BIRDS, FISH):
        nearest = model.vectors.neighbours(model.find(group[0].title()), 27)
        if changes.get("method") == "glove":  # its sum of two vectors draws contexts near too
            nearest = [one for one in nearest if one.word in BIRDS + FISH]
        assert {one.word for one in nearest[:3]} == set(group[1:])
    assert model.contexts.shape == model.vectors.matrix.shape == (28, changes.get("dim", 20))
    losses = [loss for _, loss in model.record.facts["losses"]]
    assert len(losses) == 1 or np.mean(losses[-5:]) < 0.8 * losses[0]


@pytest.mark.parametrize("method", METHODS)
def test_one_thread_repeats_exactly_and_a_file_keeps_all(stories, trained, method, tmp_path):
    model = trained(method=method)
    again = train(stories, model.record.settings.updated({"threads": 1}), Progress(threads=4))
    registry.save_model(again, tmp_path / "v")
    loaded = registry.load_model(tmp_path / "v")
    assert loaded.arrays().keys() == model.arrays().keys()
    assert all(np.array_equal(loaded.arrays()[name], one) for name, one in model.arrays().items())
    assert "Norway" in loaded.vectors.vocabulary.usual
    assert loaded.record.fingerprint == stories.fingerprint


def test_another_seed_gives_other_vectors(trained):
    assert not np.allclose(trained(seed=2).vectors.matrix, trained().vectors.matrix, atol=0.01)


def test_the_preceding_words_model_never_looks_ahead():
    corpus = corpus_of("first second last\n" * 50)
    before, after = (
        train(corpus, EmbeddingSettings(method="preceding", epochs=n, subsample=0), Progress())
        for n in (1, 5)
    )
    moved = (before.vectors.matrix != after.vectors.matrix).any(axis=1)
    assert moved.tolist() == [True, True, False]


@pytest.mark.parametrize("method", ["skipgram", "cbow", "glove", "svd"])
def test_the_end_of_a_very_long_line_is_trained(method):
    corpus = corpus_of("filler " * 10_000 + "kelp reef " * 50)
    model = train(corpus, EmbeddingSettings(method=method, epochs=2), Progress())
    assert np.abs(model.contexts[model.find("kelp")]).max() > 0.01


@pytest.mark.parametrize("method", ["skipgram", "glove"])
def test_stop_keeps_the_vectors_so_far(stories, method):
    progress = Progress(lambda fraction, _: progress.stop() if fraction > 0.3 else None, threads=1)
    model = train(stories, EmbeddingSettings(method=method, dim=8, epochs=200), progress)
    assert 0 < model.record.facts["epochs"] < 100
    assert model.vectors.neighbours(model.find("owls"), 1)[0].word in BIRDS


def test_the_live_map_never_flips(stories, monkeypatch):
    monkeypatch.setattr("core.embeddings.training._SECONDS_PER_FRAME", 0)
    monkeypatch.setattr("core.embeddings.training._REST", 0)
    frames = []
    train(stories, EmbeddingSettings(dim=8, epochs=20), Progress(on_partial=frames.append))
    assert [len(frame.losses) for frame in frames] == list(range(1, 101))
    for before, after in itertools.pairwise(frame.layout.points for frame in frames):
        assert ((before * after).sum(axis=0) >= 0).all()


def test_clear_refusals(corpus_c, model):
    with pytest.raises(UserError, match="No word occurs 5 times: the highest count is 2"):
        train(corpus_c, EmbeddingSettings(min_count=5), Progress())
    with pytest.raises(UserError, match="at least two different words"):
        train(corpus_of("a\nb\nc"), EmbeddingSettings(), Progress())
    with pytest.raises(UserError, match="“zebra” has no vector"):
        model.find("zebra")
    many = corpus_of(" ".join(f"w{n}" for n in range(5001)) + " w0 w1")
    with pytest.raises(UserError, match=r"there are 5,001\. Raise the minimum count to 2"):
        train(many, EmbeddingSettings(objective="softmax", min_count=1), Progress())


def test_subsampling_and_noise_by_hand():
    kept = keep_probabilities(np.array([900, 90, 10]), 0.009)
    assert kept == pytest.approx([0.11, 0.41623, 1], abs=1e-5)
    assert noise_probabilities(np.array([81, 16, 1])) == pytest.approx([27 / 36, 8 / 36, 1 / 36])


def test_the_draws_follow_those_probabilities():
    counts = np.array([9000, 900, 500, 90, 10, 1])
    words = np.tile(np.arange(6, dtype=np.int32), 50_000)
    draw = Sampler(counts, 0.009, 4, 3).draw(words, words, 7)
    assert np.bincount(draw.words) / 50_000 == pytest.approx(
        keep_probabilities(counts, 0.009), rel=0.04
    )
    shares = np.bincount(draw.noise.ravel()) / draw.noise.size
    assert shares == pytest.approx(noise_probabilities(counts), rel=0.1, abs=1e-4)
    assert np.bincount(draw.reaches) / len(draw.words) == pytest.approx([0, *[0.25] * 4], abs=0.01)


@pytest.mark.parametrize("seed", range(8))
def test_huffman_codes_are_the_shortest_and_sum_to_one(seed):
    random = np.random.default_rng(seed)
    counts = np.sort(random.zipf(1.5, random.integers(2, 60)).clip(max=10**6))[::-1]
    paths, heap, least = huffman(counts), sorted(counts.tolist()), 0
    while len(heap) > 1:
        joined = heapq.heappop(heap) + heapq.heappop(heap)
        least += joined
        heapq.heappush(heap, joined)
    assert counts @ np.diff(paths.offsets) == least
    yes = random.random(len(counts))
    each = (paths.of(word) for word in range(len(counts)))
    assert sum(np.where(a, yes[f], 1 - yes[f]).prod() for f, a in each) == pytest.approx(1)


def test_the_defaults_learn_from_a_few_sentences():
    text = corpus_of(story(0, 12))
    losses = train(text, EmbeddingSettings(), Progress(threads=1)).record.facts["losses"]
    assert losses[-1][1] < 0.7 * losses[0][1]
    by_hand = train(text, EmbeddingSettings(method="svd", textbook=True), Progress()).vectors
    assert by_hand.matrix.shape[1] == 2 and by_hand.neighbours(0, 1)[0].similarity > 0.5


def test_a_chinese_word_that_was_cut_is_told_of():
    model = train(corpus_of("人工智能很好。" * 9), EmbeddingSettings(epochs=1), Progress())
    with pytest.raises(UserError, match=r"read as 人工 \+ 智能"):
        model.find("人工智能")

import math

import numpy as np
import pytest
import torch

from core.lm.completion import complete
from core.lm.trail import Trail
from core.messages import UserError
from core.neural.inside import attention, influence, reach
from core.neural.settings import NeuralSettings
from core.neural.train import train
from core.progress import Progress
from core.text.tokenizer import corpus_of
from tests.helpers import assert_adds_up, story


@pytest.fixture(scope="module")
def model(stories):
    settings = NeuralSettings(arch="transformer", epochs=3, size=16, heads=2, learning_rate=0.02)
    return train(stories, settings, Progress(threads=1))


def test_influence_is_the_change_in_the_models_own_score(model):
    found = influence(model, "Some cod swim under")
    assert (found.target, found.tokens) == ("cold", ["Some", "cod", "swim", "under"])
    blanked = model.advance(model.start(), ["Some", "zzz", "swim", "under"])
    assert found.without[1] == pytest.approx(math.exp(model.score(blanked, [["cold"]])[0]), 1e-4)
    assert found.bits.argmax() == 3
    assert_adds_up(found.explain(3), math.log2(found.probability / found.without[3]))
    assert influence(model, "Some cod", "Fly over").target == "fly"
    with pytest.raises(UserError, match="Type some words"):
        influence(model, " ")


def test_attention_looks_only_back_and_sums_to_one(model):
    found = attention(model, "The owls fly")
    assert found.tokens == ["<s>", "The", "owls", "fly"] and found.weights.shape == (2, 2, 4, 4)
    assert found.weights.sum(3) == pytest.approx(1, abs=1e-5)
    assert not np.triu(found.weights, 1).any()
    for head in (None, 1):
        assert_adds_up(found.explain(1, head, 3, 2), found.matrix(1, head)[3, 2])


def test_sizes_and_gradients_explain_themselves(model):
    assert_adds_up(model.explain_size(), model.weight_count)
    for layer in model.network.layers():
        assert_adds_up(layer.explain(), layer.width)
    found = reach("A name", model, corpus_of(story(99)), Progress())
    assert found.shares[0] == 1 > found.shares[20]
    assert_adds_up(found.explain(5), found.lengths[4] / found.lengths[0])


def test_hidden_states_are_those_that_predict(model):
    sentences = [["The", "owls"], [], ["Some", "zebra", "swim", "under"]]
    found = model.hidden_states(sentences, Progress())
    assert [one.shape for one in found] == [(2, 16), (0, 16), (4, 16)]
    state = model.advance(model.start(), sentences[2][:3])
    assert torch.allclose(torch.from_numpy(found[2][2]), state.summary, atol=1e-5)


def test_typing_reads_only_what_is_new_and_suggests_the_same(model):
    text, trail, steps = story(5, 4), Trail(), []
    typed = [text[:end] for end in (*range(len(text)), *range(len(text), len(text) - 15, -1))]
    afresh = [complete(model, one, 3).suggestions for one in typed]
    hook = model.network.register_forward_pre_hook(lambda _, given: steps.append(len(given[0])))
    for one, expected in zip(typed, afresh, strict=True):
        found = complete(model, one, 3, trail).suggestions
        assert [p for _, p in found] == pytest.approx([p for _, p in expected], rel=1e-3)
    hook.remove()
    assert max(steps) <= 2 and sum(steps) < len(typed)

"""Each architecture against its paper's equations, or against torch's own modules."""

import math

import numpy as np
import pytest
import torch

from core.neural.architectures import ARCHITECTURES
from core.neural.model import build_network
from core.neural.probes import gradient_lengths, without_each
from core.neural.settings import NeuralSettings
from core.neural.softmax import SampledSoftmax, rows_of
from core.neural.training.dropout import Dropout

SYMBOLS, SIZE, STEPS, ROWS = 11, 6, 9, 2


def tiny(arch, **changes):
    shape = {"size": SIZE, "layers": 2, "window": 3, "heads": 3, "context": 4} | changes
    network = build_network(SYMBOLS, NeuralSettings(arch=arch, **shape)).double()
    random = torch.Generator().manual_seed(0)
    for weight in network.requires_grad_(False).parameters():
        weight.uniform_(-0.6, 0.6, generator=random)
    return network


def some_ids(seed=0):
    return torch.from_numpy(np.random.default_rng(seed).integers(SYMBOLS, size=(STEPS, ROWS)))


def test_the_fixed_window_is_bengios_formula():
    network, ids = tiny("nnlm", direct=True, tied=False), some_ids()
    c, u, b, w, h, d = (
        network.state_dict()[name].numpy()
        for name in ("embeddings", "outputs", "bias", "direct", "hidden.weight", "hidden.bias")
    )
    x = c[ids[-3:, 1]].ravel()
    found = network.logits(network.read(ids)[0])[-1, 1]
    assert found.numpy() == pytest.approx(b + w @ x + u @ np.tanh(d + h @ x))


def test_the_rnn_is_torchs():
    network, ids = tiny("rnn"), some_ids()
    peer = torch.nn.RNN(SIZE, SIZE, 2).double().requires_grad_(False)
    for weights, inputs, u in zip(peer.all_weights, network.inputs, network.recurrent, strict=True):
        for theirs, ours in zip(weights, (inputs.weight, u, inputs.bias, 0), strict=True):
            theirs[:] = ours
    assert torch.allclose(network.read(ids)[0], peer(network.embeddings[ids])[0])


def test_the_lstm_follows_its_equations():
    network, ids = tiny("lstm"), some_ids()
    inputs = network.embeddings[ids[:, 0]]
    for w, u, *biases in network.cell.all_weights:
        h, c, outputs = torch.zeros(SIZE).double(), 0, []
        for x in inputs:
            i, f, g, o = (w @ x + u @ h + sum(biases)).chunk(4)
            c = f.sigmoid() * c + i.sigmoid() * g.tanh()
            outputs.append(h := o.sigmoid() * c.tanh())
        inputs = torch.stack(outputs)
    assert torch.allclose(network.read(ids)[0][:, 0], inputs)


def test_the_transformer_is_torchs_with_a_penalty_on_distance():
    network, ids = tiny("transformer"), some_ids()
    mask = torch.full((3, STEPS, STEPS), -math.inf).double()
    for head, slope in enumerate((1, 2**-2.5, 2**-5)):
        for row in range(STEPS):
            for column in range(max(row - 3, 0), row + 1):
                mask[head, row, column] = -slope * (row - column)
    x = network.embeddings[ids] * SIZE**0.5
    for block in network.blocks:
        peer = torch.nn.TransformerEncoderLayer(SIZE, 3, 4 * SIZE, 0.0, "gelu", norm_first=True)
        peer.double().requires_grad_(False)
        peer.norm1, peer.norm2 = block.before_attention, block.before_feeding
        peer.linear1, peer.linear2, peer.self_attn.out_proj = block.widen, block.narrow, block.merge
        peer.self_attn.in_proj_weight[:] = torch.cat(
            [block.queries.weight, block.keys_values.weight]
        )
        peer.self_attn.in_proj_bias[:] = torch.cat([block.queries.bias, block.keys_values.bias])
        x = peer(x, mask.repeat(ROWS, 1, 1))
    assert torch.allclose(network.read(ids)[0], network.last(x), atol=1e-6)


@pytest.mark.parametrize("arch", ARCHITECTURES)
@pytest.mark.parametrize("seed", range(4))
def test_reading_in_pieces_gives_the_same_so_nothing_sees_ahead(arch, seed):
    network, ids = tiny(arch, window=seed + 1), some_ids(seed)
    cuts = np.unique(np.random.default_rng(seed).integers(1, STEPS, 3)).tolist()
    memory, parts = (), []
    for piece in ids.tensor_split(cuts):
        summaries, memory = network.read(piece, memory)
        parts.append(summaries)
    assert torch.allclose(torch.cat(parts), network.read(ids)[0])
    assert all(len(part) <= 3 and part.shape[1] == ROWS for part in memory)


@pytest.mark.parametrize("arch", ["nnlm", "rnn", "lstm"])
def test_the_layers_list_every_weight_once(arch):
    network = tiny(arch, tied=False, direct=True)
    listed = sum(math.prod(shape) for one in network.layers() for _, shape in one.weights)
    assert listed == sum(weight.numel() for weight in network.parameters())


def test_a_linear_rnns_gradient_shrinks_by_its_recurrent_weight():
    network = tiny("rnn", layers=1)
    network.embeddings *= 1e-6  # where tanh is a straight line
    network.inputs[0].bias[:] = 0
    network.recurrent[0][:] = 0.5 * torch.eye(SIZE)
    lengths = gradient_lengths(network, some_ids().T.numpy())
    assert lengths / lengths[0] == pytest.approx(0.5 ** np.arange(STEPS - 1))


def test_nothing_outside_a_fixed_window_matters():
    network, ids = tiny("nnlm"), [1, 2, 3, 4, 5]
    whole, *blanked = without_each(network, ids, range(5), 0, 7)
    assert [one == pytest.approx(whole) for one in blanked] == [True, True, False, False, False]
    assert np.count_nonzero(gradient_lengths(network, some_ids().T.numpy())) == 3


def test_dropout_silences_its_share_and_keeps_the_mean():
    values = Dropout(0.25, np.random.default_rng(0))(torch.ones(200, 101))
    assert (values == 0).double().mean() == pytest.approx(0.25, abs=0.01)
    assert values.mean() == pytest.approx(1, abs=0.015)


def test_rows_add_their_gradient_to_the_tables():
    table = torch.zeros(4, 2, requires_grad=True)
    table.grad = torch.ones(4, 2)
    rows_of(table, torch.tensor([3, 1, 3]), shared=False).sum().backward()
    assert table.grad[:, 0].tolist() == [1, 2, 1, 3]


def test_a_small_vocabulary_gets_the_full_softmax():
    network, targets = tiny("lstm").float(), some_ids(1).ravel()
    summaries = network.read(some_ids())[0].flatten(0, 1)
    softmax, random = SampledSoftmax(np.arange(1.0, SYMBOLS + 1)), np.random.default_rng(0)
    full = torch.nn.functional.cross_entropy(network.logits(summaries), targets)
    found = softmax.loss(network, summaries, targets.numpy(), random, shared=False)
    assert found.item() == pytest.approx(full.item())

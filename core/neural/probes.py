"""Measurements of a network at work: which tokens mattered, and how far gradients reach."""

from collections.abc import Sequence

import numpy as np
import torch

from core.neural.networks.base import Network
from core.neural.networks.transformer import Transformer
from core.neural.threads import torch_threads


@torch_threads(1)
@torch.no_grad()
def without_each(
    network: Network, ids: Sequence[int], places: Sequence[int], blank: int, target: int
) -> np.ndarray:
    """P(target) after the ids as they are, and then with each of the places in turn blanked."""
    batch = torch.tensor(ids)[:, None].repeat(1, len(places) + 1)  # T × B
    batch[list(places), range(1, len(places) + 1)] = blank
    summaries = network.read(batch)[0][-1]
    return network.logits(summaries).double().softmax(1)[:, target].numpy()


@torch_threads(1)
@torch.enable_grad()
def gradient_lengths(network: Network, runs: np.ndarray) -> np.ndarray:
    """How hard the loss on each run's last id pulls at the vector 1, 2, … places before it.

    It is the length of that gradient, as a mean over the runs.
    """
    ids = torch.from_numpy(runs.T).long()  # (T + 1) × B
    vectors = network.embeddings[ids[:-1]].requires_grad_()
    logits = network.logits(network(vectors, ())[0][-1])
    loss = torch.nn.functional.cross_entropy(logits, ids[-1], reduction="sum")
    (gradient,) = torch.autograd.grad(loss, vectors)
    return gradient.double().norm(dim=2).mean(1).flip(0).numpy()


@torch_threads(1)
def attention_weights(network: Network, ids: Sequence[int]) -> np.ndarray | None:
    """Layers × heads × T × T; None if the network has no attention."""
    if not isinstance(network, Transformer):
        return None
    layers = network.attend(network.embeddings[list(ids)][:, None], ())[2]
    return np.array([one[0].numpy() for one in layers])

"""A network's first weights."""

import torch
from torch import Tensor, nn


@torch.no_grad()
def start_weights(network: nn.Module, log_frequencies: Tensor, random: torch.Generator) -> None:
    """Start as the unigram model, so that no step is spent on learning word frequencies."""
    for name, weight in network.named_parameters():
        if name == "bias":
            weight.copy_(log_frequencies)
        elif name in ("embeddings", "outputs", "sources", "targets"):
            weight.uniform_(-0.1, 0.1, generator=random)
        elif weight.ndim > 1:
            bound = weight.shape[1] ** -0.5
            weight.uniform_(-bound, bound, generator=random)
        elif "bias" in name:
            weight.zero_()

"""A network's weights as plain arrays, and back."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn


def weights_of(network: nn.Module) -> dict[str, np.ndarray]:
    return {name: tensor.numpy() for name, tensor in network.state_dict().items()}


def load_weights(network: nn.Module, arrays: Mapping[str, np.ndarray]) -> None:
    try:
        network.load_state_dict({k: torch.from_numpy(arrays[k]) for k in network.state_dict()})
    except RuntimeError as error:
        raise ValueError("the weights do not fit the network") from error

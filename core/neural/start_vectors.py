"""Starting a network's table from word vectors of any length."""

from typing import Protocol

import numpy as np
import torch

from core.messages import UserError, msg
from core.neural.networks.base import Network
from core.text.vocabulary import Vocabulary

_KEPT_NOISE = 0.3  # so that the directions which short vectors leave unused can be learned


class Vectors(Protocol):
    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def matrix(self) -> np.ndarray: ...


def start_from(network: Network, vocabulary: Vocabulary, vectors: Vectors, seed: int) -> int:
    """Returns how many words had a vector. The others keep their random ones.

    The vectors are centred, cut to their main directions if they are too long, and turned into the
    network's space by a random rotation, which keeps their angles.
    """
    index = vectors.vocabulary.index
    forms = zip(vocabulary.words, vocabulary.usual, strict=True)
    rows = np.array([index.get(word, index.get(usual, -1)) for word, usual in forms])
    found = np.flatnonzero(rows >= 0)
    if len(found) < 2:
        raise UserError(
            msg("Those word vectors cover none of this text's tokens. Choose others, or none.")
        )
    matrix = _unit(torch.tensor(vectors.matrix[rows[found]], dtype=torch.float32))
    matrix -= matrix.mean(0)
    if matrix.shape[1] > network.size:
        matrix = matrix @ torch.linalg.eigh(matrix.T @ matrix).eigenvectors[:, -network.size :]
    random = torch.Generator().manual_seed(seed)
    turn = torch.linalg.qr(torch.randn(network.size, matrix.shape[1], generator=random)).Q
    with torch.no_grad():
        noise = network.embeddings[found]
        length = noise.norm(dim=1).mean()
        network.embeddings[found] = _unit(matrix @ turn.T) * length + _KEPT_NOISE * noise
    return len(found)


def _unit(matrix: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.normalize(matrix, dim=1)

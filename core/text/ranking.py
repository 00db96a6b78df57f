"""Picking the best few of many scores."""

import numpy as np


def best(scores: np.ndarray, top: int) -> np.ndarray:
    """The indices of the highest scores, highest first. Ties keep their order."""
    if len(scores) > top:
        indices = np.flatnonzero(scores >= np.partition(scores, -top)[-top])
    else:
        indices = np.arange(len(scores))
    return indices[np.argsort(-scores[indices], kind="stable")[:top]]

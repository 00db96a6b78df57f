"""Sorting points into groups by k-means, and naming each group by the words around its hits."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

MOST_GROUPS = 6
_TRIES, _ROUNDS = 8, 20
_FEWEST_IN_A_GROUP = 3  # on average, where their number is chosen
_NAMING_WORDS = 3


def groups_of(points: np.ndarray, count: int | None) -> np.ndarray:
    """Each point's group, the largest first. With no `count`, that of the best silhouette."""
    distinct = len(np.unique(points.round(4), axis=0))
    if count:
        return k_means(points, min(count, distinct))
    most = min(MOST_GROUPS, distinct, len(points) // _FEWEST_IN_A_GROUP)
    tried = [k_means(points, count) for count in range(2, most + 1)]
    return max(tried, key=lambda g: silhouette(points, g), default=np.zeros(len(points), int))


def k_means(points: np.ndarray, count: int) -> np.ndarray:
    """The tightest of a few seeded runs, each from k-means++ centres."""
    from scipy.cluster.vq import ClusterError, kmeans2, vq

    runs = []
    for seed in range(_TRIES if count > 1 else 0):
        try:
            centres = kmeans2(points, count, _ROUNDS, minit="++", missing="raise", seed=seed)[0]
        except ClusterError:  # a group came out empty
            continue
        runs.append(vq(points, centres))
    if not runs:
        return np.zeros(len(points), int)
    groups = min(runs, key=lambda run: (run[1] ** 2).sum())[0]
    return np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups]


def silhouette(points: np.ndarray, groups: np.ndarray) -> float:
    """The mean of (b − a) / max(a, b).

    a is a point's mean distance to its own group, and b that to the nearest other one.
    """
    from scipy.spatial.distance import cdist

    sizes, rows = np.bincount(groups), np.arange(len(points))
    if len(sizes) < 2:
        return 0.0
    sums = cdist(points, points) @ np.eye(len(sizes))[groups]
    own = sums[rows, groups] / np.maximum(sizes[groups] - 1, 1)
    sums[rows, groups] = np.inf
    other = (sums / sizes).min(1)
    return float(((other - own) / np.maximum(own, other) * (sizes[groups] > 1)).mean())


def telling_words(contexts: Sequence[set[str]], groups: np.ndarray) -> list[list[str]]:
    """For each group, the words that most of its contexts have, and fewest of the others'."""
    everywhere, names = Counter(word for words in contexts for word in words), []
    for group, size in enumerate(np.bincount(groups).tolist()):
        counts = Counter(word for words in compress(contexts, groups == group) for word in words)
        scores = {
            word: count * math.log(count / size / (everywhere[word] / (len(contexts) + 1)))
            for word, count in counts.items()
        }
        names.append(sorted(scores, key=lambda word: (-scores[word], word))[:_NAMING_WORDS])
    return names

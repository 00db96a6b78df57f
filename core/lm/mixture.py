"""Scoring text with several language models at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.lm.protocol import LanguageModel


class Member(NamedTuple):
    model: LanguageModel
    weight: float


def mixed_scores(
    members: Sequence[Member], words: Sequence[str], windows: np.ndarray, first: int
) -> np.ndarray:
    """For each window, ln P of its words from column `first` on. See `LanguageModel.score_windows`.

    Each word's probability is the weighted mean of the members that predict it. Every member pays
    for the words that it does not know, so they need share neither a vocabulary nor a unit. One
    that is wrong about a word costs the others no more than its weight.
    """
    shape = len(windows), windows.shape[1] - first
    sums, weights = np.zeros(shape), np.zeros(shape)
    for model, weight in members:
        scores = model.score_windows(words, windows, first)
        speaks = ~np.isnan(scores)
        sums += weight * np.exp(scores, out=np.zeros(shape), where=speaks)
        weights += weight * speaks
    means = np.divide(sums, weights, out=np.ones(shape), where=weights > 0)
    return np.log(np.maximum(means, np.finfo(float).tiny)).sum(1)


def windows_of(*parts: Sequence[Sequence[str]]) -> tuple[list[str], np.ndarray, int]:
    """The arguments for `mixed_scores`. Row i joins the i-th of each part; the first is context."""
    index: dict[str, int] = {}
    blocks = []
    for runs in parts:
        different = dict.fromkeys(map(tuple, runs))
        places = {run: [index.setdefault(w, len(index)) for w in run] for run in different}
        width = max(map(len, places), default=0)
        padded = {run: ids + [-1] * (width - len(ids)) for run, ids in places.items()}
        blocks.append(
            np.array([padded[tuple(run)] for run in runs], np.int32).reshape(len(runs), width)
        )
    return list(index), np.hstack(blocks), blocks[0].shape[1]

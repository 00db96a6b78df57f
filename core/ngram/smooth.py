"""Smoothing: counts and a method go in, and each node's share and weight come out."""

import dataclasses
import functools
from typing import NamedTuple

import numpy as np

from core.ngram.counts import Counts
from core.ngram.method import Method, Parameters
from core.progress import Progress


class Smoothed(NamedTuple):
    shares: np.ndarray
    weights: np.ndarray
    parameters: list[list[float]]  # of each order


def smooth(counts: Counts, method: Method, chosen: Parameters, progress: Progress) -> Smoothed:
    # A back-off weight divides by what the lower order has left, which may be 1 − 0.9999999.
    precision = np.float64 if method.needs_lower else np.float32
    shares, weights = np.zeros(counts.levels[-1], precision), np.ones(counts.levels[-2], precision)
    suffixes = counts.suffixes(progress.part(0, 0.1)) if method.needs_lower else None

    def fit(order: int) -> list[float]:
        return method.fit((counts.contexts(*b) for b in counts.batches(order)), order, chosen)

    def weigh(parameters: Parameters, batch: tuple[slice, bool]) -> None:
        run, h = batch[0], counts.contexts(*batch)
        if suffixes is not None:
            h = dataclasses.replace(h, lower=shares[suffixes[counts.below(run)]])
        shares[counts.below(run)], weights[run] = method.weigh(h, parameters)

    fitted = progress.part(0.1, 0.25).map(fit, range(1, counts.order + 1))
    done = 0.25 + 0.75 * counts.levels / counts.levels[-1]
    for order, parameters in enumerate(fitted, 1):
        stage = progress.part(*done[order : order + 2])
        stage.map(functools.partial(weigh, parameters), list(counts.batches(order)))
    return Smoothed(shares, weights, fitted)

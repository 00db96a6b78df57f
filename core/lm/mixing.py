"""Choosing a mixture's weights on validation text, by expectation maximisation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.lm.mixed_model import MixedModel, Part, caches_on, weighted_mean
from core.lm.perplexity import perplexity_of
from core.lm.symbols import Symbols
from core.messages import UserError, msg
from core.progress import Progress
from core.text.corpus import Corpus

HALF_LIVES = (30, 100, 300, 1000)
_MOST_TOKENS = 100_000
_MOST_ROUNDS, _SETTLED = 200, 1e-5
_LEAST_WEIGHT = 1e-4  # no member is ruled out for good by a text that never needed it


class Tuned(NamedTuple):
    weights: Sequence[float]
    half_life: float | None
    tokens: int  # of the validation text that were read
    perplexity: float  # of the mixture there
    alone: Sequence[float | None]  # of each part; None if it finds something impossible


def tune(
    symbols: Symbols, parts: tuple[Part, ...], cached: bool, validation: Corpus, progress: Progress
) -> Tuned:
    if not symbols.reading.has_words(validation):
        raise UserError(
            msg("A mixture is tuned on validation text, and there is none. Hold some text out.")
        )
    progress.update(0, msg("Scoring the validation text"))
    stream = symbols.reading.read(validation, progress.part(0, 0))
    ids = symbols.encode_stream(stream)[: _MOST_TOKENS + 1]
    own = MixedModel(symbols, parts, (), None).parts_on(ids, progress.part(0, 0.8))
    with np.errstate(divide="ignore"):
        alone = perplexity_of(np.log(own).sum(1), own.shape[1])
    own = np.maximum(own, 1e-300)
    progress.update(0.8, msg("Tuning"))
    tried = []
    for half_life in HALF_LIVES if cached else (None,):
        caches = [caches_on(ids, half_life, progress.part(0.9, 0.9))] if half_life else []
        weights, value = best_weights(np.vstack([own, *caches]), progress)
        finite = [float(one) if np.isfinite(one) else None for one in alone]
        tried.append(Tuned(weights.tolist(), half_life, own.shape[1], value, finite))
    return min(tried, key=lambda one: one.perplexity)


def best_weights(probabilities: np.ndarray, progress: Progress) -> tuple[np.ndarray, float]:
    """For members × tokens, with NaN where a member is silent. Also the perplexity they give.

    Each round scales a weight by the credit that its member earned, over the credit that it would
    have earned by being as good as the mixture. The perplexity never rises.
    """
    speaks, values = (~np.isnan(probabilities)).astype(float), np.nan_to_num(probabilities)
    weights = np.full(len(values), 1 / len(values))
    for _ in range(_MOST_ROUNDS):
        progress.check()
        earned, due = values @ (1 / (weights @ values)), speaks @ (1 / (weights @ speaks))
        before, weights = weights, np.maximum(weights * earned / (due + 1e-300), _LEAST_WEIGHT)
        weights /= weights.sum()
        if np.abs(weights - before).max() < _SETTLED:
            break
    total = np.log(weighted_mean(weights.tolist(), probabilities)).sum()
    return weights, float(perplexity_of(total, values.shape[1]))

"""Choosing k and the interpolation weights, by the perplexity of a validation text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from core.explanation import Explanation, Step, Table, working
from core.lm.perplexity import perplexity_of
from core.messages import Message, msg
from core.ngram.counts import Contexts, Counts
from core.ngram.method import Method, Parameters
from core.ngram.settings import HIGHEST_K, LOWEST_K, NgramSettings
from core.ngram.smoothing import METHODS, Interpolation
from core.ngram.trie import TOO_LONG
from core.progress import Progress

Curve = list[tuple[float, float]]

_MOST_PLACES = 400_000
_RUN = 2_000
_MOST_ROUNDS = 60
_LEAST_PART = 1e-6  # no order is ruled out for good by a validation text that never needed it


@dataclass(frozen=True)
class Tuning:
    values: Sequence[float]  # those in use
    by_hand: bool
    tokens: int = 0  # the validation text's predictions
    perplexity: float = 0.0  # that the values give there
    curve: Sequence[Sequence[float]] = ()  # what was tried, and its perplexity

    @property
    def notes(self) -> list[Message]:
        untuned = msg("No text was held out to tune the smoothing on, so it has default values.")
        return [] if self.by_hand or self.tokens else [untuned]


class Knob(NamedTuple):
    label: Message
    value: float
    position: float  # of its slider, from 0 to 1


class Evidence:
    """The counts that a validation text meets. Each of its places is a context of its own."""

    def __init__(self, counts: Counts, ids: np.ndarray) -> None:
        step = _RUN * math.ceil(len(ids) / _MOST_PLACES)  # a long text is sampled, in runs
        runs = [ids[max(at - counts.order, 0) : at + _RUN] for at in range(1, len(ids), step)]
        fresh = [min(_RUN, len(ids) - at) for at in range(1, len(ids), step)]
        looked = [
            np.stack(counts.look_up(run))[:, :, -size:]
            for run, size in zip(runs, fresh, strict=True)
        ]
        contexts, ngrams = np.concatenate(looked, axis=2)
        lengths = (contexts != TOO_LONG).sum(0)
        self.places = len(lengths)
        self.orders = [
            Contexts(
                offsets=np.arange(self.places + 1),
                counts=counts.counts[ngrams[n]] * (ngrams[n] >= 0),
                continuations=np.zeros(0),
                times=counts.counts[contexts[n]] * (contexts[n] >= 0).astype(float),
                longest=lengths == n + 1,
                choices=counts.choices,
            )
            for n in range(counts.order)
        ]

    def parts(self, method: Method, values: Parameters) -> np.ndarray:
        """What 1 / V, and then each order, adds to the probability at each place."""
        parts = np.full((len(self.orders) + 1, self.places), 1 / self.orders[0].choices)
        for n, h in enumerate(self.orders, 1):
            parts[n], weights = method.weigh(h, method.fit([h], n, values))
            parts[:n] *= weights
        return parts


def _perplexity(parts: np.ndarray) -> float:
    with np.errstate(divide="ignore"):
        return float(perplexity_of(np.log(parts.sum(0)).sum(), parts.shape[1]))


class Tuner:
    """How one method's values are searched for, and how sliders move them."""

    across: Message  # what the curve's horizontal axis shows
    logarithmic: bool
    about: Message

    def default(self, settings: NgramSettings, order: int) -> list[float]:
        raise NotImplementedError

    def search(self, evidence: Evidence, progress: Progress) -> tuple[list[float], Curve]:
        raise NotImplementedError

    def knobs(self, values: Parameters) -> list[Knob]:
        raise NotImplementedError

    def moved(self, values: Parameters, knob: int, position: float) -> list[float]:
        raise NotImplementedError

    def change(self, values: Parameters) -> dict[str, Any]:
        """For `Settings.updated`. With no values, it goes back to automatic."""
        raise NotImplementedError

    def explain(self, tuning: Tuning) -> Explanation:
        loss = math.log(tuning.perplexity)
        rows = tuple((knob.label, knob.value) for knob in self.knobs(tuning.values))
        steps = (
            Step(msg("Predictions in the validation text"), "N", "", tuning.tokens),
            Step(msg("Their mean surprise"), "H = −Σ ln P(w | h) / N", "", loss),
            Step(
                msg("Perplexity"),
                "exp(H)",
                working("exp({})", loss) if math.isfinite(loss) else "",
                tuning.perplexity,
            ),
        )
        table = Table(msg("The values in use"), (msg("Name"), msg("Value")), rows)
        title = msg("Validation perplexity")
        return Explanation(title, tuning.perplexity, steps, (table,), (self.about,))


class KTuner(Tuner):
    across, logarithmic = msg("k"), True
    about = msg(
        "Too small a k leaves almost nothing for unseen n-grams; too large a k drowns the counts. "
        "Tuning takes the lowest point between."
    )

    def default(self, settings: NgramSettings, order: int) -> list[float]:
        return [0.5]

    def search(self, evidence: Evidence, progress: Progress) -> tuple[list[float], Curve]:
        tried: dict[float, float] = {}
        low, high = LOWEST_K, HIGHEST_K
        for points in (17, 7):  # the whole range, then around its best point
            ks = [float(f"{k:.3g}") for k in np.geomspace(low, high, points)]
            found = progress.map(lambda k: _perplexity(evidence.parts(METHODS["add-k"], [k])), ks)
            tried |= zip(ks, found, strict=True)
            at = int(np.argmin(found))
            low, high = ks[max(at - 1, 0)], ks[min(at + 1, points - 1)]
        return [min(tried, key=tried.__getitem__)], sorted(tried.items())

    def knobs(self, values: Parameters) -> list[Knob]:
        position = math.log(values[0] / LOWEST_K) / math.log(HIGHEST_K / LOWEST_K)
        return [Knob(msg("k"), values[0], position)]

    def moved(self, values: Parameters, knob: int, position: float) -> list[float]:
        return [float(f"{LOWEST_K * (HIGHEST_K / LOWEST_K) ** position:.2g}")]

    def change(self, values: Parameters) -> dict[str, Any]:
        return {"k": values[0] if values else None}


class WeightTuner(Tuner):
    """Expectation maximisation: an order keeps the part that it explains of what reaches it."""

    across, logarithmic = msg("Round of tuning"), False
    about = msg(
        "Tuning starts from equal weights. In each round, every order gets as much weight as it "
        "explained of the validation text in the round before (expectation maximisation)."
    )

    def default(self, settings: NgramSettings, order: int) -> list[float]:
        uniform = 0.0 if settings.textbook else 0.01
        return [uniform, *[(1 - uniform) / order] * order]

    def search(self, evidence: Evidence, progress: Progress) -> tuple[list[float], Curve]:
        size = len(evidence.orders) + 1
        weights, curve = [1 / size] * size, Curve()
        while True:
            progress.update(len(curve) / _MOST_ROUNDS)
            parts = evidence.parts(METHODS["interpolation"], weights)
            curve.append((len(curve), _perplexity(parts)))
            if len(curve) > _MOST_ROUNDS or (
                len(curve) > 1 and curve[-1][1] > 0.9998 * curve[-2][1]
            ):
                return weights, curve
            parts /= parts.sum(0)
            reaching, old, weights = parts[0].copy(), weights, [1.0]
            for n, h in enumerate(evidence.orders, 1):
                reaching += parts[n]
                reached = reaching.sum(where=h.times > 0)
                mu = parts[n].sum() / reached if reached else Interpolation.mu(old[: n + 1])
                mu = float(np.clip(mu, _LEAST_PART, 1 - _LEAST_PART))
                weights = [*(weight * (1 - mu) for weight in weights), mu]

    def knobs(self, values: Parameters) -> list[Knob]:
        labels = [msg("1 / V"), *(msg("Order {order}", order=n) for n in range(1, len(values)))]
        return list(map(Knob, labels, values, values, strict=True))

    def moved(self, values: Parameters, knob: int, position: float) -> list[float]:
        """The other weights make room, in proportion."""
        others = np.delete(values, knob)
        others = others if others.any() else np.ones(len(others))
        return np.insert(others * (1 - position) / others.sum(), knob, position).tolist()

    def change(self, values: Parameters) -> dict[str, Any]:
        return {"weights": tuple(values)}


TUNERS: dict[str, Tuner] = {"add-k": KTuner(), "interpolation": WeightTuner()}


def tune(
    counts: Counts, settings: NgramSettings, validation: np.ndarray | None, progress: Progress
) -> Tuning | None:
    """None if the method has nothing to tune. Values that the user has set are only measured."""
    if not (tuner := TUNERS.get(settings.smoothing)):
        return None
    by_hand = list(settings.chosen)
    if validation is None or settings.textbook:
        return Tuning(by_hand or tuner.default(settings, counts.order), bool(by_hand))
    evidence = Evidence(counts, validation)
    best, curve = tuner.search(evidence, progress)
    perplexity = _perplexity(evidence.parts(METHODS[settings.smoothing], by_hand or best))
    return Tuning(by_hand or best, bool(by_hand), evidence.places, perplexity, curve)

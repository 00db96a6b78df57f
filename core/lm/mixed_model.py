"""A weighted mean of language models and caches, which is a language model itself."""

import functools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.explanation import Explanation, Step, working
from core.lm import cache
from core.lm.protocol import State
from core.lm.symbol_model import SymbolModel
from core.lm.symbols import Symbols
from core.lm.unknown import spelling_log_probabilities
from core.messages import Message, UserError, msg
from core.progress import Progress
from core.text.vocabulary import Vocabulary

_CACHED_PER_BATCH = 20_000


class Part(NamedTuple):
    """A model, seen through the symbols of a mixture."""

    name: Message | str
    model: SymbolModel
    ids: np.ndarray  # its own id for each symbol
    shares: np.ndarray  # of its probability of that id, what falls to the symbol


class Mixed(NamedTuple):
    states: tuple[State, ...]
    history: tuple[int, ...]


def joined(models: Sequence[tuple[Message | str, SymbolModel]]) -> tuple[Symbols, tuple[Part, ...]]:
    """The symbols of a mixture are all that any of its models knows.

    A model gives a word that it lacks P(unknown) × P(spelling), and the unknown word what is left.
    """
    first = models[0][1]
    for name, model in models:
        if problem := why_not_mixed(first, model):
            raise UserError(msg("“{name}” cannot be mixed in. {why}", name=name, why=problem))
    counts: Counter[str] = Counter()
    usual: dict[str, str] = {}
    for _, model in models:
        known = model.symbols.vocabulary
        for word, count, form in zip(known.words, known.counts.tolist(), known.usual, strict=True):
            counts[word] = max(counts[word], count)
            usual.setdefault(word, form)
    words = [word for word, _ in counts.most_common()]
    totals = np.array([counts[word] for word in words], np.int64)
    symbols = Symbols(first.reading, Vocabulary(words, totals, [usual[word] for word in words]))
    return symbols, tuple(_part(name, model, symbols) for name, model in models)


def why_not_mixed(first: object, other: object) -> Message | None:
    if not (isinstance(first, SymbolModel) and isinstance(other, SymbolModel)):
        return msg("It has no fixed list of tokens.")
    if not (other.normalised and other.predicts_ends):
        return msg("Its probabilities do not sum to one over the tokens and the sentence end.")
    if other.reading != first.reading:
        return msg("The models must have the same unit, view and tokeniser settings.")
    return None


def _part(name: Message | str, model: SymbolModel, symbols: Symbols) -> Part:
    own = model.symbols
    ids = np.append(own.ids_of(symbols.vocabulary), [own.unknown, own.boundary]).astype(np.int32)
    lacking, shares = np.flatnonzero(ids[:-2] == own.unknown), np.ones(len(symbols))
    words = [symbols.vocabulary.words[i] for i in lacking.tolist()]
    shares[lacking] = np.exp(spelling_log_probabilities(words))
    shares[symbols.unknown] = max(1 - shares[lacking].sum(), 1e-9)
    return Part(name, model, ids, shares)


def weighted_mean(weights: Sequence[float], probabilities: np.ndarray) -> np.ndarray:
    """Of the rows. Where one is NaN it drops out, and the other weights are scaled up."""
    column = np.asarray(weights)[:, None]
    speaks = ~np.isnan(probabilities)
    return (column * probabilities).sum(0, where=speaks) / (column * speaks).sum(0)


@dataclass(frozen=True, eq=False)
class MixedModel(SymbolModel):
    symbols: Symbols
    parts: tuple[Part, ...]
    weights: tuple[float, ...]  # of the parts, and then of the caches
    half_life: float | None  # of a cached token's vote; None for no caches

    @property
    def crosses_sentences(self) -> bool:  # type: ignore[override]
        return bool(self.half_life) or any(part.model.crosses_sentences for part in self.parts)

    @property
    def names(self) -> list[Message | str]:
        return [*(part.name for part in self.parts), *(cache.NAMES if self.half_life else ())]

    def start(self) -> Mixed:
        return Mixed(tuple(part.model.start() for part in self.parts), ())

    def advance_ids(self, state: Mixed, ids: Sequence[int]) -> Mixed:
        states = (
            part.model.advance_ids(own, part.ids[list(ids)].tolist())
            for part, own in zip(self.parts, state.states, strict=True)
        )
        return Mixed(tuple(states), (*state.history, *ids)[-cache.WINDOW - cache.ORDERS :])

    def distribution(self, state: Mixed) -> np.ndarray:
        return weighted_mean(self.weights, self._distributions(state))

    def score_ids(self, state: Mixed, continuations: Sequence[Sequence[int]]) -> np.ndarray:
        """The mean is taken token by token. Continuations that begin alike share that work."""
        scores = np.zeros(len(continuations))
        waiting = [(state, 0, [at for at, ids in enumerate(continuations) if ids])]
        while waiting:
            state, depth, rows = waiting.pop()
            logarithms = _log(self.distribution(state))
            going_on: dict[int, list[int]] = {}
            for at in rows:
                scores[at] += logarithms[continuations[at][depth]]
                if len(continuations[at]) > depth + 1:
                    going_on.setdefault(continuations[at][depth], []).append(at)
            waiting += ((self.advance_ids(state, [i]), depth + 1, r) for i, r in going_on.items())
        return scores

    def score_stream(self, ids: np.ndarray, progress: Progress) -> np.ndarray:
        rows = [self.parts_on(ids, progress.part(0, 0.9))]
        if self.half_life:
            rows.append(caches_on(ids, self.half_life, progress.part(0.9, 1)))
        return _log(weighted_mean(self.weights, np.vstack(rows)))

    def parts_on(self, ids: np.ndarray, progress: Progress) -> np.ndarray:
        """Each part's probability of each id but the first."""
        count, rows = len(self.parts), []
        for at, part in enumerate(self.parts):
            share = progress.part(at / count, (at + 1) / count)
            rows.append(
                np.exp(part.model.score_stream(part.ids[ids], share)) * part.shares[ids[1:]]
            )
        return np.array(rows)

    def score_runs(self, ids: np.ndarray, offsets: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        rows = [
            np.exp(part.model.score_runs(part.ids[ids], offsets, wanted)) * part.shares[ids[wanted]]
            for part in self.parts
        ]
        if self.half_life:
            places = np.flatnonzero(wanted)
            firsts = np.repeat(offsets[:-1], np.diff(offsets))[places].astype(np.int64)
            rows += list(cache.probabilities(ids.astype(np.int32), firsts, places, self._votes))
        return _log(weighted_mean(self.weights, np.array(rows)))

    def explain_id(self, state: Mixed, symbol: int) -> Explanation:
        values = self._distributions(state)[:, symbol].tolist()
        entries = zip(self.names, self.weights, values, strict=True)
        speaking = [entry for entry in entries if not math.isnan(entry[2])]
        steps = [
            Step(msg("{name}", name=name), f"P{number}", "", value)
            for number, (name, _, value) in enumerate(speaking, 1)
        ]
        total, word = sum(weight for _, weight, _ in speaking), self.symbols.name(symbol)
        terms = [number for _, weight, value in speaking for number in (weight / total, value)]
        mean = Step(
            msg("Their weighted mean"),
            f"P({word} | …) = Σ λᵢ × Pᵢ",
            working(" + ".join(["{} × {}"] * len(steps)), *terms),
            float(self.distribution(state)[symbol]),
        )
        silent = msg(
            "A cache with nothing to go on drops out, and the other weights are scaled up."
        )
        title = msg("Probability of “{word}”", word=word)
        return Explanation(title, mean.value, (*steps, mean), (), (silent,) * (total < 0.999_999))

    @functools.cached_property
    def _votes(self) -> np.ndarray:
        return cache.fading(self.half_life or 1)

    def _distributions(self, state: Mixed) -> np.ndarray:
        rows = [
            part.model.distribution(own)[part.ids] * part.shares
            for part, own in zip(self.parts, state.states, strict=True)
        ]
        if self.half_life:
            rows += list(cache.distributions(state.history, len(self.symbols), self._votes))
        return np.array(rows)


def caches_on(ids: np.ndarray, half_life: float, progress: Progress) -> np.ndarray:
    """Each cache's probability of each id but the first, which is a boundary and has no vote."""
    ids, votes = ids.astype(np.int32), cache.fading(half_life)

    def score(first: int) -> np.ndarray:
        places = np.arange(first, min(first + _CACHED_PER_BATCH, len(ids)))
        return cache.probabilities(ids, np.ones(len(places), np.int64), places, votes)

    starts = range(1, len(ids), _CACHED_PER_BATCH)
    return np.hstack([np.zeros((cache.ORDERS, 0)), *progress.map(score, starts)])


def _log(probabilities: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.log(probabilities)

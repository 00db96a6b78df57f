"""N-gram models that were counted and smoothed here, and can show their counts."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.explanation import Explanation, Step
from core.lm.symbols import Symbols
from core.messages import Message, msg
from core.model import Record
from core.ngram.backoff import BackoffModel, History
from core.ngram.counts import Counts
from core.ngram.method import Method, Query, Seen
from core.ngram.settings import NgramSettings
from core.ngram.smooth import smooth
from core.ngram.smoothing import METHODS
from core.ngram.trie import RESET
from core.ngram.tuning import Tuning
from core.progress import Progress
from core.text.reading import Reading


@dataclass(frozen=True, eq=False)
class NgramModel(BackoffModel):
    trie: Counts
    record: Record[NgramSettings]

    @property
    def method(self) -> Method:
        return METHODS[self.record.settings.smoothing]

    @property
    def normalised(self) -> bool:
        return self.method.normalised

    @property
    def backs_off(self) -> bool:
        return self.method.backs_off

    @property
    def unseen_weight(self) -> float:
        return self.method.unseen_weight

    @property
    def choices(self) -> int:
        return self.trie.choices

    @property
    def parameters(self) -> list[list[float]]:
        return self.record.facts["parameters"]

    @functools.cached_property
    def tuning(self) -> Tuning | None:
        found = self.record.facts.get("tuning")
        return Tuning(**found) if found else None

    @property
    def notes(self) -> list[Message]:
        return self.method.notes(self.parameters) + (self.tuning.notes if self.tuning else [])

    def listed(self, nodes: slice | np.ndarray) -> np.ndarray:
        return self.trie.counts[nodes]

    def bytes_each(self, order: int) -> int:
        return super().bytes_each(order) + self.trie.counts.itemsize * (
            1 + (order < self.trie.order)
        )

    def seen(self, context: int, ngram: int, longest: bool = True) -> Seen:
        """The counts at a pair of nodes."""
        run = slice(context, context + 1) if context >= 0 else slice(0, 0)
        place = ngram - self.trie.below(run).start if ngram >= 0 else None
        return Seen(self.trie.contexts(run, longest), place)

    @classmethod
    def from_arrays(
        cls, record: Record[NgramSettings], arrays: Mapping[str, np.ndarray]
    ) -> NgramModel:
        settings = record.settings
        parts = cls.parts(Reading(record.tokens, settings.view, settings.unit), arrays, Counts)
        model = (TextbookModel if settings.textbook else NgramModel)(*parts, record)
        if not len(model.parameters) == settings.order == model.trie.order:
            raise ValueError("the parameters do not fit the order")
        model.notes, model.explain_id((), 0)
        return model

    def _steps(
        self, query: Query, context: int, ngram: int, length: int, longest: bool
    ) -> list[Step]:
        seen = self.seen(context, ngram, longest)
        return self.method.explain(query, seen, self.parameters[length])

    def _legend(self) -> tuple[Message, ...]:
        return (self.method.legend, *self.notes)


class TextbookModel(NgramModel):
    """It has no sentence markers, so a sentence's first words are scored by lower orders."""

    predicts_ends = False

    @functools.cached_property
    def _by_length(self) -> list[NgramModel]:
        """The model for each length of context. The first word's probability is count / N."""
        settings, models = self.record.settings, []
        for order in range(1, self.trie.order):
            lower = settings.updated({"smoothing": "mle"}) if order == 1 else settings
            record = dataclasses.replace(self.record, settings=lower)
            counts = self.trie.cut(order)
            models.append(
                smoothed(self.symbols, counts, record, self.tuning, Progress(), NgramModel)
            )
        return [
            *models,
            NgramModel(self.symbols, self.trie, self.shares, self.weights, self.record),
        ]

    def advance_ids(self, state: History, ids: Sequence[int]) -> History:
        return tuple(i for i in super().advance_ids(state, ids) if i != self.symbols.boundary)

    def distribution(self, state: History) -> np.ndarray:
        probabilities = self._by_length[len(state)].distribution(state)
        probabilities[self.choices :] = 0
        return probabilities

    def log_probabilities(self, ids: np.ndarray) -> np.ndarray:
        ids, places = self.as_counted(ids), np.arange(len(ids))
        lengths = places - 1 - np.maximum.accumulate(np.where(ids == RESET, places, -1))
        scores = [model.log_probabilities(ids) for model in self._by_length]
        return np.choose(lengths, scores, mode="clip")

    def explain_id(self, state: History, symbol: int) -> Explanation:
        convention = msg(
            "Textbook mode: there are no sentence markers and no unknown word, V is the number of "
            "different words, and the first word's probability is count / N. A context counts "
            "even where it ends a sentence, so what follows it may sum to less than one."
        )
        if symbol == self.symbols.boundary:
            step = Step(msg("The end of a sentence is not scored"), "", "", 1)
            return Explanation(step.label, 1, (step,), notes=(convention,))
        explanation = self._by_length[len(state)].explain_id(state, symbol)
        return dataclasses.replace(explanation, notes=(*explanation.notes, convention))


def smoothed(
    symbols: Symbols,
    counts: Counts,
    record: Record[NgramSettings],
    tuning: Tuning | None,
    progress: Progress,
    kind: type[NgramModel] | None = None,
) -> NgramModel:
    """The model that the record's settings make of some counts."""
    settings = record.settings
    chosen = tuning.values if tuning else settings.chosen
    shares, weights, parameters = smooth(counts, METHODS[settings.smoothing], chosen, progress)
    facts: dict = {"parameters": parameters} | ({"tuning": vars(tuning)} if tuning else {})
    facts |= {name: record.facts[name] for name in ("seconds",) if name in record.facts}
    kind = kind or (TextbookModel if settings.textbook else NgramModel)
    return kind(symbols, counts, shares, weights, dataclasses.replace(record, facts=facts))

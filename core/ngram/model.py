"""An n-gram model that was counted and smoothed here, and can show its counts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.explanation import Explanation, Step, working
from core.messages import Message, msg
from core.model import Record
from core.ngram.backoff import BackoffModel
from core.ngram.settings import NgramSettings
from core.ngram.smoothing import METHODS, Method, Query
from core.text.reading import Reading


@dataclass(frozen=True, eq=False)
class NgramModel(BackoffModel):
    record: Record[NgramSettings]

    @property
    def method(self) -> Method:
        return METHODS[self.record.settings.smoothing]

    @property
    def notes(self) -> list[Message]:
        return self.method.notes(self.record.facts["parameters"])

    @property
    def ngram_counts(self) -> list[int]:
        """How many different n-grams of each order were seen."""
        unigrams = np.count_nonzero(self.trie.counts[1 : self.trie.levels[2]])
        return [int(unigrams), *np.diff(self.trie.levels)[2:].tolist()]

    def explain_size(self) -> Explanation:
        counts = self.ngram_counts
        steps = [
            Step(msg("Seen, of order {order}", order=order), "", "", count)
            for order, count in enumerate(counts, 1)
        ]
        total = working(" + ".join(["{}"] * len(counts)), *counts)
        return Explanation(
            msg("Different n-grams"),
            sum(counts),
            (*steps, Step(msg("All orders together"), "", total, sum(counts))),
            notes=(msg("The marks for a sentence's start and end count as tokens."),),
        )

    @classmethod
    def from_arrays(cls, record: Record[NgramSettings], arrays: Mapping[str, np.ndarray]) -> Self:
        reading = Reading(record.tokens, record.settings.view, record.settings.unit)
        if len(record.facts["parameters"]) != record.settings.order:
            raise ValueError("the parameters do not fit the order")
        return cls(*cls.parts(reading, arrays), record)

    def _steps(self, query: Query, order: int) -> list[Step]:
        return self.method.explain(query, self.record.facts["parameters"][order - 1])

    def _legend(self) -> tuple[Message, ...]:
        return (self.method.legend, *self.notes)

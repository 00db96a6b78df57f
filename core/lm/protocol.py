"""What every language model offers, and so what every use may count on."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from core.explanation import Explanation
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.reading import Reading

END = "\n"
"""Stands for the end of a sentence among words. No token can equal it."""

State = Any
"""A model's memory of a context. It never changes, and belongs to the caller."""


class Suggestion(NamedTuple):
    word: str
    probability: float


class CorpusScore(NamedTuple):
    """Natural logarithms, with each unknown word scored as the one unknown symbol."""

    log_probabilities: np.ndarray  # of each prediction, sentence ends included
    unknown: int
    spelling_cost: float  # the log-probability that spelling out the unknown words would add


@runtime_checkable
class LanguageModel(Protocol):
    """It speaks in tokens as they are written, and keeps its ids to itself."""

    @property
    def reading(self) -> Reading:
        """Its tokeniser settings, view and unit."""
        ...

    @property
    def normalised(self) -> bool: ...

    @property
    def crosses_sentences(self) -> bool: ...

    def start(self) -> State:
        """The state at the start of a text."""
        ...

    def advance(self, state: State, words: Sequence[str]) -> State: ...

    def score(self, state: State, continuations: Sequence[Sequence[str]]) -> np.ndarray:
        """ln P(continuation | state) for each. Unknown words pay for their spelling."""
        ...

    def next_words(self, state: State, prefix: str = "", top: int = 10) -> list[Suggestion]:
        """The likeliest next words that begin with `prefix`, in their usual forms."""
        ...

    def score_corpus(self, corpus: Corpus, progress: Progress) -> CorpusScore:
        """Score a corpus that was loaded with `reading.tokens`."""
        ...

    def explain(self, state: State, word: str) -> Explanation:
        """How P(word | state), as `score` gives it, comes about."""
        ...

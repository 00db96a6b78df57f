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
UNKNOWN = "\t"
"""Stands for any word outside the vocabulary, with no spelling to pay for."""

State = Any
"""A model's memory of a context. It never changes, and belongs to the caller."""


class Suggestion(NamedTuple):
    word: str
    probability: float


class CorpusScore(NamedTuple):
    """Natural logarithms, with each unknown word scored as the one unknown symbol."""

    log_probabilities: np.ndarray  # of each prediction, sentence ends included
    unknown: np.ndarray  # a mask of those that are unknown words
    documents: np.ndarray  # offsets into the predictions
    characters: int  # of the tokens as the model reads them, and one for each sentence end
    spelling_cost: float  # the log-probability that spelling out the unknown words would add
    impossible: str  # the first n-gram that has the probability 0, if one has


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

    @property
    def predicts_ends(self) -> bool:
        """If not, END only clears the context, and has the probability 1."""
        ...

    def knows(self, word: str) -> bool: ...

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

    def next_pieces(self, state: State) -> tuple[Sequence[str], np.ndarray]:
        """All that it can predict in one step, END and UNKNOWN included, with the probabilities.

        A piece is a word or a `Character`, and may stand wherever a word may.
        """
        ...

    def score_corpus(self, corpus: Corpus, progress: Progress, apart: bool = False) -> CorpusScore:
        """Score a corpus that was loaded with `reading.tokens`; `apart`, each document afresh."""
        ...

    def explain(self, state: State, word: str) -> Explanation:
        """How P(word | state), as `score` gives it, comes about."""
        ...

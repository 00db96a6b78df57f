"""A trie with the counts of its n-grams, as smoothing sees it."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from core.ngram.trie import Trie
from core.text.ranges import sum_groups


@dataclass(frozen=True, eq=False)
class Contexts:
    """Some contexts h of one length, with the n-grams `h w` of each, grouped by `offsets`."""

    offsets: np.ndarray
    counts: np.ndarray  # c(h w)
    continuations: np.ndarray  # the number of different words seen before `h w`
    times: np.ndarray  # c(h)
    longest: bool | np.ndarray  # no word can stand before h: it is full, or starts the sentence
    choices: int  # V
    empty: bool = False  # h has no words
    lower: np.ndarray = field(default_factory=lambda: np.zeros(0))  # P(w | shorter h), if needed

    @functools.cached_property
    def kinds(self) -> np.ndarray:
        """For each context, how many different words followed it."""
        return self.total(self.counts > 0)

    def total(self, values: np.ndarray) -> np.ndarray:
        """For each context, the sum over its n-grams."""
        return sum_groups(values, self.offsets, np.float64)

    def each(self, values: np.ndarray) -> np.ndarray:
        """For each n-gram, its context's value."""
        return np.repeat(values, np.diff(self.offsets))


@dataclass(frozen=True, eq=False)
class Counts(Trie):
    counts: np.ndarray
    continuations: np.ndarray  # none for the highest order

    @property
    def marked(self) -> bool:
        """Whether the ends of sentences were counted."""
        return bool(self.counts[self.symbols])

    @property
    def choices(self) -> int:
        """V. Without sentence marks there is no unknown word either."""
        return self.symbols - (0 if self.marked else 2)

    def cut(self, order: int) -> Counts:
        """The counts of a lower order, which share these arrays."""
        inner, end = self.levels[order : order + 2]
        return Counts(
            self.levels[: order + 2],
            self.words[:end],
            self.children[: inner + 1],
            self.counts[:end],
            self.continuations[:inner],
        )

    def contexts(self, run: slice, longest: bool) -> Contexts:
        ngrams = self.below(run)
        return Contexts(
            self.children[run.start : run.stop + 1].astype(np.int64) - ngrams.start,
            self.counts[ngrams],
            self.continuations[ngrams],
            self.counts[run].astype(float),
            longest,
            self.choices,
            empty=(run.start, run.stop) == (0, 1),
        )

    def batches(self, order: int) -> Iterator[tuple[slice, bool]]:
        """The contexts of the n-grams of one order, in runs, as arguments for `contexts`."""
        first, end = int(self.levels[order - 1]), int(self.levels[order])
        opening = end if order == 1 else self.symbols  # the first context that starts a sentence
        for _ in range(order - 2):
            opening = int(self.children[opening])
        for start, stop, longest in ((first, opening, order == self.order), (opening, end, True)):
            for run in self.runs(start, stop):
                yield run, longest

    def check(self) -> None:
        super().check()
        if (self.counts.shape, self.continuations.shape) != (self.words.shape, (self.levels[-2],)):
            raise ValueError("the counts do not fit the trie")

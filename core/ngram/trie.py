"""N-gram counts as sorted arrays, and the kernels that look n-grams up in them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.kernel import kernel
from core.text.ranges import batches, sum_groups

RESET = -1
"""In a run of ids to score: forget all context."""

_NGRAMS_PER_BATCH = 500_000


@dataclass(frozen=True, eq=False)
class Contexts:
    """Some contexts h of one length, with the n-grams `h w` of each, grouped by `offsets`."""

    nodes: slice
    ngrams: slice
    offsets: np.ndarray
    counts: np.ndarray  # c(h w)
    continuations: np.ndarray  # the number of different words seen before `h w`
    longest: bool  # no word can stand before h: it has the full length, or starts the sentence
    symbols: int  # V

    def total(self, values: np.ndarray) -> np.ndarray:
        """For each context, the sum over its n-grams."""
        return sum_groups(values, self.offsets, np.float64)

    def each(self, values: np.ndarray) -> np.ndarray:
        """For each n-gram, its context's value."""
        return np.repeat(values, np.diff(self.offsets))


@dataclass(frozen=True, eq=False)
class Trie:
    """Node 0 is the empty context; then come all unigrams, all bigrams and so on, each sorted.

    Every symbol has a unigram node, 1 + its id. The last symbol is the sentence boundary, so the
    n-grams that start a sentence are the last of their order. Nodes of the highest order have no
    entry in `children` or `continuations`.
    """

    levels: np.ndarray  # the n-grams of order n are the nodes levels[n] to levels[n + 1]
    words: np.ndarray  # the last word of each node's n-gram
    children: np.ndarray  # a node's extensions are the nodes children[i] to children[i + 1]
    counts: np.ndarray
    continuations: np.ndarray

    @property
    def order(self) -> int:
        return len(self.levels) - 2

    @property
    def symbols(self) -> int:
        return int(self.levels[2] - self.levels[1])

    def find(self, ids: tuple[int, ...]) -> int:
        """The node of an n-gram, or -1 if it was never seen."""
        node = 0
        for word in ids:
            node = child(self.words, self.children, node, word)
        return node

    def contexts(self, first: int, end: int, longest: bool) -> Contexts:
        offsets = self.children[first : end + 1].astype(np.int64)
        ngrams = slice(offsets[0], offsets[-1])
        return Contexts(
            slice(first, end),
            ngrams,
            offsets - offsets[0],
            self.counts[ngrams],
            self.continuations[ngrams],
            longest,
            self.symbols,
        )

    def batches(self, order: int) -> Iterator[tuple[int, int, bool]]:
        """The contexts of the n-grams of one order, in runs, as arguments for `contexts`."""
        first, end = int(self.levels[order - 1]), int(self.levels[order])
        opening = end if order == 1 else self.symbols  # the first context that starts a sentence
        for _ in range(order - 2):
            opening = int(self.children[opening])
        for start, stop, longest in ((first, opening, order == self.order), (opening, end, True)):
            for a, b in batches(self.children[start : stop + 1], _NGRAMS_PER_BATCH):
                yield start + a, start + b, longest

    def check(self) -> None:
        """Refuse arrays on which the kernels would read out of bounds."""
        nodes, inner = self.levels[-1], self.levels[-2]
        if not (
            len(self.words) == len(self.counts) == nodes
            and len(self.children) - 1 == len(self.continuations) == inner
            and np.array_equal(self.children[self.levels[:-1]], self.levels[1:])
            and np.all(self.children[:-1] <= self.children[1:])
            and 0 <= self.words.min() <= self.words.max() < self.symbols
        ):
            raise ValueError("the trie's arrays do not fit together")


@kernel
def child(words: np.ndarray, children: np.ndarray, node: int, word: int) -> int:
    """The node that extends a node by a word, or -1."""
    if node <= 0:
        return 1 + word if node == 0 else -1
    low, end = np.int64(children[node]), np.int64(children[node + 1])
    size = end - low
    while size > 1:
        half = size >> 1
        low += half * (words[low + half] <= word)
        size -= half
    return int(low) if low < end and words[low] == word else -1


@kernel
def log_probabilities(
    words: np.ndarray,
    children: np.ndarray,
    shares: np.ndarray,
    weights: np.ndarray,
    order: int,
    ids: np.ndarray,
) -> np.ndarray:
    """ln P(w | h) for each id, where P(w | h) = share(h w) + weight(h) × P(w | shorter h)."""
    symbols = children[1] - 1
    result = np.zeros(len(ids))
    contexts = np.full(order + 1, -1, np.int64)  # the node of the last n ids, for each n
    contexts[0] = 0
    for i, word in enumerate(ids):
        if word == RESET:
            contexts[1:] = -1
            continue
        probability, context = 1.0 / symbols, 0
        for n in range(1, order + 1):
            node = child(words, children, context, word)
            if context >= 0:
                probability = weights[context] * probability + (shares[node] if node >= 0 else 0)
            context, contexts[n] = contexts[n], node
        if word == symbols - 1:
            contexts[2:] = -1
        result[i] = np.log(probability)
    return result

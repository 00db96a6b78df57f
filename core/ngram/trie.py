"""N-grams as sorted arrays, and the kernels that look them up and score them."""

from dataclasses import dataclass

import numpy as np

from core.kernel import kernel
from core.progress import Progress
from core.text.ranges import batches

RESET = -1
"""In a run of ids to score: forget all context."""
UNSEEN = -1
"""In place of a node: the trie lacks this n-gram."""
TOO_LONG = -2
"""In place of a node: the n-gram would reach back past the start of its sentence."""

_NGRAMS_PER_BATCH = 200_000
_SEARCHES_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class Trie:
    """Node 0 is the empty context; then come all unigrams, all bigrams and so on, each sorted.

    Every symbol has a unigram node, 1 + its id. The last symbol is the sentence boundary, so the
    n-grams that start a sentence are the last of their order. Nodes of the highest order have no
    entry in `children`.
    """

    levels: np.ndarray  # the n-grams of order n are the nodes levels[n] to levels[n + 1]
    words: np.ndarray  # the last word of each node's n-gram
    children: np.ndarray  # a node's extensions are the nodes children[i] to children[i + 1]

    @property
    def order(self) -> int:
        return len(self.levels) - 2

    @property
    def symbols(self) -> int:
        return int(self.levels[2] - self.levels[1])

    def level(self, order: int) -> slice:
        return slice(int(self.levels[order]), int(self.levels[order + 1]))

    def extend(self, nodes: np.ndarray, ids: np.ndarray) -> np.ndarray:
        """The node that extends each node by its id, or UNSEEN."""
        found = np.empty(len(ids), np.int64)
        _extend(self.words, self.children, nodes.astype(np.int64), ids.astype(np.int32), found)
        return found

    def look_up(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """At [n, i]: the node of the n ids before place i, and of those with id i after them."""
        return _look_up(self.words, self.children, self.order, ids)

    def last(self, ids: tuple[int, ...]) -> list[tuple[int, int]]:
        """The nodes of the last id's context and n-gram, for each length of context."""
        contexts, ngrams = self.look_up(np.array(ids, np.int32))
        return list(zip(contexts[: len(ids), -1].tolist(), ngrams[:, -1].tolist(), strict=False))

    def parents(self, nodes: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.children, nodes.astype(np.uint32), "right") - 1

    def ngrams(self, nodes: np.ndarray, order: int) -> np.ndarray:
        """The ids of some nodes of one order, a row for each."""
        rows = np.empty((len(nodes), order), np.int32)
        for column in reversed(range(order)):
            rows[:, column], nodes = self.words[nodes], self.parents(nodes)
        return rows

    def runs(self, first: int, end: int) -> list[slice]:
        """A range of contexts, in runs that have about equally many extensions."""
        spans = batches(self.children[first : end + 1], _NGRAMS_PER_BATCH)
        return [slice(first + a, first + b) for a, b in spans]

    def below(self, contexts: slice) -> slice:
        """The extensions of a run of contexts."""
        return slice(int(self.children[contexts.start]), int(self.children[contexts.stop]))

    def spread(self, values: np.ndarray, contexts: slice) -> np.ndarray:
        """For each extension of a run of contexts, its context's value."""
        return np.repeat(values, np.diff(self.children[contexts.start : contexts.stop + 1]))

    def suffixes(self, progress: Progress) -> np.ndarray:
        """For each node, that of its n-gram without the first word. Counting makes them all."""
        suffixes = np.zeros(self.levels[-1], np.uint32)

        def link(run: slice) -> None:
            ngrams = self.below(run)
            suffixes[ngrams] = self.extend(self.spread(suffixes[run], run), self.words[ngrams])

        for n in range(1, self.order):
            stage = progress.part((n - 1) / self.order, n / self.order)
            stage.map(link, self.runs(*self.levels[n : n + 2].tolist()))
        return suffixes

    def check(self) -> None:
        """Refuse arrays on which the kernels would read out of bounds."""
        if not (
            (self.words.dtype, self.children.dtype) == (np.int32, np.uint32)
            and self.words.shape == (self.levels[-1],)
            and self.children.shape == (self.levels[-2] + 1,)
            and self.levels[:2].tolist() == [0, 1]
            and np.array_equal(self.children[self.levels[:-1]], self.levels[1:])
            and np.all(self.children[:-1] <= self.children[1:])
            and self.words.view(np.uint32).max() < self.symbols
        ):
            raise ValueError("the trie's arrays do not fit together")


@kernel
def _extend(
    words: np.ndarray, children: np.ndarray, nodes: np.ndarray, ids: np.ndarray, found: np.ndarray
) -> None:
    """Many binary searches take a step each in turn, so that their waits for memory overlap.

    For that, the reads have loops of their own, and choices are made by arithmetic, not branches.
    """
    u = np.uint64
    width = min(len(ids), _SEARCHES_AT_ONCE)
    places, lows, sizes = np.empty(width, u), np.empty(width, u), np.empty(width, u)
    probes = np.empty(width, np.int64)
    for first in range(0, len(ids), _SEARCHES_AT_ONCE):
        searches = open_ = u(0)
        for i in range(u(first), u(min(first + _SEARCHES_AT_ONCE, len(ids)))):
            found[i] = 1 + ids[i] if nodes[i] == 0 else min(nodes[i], UNSEEN)
            places[searches] = i
            searches += u(nodes[i] > 0)
        for k in range(searches):
            node = u(nodes[places[k]])
            lows[k], sizes[k] = children[node], children[node + u(1)] - children[node]
        for k in range(searches):
            size = min(sizes[k], u(ids[places[k]] + 1))  # ids ascend from 0: it is no further in
            places[open_], lows[open_], sizes[open_] = places[k], lows[k], size
            open_ += u(size > 0)
        while open_:
            searches, open_ = open_, u(0)
            for k in range(searches):
                probes[k] = words[lows[k] + (sizes[k] >> u(1))]
            for k in range(searches):
                i, half = places[k], sizes[k] >> u(1)
                above = probes[k] - ids[i]
                upper = u((above - 1) >> 63)  # all ones to go on in the upper half, else none
                low, size = lows[k] + (half & upper), half + (sizes[k] & u(1) & upper)
                places[open_], lows[open_], sizes[open_] = i, low, size
                found[i] = np.int64(low) | (above | -above) >> 63  # UNSEEN unless they are equal
                open_ += u((half > 0) & (above != 0))


@kernel
def _look_up(
    words: np.ndarray, children: np.ndarray, order: int, ids: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    boundary = children[1] - 2
    contexts = np.empty((order, len(ids)), np.int64)
    ngrams = np.empty((order, len(ids)), np.int64)
    for n in range(order):
        for i in range(len(ids)):
            if ids[i] == RESET or (n > 0 and i == 0) or (n > 1 and ids[i - 1] == boundary):
                contexts[n, i] = TOO_LONG
            else:
                contexts[n, i] = ngrams[n - 1, i - 1] if n else 0
        _extend(words, children, contexts[n], ids, ngrams[n])
    return contexts, ngrams


@kernel
def probabilities(
    contexts: np.ndarray,
    ngrams: np.ndarray,
    shares: np.ndarray,
    weights: np.ndarray,
    uniform: float,
    backs_off: bool,
    unseen_weight: float,
) -> np.ndarray:
    """The recursion of `core.ngram.method`, for each place that was looked up."""
    result = np.empty(contexts.shape[1])
    for i in range(len(result)):
        result[i] = uniform if contexts[0, i] == 0 else 1
    for n in range(len(contexts)):
        for i in range(len(result)):
            context, ngram = contexts[n, i], ngrams[n, i]
            if context != TOO_LONG:
                share = shares[max(ngram, 0)] * (ngram > 0)
                weight = weights[max(context, 0)] if context >= 0 else unseen_weight
                result[i] = share + weight * result[i] * (not backs_off or share == 0)
    return result

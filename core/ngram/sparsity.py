"""How few of the possible n-grams a model has seen."""

from typing import NamedTuple

import numpy as np

from core.explanation import Explanation, Step, working
from core.messages import Message, msg
from core.ngram.backoff import BackoffModel
from core.ngram.train import encoded
from core.ngram.trie import TOO_LONG
from core.progress import Progress
from core.text.corpus import Corpus

_IDS_PER_BATCH = 100_000
_BYTES_PER_NUMBER = 4


class Sparsity(NamedTuple):
    """Of one order."""

    order: int
    choices: int
    seen: int
    bytes_each: int
    held_out: int  # the n-grams of the held-out text, each time that they occur
    new: int  # those of them that were never seen

    @property
    def possible(self) -> float:
        return float(self.choices) ** self.order

    @property
    def stored(self) -> int:
        return self.seen * self.bytes_each

    @property
    def full_table(self) -> float:
        return self.possible * _BYTES_PER_NUMBER

    @property
    def new_share(self) -> float:
        return self.new / self.held_out if self.held_out else np.nan

    def explain_possible(self) -> Explanation:
        return _explanation(
            msg("Possible {order}-grams", order=self.order),
            Step(msg("Different tokens"), "V", "", self.choices),
            self._possible(),
        )

    def explain_seen(self) -> Explanation:
        share = working("{} / {}", self.seen, self.possible)
        return _explanation(
            msg("Different {order}-grams seen", order=self.order),
            self._possible(),
            Step(
                msg("The share of those that were seen"), "S / Vⁿ", share, self.seen / self.possible
            ),
            self._seen(),
        )

    def explain_stored(self) -> Explanation:
        label = msg("Bytes for each: its last word, its numbers, and a link to longer n-grams")
        total = working("{} × {}", self.seen, self.bytes_each)
        return _explanation(
            msg("Bytes that the seen {order}-grams take", order=self.order),
            self._seen(),
            Step(label, "b", "", self.bytes_each),
            Step(msg("Bytes in all"), "S × b", total, self.stored),
        )

    def explain_full_table(self) -> Explanation:
        total = working("{} × {}", self.possible, _BYTES_PER_NUMBER)
        return _explanation(
            msg("Bytes that a table of all {order}-grams would take", order=self.order),
            self._possible(),
            Step(msg("With one number of four bytes for each"), "Vⁿ × 4", total, self.full_table),
        )

    def explain_new_share(self) -> Explanation:
        share = working("{} / {}", self.new, self.held_out)
        return _explanation(
            msg("Held-out {order}-grams that were never seen", order=self.order),
            Step(msg("In the held-out text, each time that they occur"), "N", "", self.held_out),
            Step(msg("Those that the training text lacks"), "U", "", self.new),
            Step(
                msg("The share that would get 0 without smoothing"), "U / N", share, self.new_share
            ),
        )

    def _possible(self) -> Step:
        power = working("{}^{}", self.choices, self.order)
        return Step(msg("Any token could stand in each place"), "Vⁿ", power, self.possible)

    def _seen(self) -> Step:
        return Step(msg("Different n-grams in the training text"), "S", "", self.seen)


def _explanation(title: Message, *steps: Step) -> Explanation:
    return Explanation(title, steps[-1].value, steps)


def sparsity(model: BackoffModel, held_out: Corpus | None, progress: Progress) -> list[Sparsity]:
    trie, tallies = model.trie, np.zeros((model.trie.order, 2), np.int64)
    ids = encoded(model.symbols, held_out, progress)

    def tally(first: int) -> np.ndarray:
        assert ids is not None
        start = max(first - trie.order, 0)
        looked_up = trie.look_up(model.as_counted(ids[start : first + _IDS_PER_BATCH]))
        contexts, ngrams = (nodes[:, first - start :] for nodes in looked_up)
        there, seen = contexts != TOO_LONG, (ngrams > 0) & (model.listed(ngrams) > 0)
        return np.column_stack([there.sum(1), (there & ~seen).sum(1)])

    if ids is not None:
        tallies += sum(progress.map(tally, range(1, len(ids), _IDS_PER_BATCH)))
    return [
        Sparsity(n, model.choices, seen, model.bytes_each(n), *tallies[n - 1].tolist())
        for n, seen in enumerate(model.ngram_counts, 1)
    ]

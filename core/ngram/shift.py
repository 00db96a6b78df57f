"""Where smoothing moves the probability after one context."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.explanation import Explanation, Step, working
from core.lm.completion import words_of
from core.messages import msg
from core.ngram.backoff import History
from core.ngram.model import NgramModel
from core.ngram.smoothing import METHODS
from core.text.ranking import best

_SHOWN = 40


class Row(NamedTuple):
    symbol: int
    word: str
    times: int
    before: float
    after: float


@dataclass(frozen=True)
class Shift:
    model: NgramModel
    state: History
    context: str
    times: int  # how often the context was seen
    rows: list[Row]  # the likeliest words, before or after
    unseen: int  # how many symbols never followed the context
    to_seen: float  # what all the others have after smoothing
    to_unseen: float

    def explain_before(self, row: Row) -> Explanation:
        share = working("{} / {}", row.times, self.times) if self.times else ""
        steps = (
            Step(msg("Times “{word}” followed the context", word=row.word), "c", "", row.times),
            Step(msg("Times its context was seen"), "N", "", self.times),
            Step(msg("The relative frequency"), "c / N", share, row.before),
        )
        title = msg("“{word}” before smoothing", word=row.word)
        return Explanation(title, row.before, steps, notes=(METHODS["mle"].legend,))

    def explain_after(self, row: Row) -> Explanation:
        return self.model.explain_id(self.state, row.symbol)

    def explain_unseen(self) -> Explanation:
        total = self.to_seen + self.to_unseen
        steps = (
            Step(msg("Tokens that never followed this context"), "", "", self.unseen),
            Step(msg("What all tokens have after smoothing"), "Σ P", "", total),
            Step(msg("What those that did follow it keep"), "K", "", self.to_seen),
            Step(
                msg("The rest, which was 0 before smoothing"),
                "Σ P − K",
                working("{} − {}", total, self.to_seen) if self.to_unseen > 0.01 * total else "",
                self.to_unseen,
            ),
        )
        title = msg("Moved to unseen tokens")
        return Explanation(title, self.to_unseen, steps, notes=(self.model.method.legend,))


def shift(model: NgramModel, text: str) -> Shift:
    state = model.advance(model.start(), words_of(model, text))
    node, trie = model.trie.last((*state, 0))[-1][0], model.trie
    counts, times = np.zeros(trie.symbols, np.int64), 0
    if node >= 0:
        ngrams, times = trie.below(slice(node, node + 1)), int(trie.counts[node])
        counts[trie.words[ngrams]] = trie.counts[ngrams]
    before, after = counts / max(times, 1), model.distribution(state)
    likeliest = np.maximum(before, after)
    rows = [
        Row(i, model.symbols.name(i), int(counts[i]), float(before[i]), float(after[i]))
        for i in best(likeliest[: model.choices], _SHOWN).tolist()
    ]
    seen = counts > 0
    masses = float(after[seen].sum()), float(after[~seen].sum())
    context = model.symbols.context_name(state)
    return Shift(model, state, context, times, rows, model.choices - int(seen.sum()), *masses)

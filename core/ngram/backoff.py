"""Queries on a trie with a share and a weight for its nodes, however those were found."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.explanation import Explanation, Step, working
from core.lm.symbol_model import SymbolModel
from core.lm.symbols import Symbols
from core.messages import Message, msg
from core.ngram.method import Query
from core.ngram.trie import RESET, Trie, probabilities
from core.progress import Progress
from core.text.reading import Reading
from core.text.vocabulary import Vocabulary

History = tuple[int, ...]
_IDS_PER_BATCH = 30_000


@dataclass(frozen=True, eq=False)
class BackoffModel(SymbolModel):
    """As it stands, it backs off as ARPA files do. Its state is the sentence's last few ids."""

    symbols: Symbols
    trie: Trie
    shares: np.ndarray
    weights: np.ndarray

    crosses_sentences = False

    @property
    def backs_off(self) -> bool:
        return True

    @property
    def unseen_weight(self) -> float:
        return 1.0

    @property
    def choices(self) -> int:
        """V."""
        return len(self.symbols)

    @property
    def reach(self) -> int:
        return self.trie.order - 1

    @property
    def notes(self) -> list[Message]:
        """What the user should know about it."""
        return []

    @property
    def ngram_counts(self) -> list[int]:
        """How many different n-grams of each order it holds."""
        orders = range(1, self.trie.order + 1)
        return [int(np.count_nonzero(self.listed(self.trie.level(n)))) for n in orders]

    @functools.cached_property
    def evidence(self) -> int:
        return super().evidence or len(self.trie.words)

    def listed(self, nodes: slice | np.ndarray) -> np.ndarray:
        """Above 0 for a node with an n-gram of its own, and the higher the commoner it is."""
        return self.shares[nodes]

    def bytes_each(self, order: int) -> int:
        """What an n-gram takes. Those of the highest order are no contexts."""
        context = self.trie.children.itemsize + self.weights.itemsize
        return self.trie.words.itemsize + self.shares.itemsize + context * (order < self.trie.order)

    def as_counted(self, ids: np.ndarray) -> np.ndarray:
        """Ids with boundaries, ready to be looked up."""
        return ids if self.predicts_ends else np.where(ids == self.symbols.boundary, RESET, ids)

    def start(self) -> History:
        return self.advance_ids((), [self.symbols.boundary])

    def advance_ids(self, state: History, ids: Sequence[int]) -> History:
        history = (*state, *ids)[-self.reach :] if self.reach else ()
        while self.symbols.boundary in history[1:]:
            history = history[1:]
        return history

    def distribution(self, state: History) -> np.ndarray:
        result = np.full(len(self.symbols), 1 / self.choices)
        for context, _ in self.trie.last((*state, 0)):
            result *= self._weight(context)
            if context >= 0:
                ngrams = self.trie.below(slice(context, context + 1))
                words, shares = self.trie.words[ngrams] if context else ..., self.shares[ngrams]
                result[words] = shares + result[words] * (shares == 0 if self.backs_off else 1)
        return result

    def score_ids(self, state: History, continuations: Sequence[Sequence[int]]) -> np.ndarray:
        ids: list[int] = []
        spans = []
        for continuation in continuations:
            ids += (RESET, *state, *continuation)
            spans.append(slice(len(ids) - len(continuation), len(ids)))
        scores = self.log_probabilities(np.array(ids, np.int32)).tolist()
        return np.array([sum(scores[span]) for span in spans], float)

    def score_stream(self, ids: np.ndarray, progress: Progress) -> np.ndarray:
        scores = np.empty(len(ids))

        def score_batch(first: int) -> None:
            start, end = max(first - self.trie.order, 0), first + _IDS_PER_BATCH
            scores[first:end] = self.log_probabilities(ids[start:end])[first - start :]

        progress.map(score_batch, range(1, len(ids), _IDS_PER_BATCH))
        return scores[1:]

    def score_runs(self, ids: np.ndarray, offsets: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        places = np.flatnonzero(wanted)
        places += np.repeat(np.arange(1, len(offsets)), np.diff(offsets))[places]
        return self.log_probabilities(np.insert(ids, offsets[:-1], RESET))[places]

    def score_ngrams(self, rows: np.ndarray) -> np.ndarray:
        """The log-probability of each row's last id, after the others alone."""
        ids = np.insert(rows, 0, RESET, axis=1)
        return self.log_probabilities(ids.ravel()).reshape(ids.shape)[:, -1]

    def log_probabilities(self, ids: np.ndarray) -> np.ndarray:
        """Of each id after those before it, back to the last boundary or RESET."""
        tables = self.shares, self.weights, 1 / self.choices, self.backs_off, self.unseen_weight
        contexts, ngrams = self.trie.look_up(ids)
        with np.errstate(divide="ignore"):
            return np.log(probabilities(contexts, ngrams, *tables))

    def explain_id(self, state: History, symbol: int) -> Explanation:
        steps: list[Step] = []
        word, probability = self.symbols.name(symbol), 1 / self.choices
        for length, (context, ngram) in enumerate(self.trie.last((*state, symbol))):
            share, lower = float(self.shares[ngram]) if ngram >= 0 else 0.0, probability
            probability = share + self._weight(context) * lower
            if self.backs_off and share:
                steps, probability = [], share
            ids = state[len(state) - length :]
            whole = self.symbols.context_name((*ids, symbol)) if ids else word
            names = self.symbols.context_name(ids), word, whole
            query = Query(*names, share, self._weight(context), lower, probability)
            longest = length == self.reach or ids[:1] == (self.symbols.boundary,)
            steps += self._steps(query, context, ngram, length, longest)
        if not steps:
            label = msg("This method uses only the longest context. Below it, all get the same")
            steps = [query.step(label, "1 / V", "1 / {}", self.choices)]
        title = msg("Probability of “{word}”", word=word)
        if state:
            title = msg("“{word}” after “{context}”", word=word, context=query.context)
        return Explanation(title, probability, tuple(steps), notes=self._legend())

    def explain_size(self) -> Explanation:
        counts = self.ngram_counts
        steps = [
            Step(msg("Seen, of order {order}", order=order), "", "", count)
            for order, count in enumerate(counts, 1)
        ]
        total = working(" + ".join(["{}"] * len(counts)), *counts)
        marks = msg("The marks for a sentence's start and end count as tokens.")
        return Explanation(
            msg("Different n-grams"),
            sum(counts),
            (*steps, Step(msg("All orders together"), "", total, sum(counts))),
            notes=(marks,) if self.predicts_ends else (),
        )

    def arrays(self) -> dict[str, np.ndarray]:
        tables = {"shares": self.shares, "weights": self.weights}
        return vars(self.trie) | tables | self.symbols.vocabulary.arrays()

    @staticmethod
    def parts(
        reading: Reading, arrays: Mapping[str, np.ndarray], kind: type[Trie] = Trie
    ) -> tuple[Symbols, Any, np.ndarray, np.ndarray]:
        """The fields, from what `arrays` gave."""
        symbols = Symbols(reading, Vocabulary.from_arrays(arrays))
        trie = kind(*(arrays[field.name] for field in dataclasses.fields(kind)))
        trie.check()
        shares, weights = arrays["shares"], arrays["weights"]
        if (len(symbols), *shares.shape, *weights.shape) != (trie.symbols, *trie.levels[:-3:-1]):
            raise ValueError("the tables do not fit the trie")
        return symbols, trie, shares, weights

    def _weight(self, context: int) -> float:
        return float(self.weights[context]) if context >= 0 else self.unseen_weight

    def _steps(
        self, query: Query, context: int, ngram: int, length: int, longest: bool
    ) -> list[Step]:
        if query.share:
            label = msg("“{ngram}” is listed with this probability", ngram=query.ngram)
            return [Step(label, query.name, "", query.probability)]
        label = msg("“{ngram}” is not listed: back off", ngram=query.ngram)
        return [query.step(label, "α × P′", "{} × {}", query.weight, query.lower)]

    def _legend(self) -> tuple[Message, ...]:
        return (
            msg(
                "This model lists probabilities, and has no counts. P′ is the probability under "
                "a shorter context, and α the back-off weight of the longer one."
            ),
        )


class InterpolatedModel(BackoffModel):
    """An interpolated model without its counts, which takes less room and is only for scoring."""

    @property
    def backs_off(self) -> bool:
        return False

    @classmethod
    def of(cls, model: BackoffModel) -> InterpolatedModel:
        trie = Trie(model.trie.levels, model.trie.words, model.trie.children)
        return cls(model.symbols, trie, model.shares, model.weights)

    def _steps(
        self, query: Query, context: int, ngram: int, length: int, longest: bool
    ) -> list[Step]:
        label = msg("“{ngram}”: its own share, and a part of the rest", ngram=query.ngram)
        numbers = query.share, query.weight, query.lower
        return [query.step(label, "s + γ × P′", "{} + {} × {}", *numbers)]

    def _legend(self) -> tuple[Message, ...]:
        return (msg("P′ is the probability under a shorter context, and γ its weight."),)

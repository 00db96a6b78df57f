"""Queries on a trie with a share and a weight for its nodes, however those were found."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.explanation import Explanation, Step, working
from core.lm.symbol_model import SymbolModel
from core.lm.symbols import Symbols
from core.messages import Message, msg
from core.ngram.smoothing import Query
from core.ngram.trie import RESET, Trie, log_probabilities
from core.progress import Progress
from core.text.reading import Reading
from core.text.vocabulary import Vocabulary

History = tuple[int, ...]
_IDS_PER_BATCH = 200_000


@dataclass(frozen=True, eq=False)
class BackoffModel(SymbolModel):
    """Its state is the last order − 1 ids of the sentence so far."""

    symbols: Symbols
    trie: Trie
    shares: np.ndarray
    weights: np.ndarray

    crosses_sentences = False

    def start(self) -> History:
        return self.advance_ids((), [self.symbols.boundary])

    def advance_ids(self, state: History, ids: Sequence[int]) -> History:
        length, boundary = self.trie.order - 1, self.symbols.boundary
        history = (*state, *ids)[-length:] if length else ()
        while boundary in history[1:]:
            history = history[1:]
        return history

    def distribution(self, state: History) -> np.ndarray:
        probabilities = np.full(len(self.symbols), 1 / len(self.symbols))
        for length in range(len(state) + 1):
            if (node := self.trie.find(state[len(state) - length :])) >= 0:
                ngrams = slice(*self.trie.children[node : node + 2])
                probabilities *= self.weights[node]
                probabilities[self.trie.words[ngrams]] += self.shares[ngrams]
        return probabilities

    def score_ids(self, state: History, continuations: Sequence[Sequence[int]]) -> np.ndarray:
        ids: list[int] = []
        spans = []
        for continuation in continuations:
            ids += (RESET, *state, *continuation)
            spans.append(slice(len(ids) - len(continuation), len(ids)))
        scores = self._score(np.array(ids, np.int32)).tolist()
        return np.array([sum(scores[span]) for span in spans], float)

    def score_stream(self, ids: np.ndarray, progress: Progress) -> np.ndarray:
        def score_batch(first: int) -> np.ndarray:
            start = max(first - self.trie.order, 0)
            return self._score(ids[start : first + _IDS_PER_BATCH])[first - start :]

        return np.concatenate(progress.map(score_batch, range(1, len(ids), _IDS_PER_BATCH)))

    def explain_id(self, state: History, symbol: int) -> Explanation:
        steps: list[Step] = []
        probability = 1 / len(self.symbols)
        for length in range(len(state) + 1):
            query = self._query(state[len(state) - length :], symbol, probability, state)
            steps += self._steps(query, length + 1)
            probability = query.probability
        title = msg("Probability of “{word}”", word=query.word)
        if state:
            title = msg("“{word}” after “{context}”", word=query.word, context=query.context)
        return Explanation(title, probability, tuple(steps), notes=self._legend())

    def arrays(self) -> dict[str, np.ndarray]:
        tables = {"shares": self.shares, "weights": self.weights}
        return vars(self.trie) | tables | self.symbols.vocabulary.arrays()

    @staticmethod
    def parts(
        reading: Reading, arrays: Mapping[str, np.ndarray]
    ) -> tuple[Symbols, Trie, np.ndarray, np.ndarray]:
        """The fields, from what `arrays` gave."""
        symbols = Symbols(reading, Vocabulary.from_arrays(arrays))
        trie = Trie(*(arrays[field.name] for field in dataclasses.fields(Trie)))
        trie.check()
        shares, weights = arrays["shares"], arrays["weights"]
        if (len(symbols), len(shares), len(weights)) != (trie.symbols, *trie.levels[:-3:-1]):
            raise ValueError("the tables do not fit the trie")
        return symbols, trie, shares, weights

    def _steps(self, query: Query, order: int) -> list[Step]:
        label = msg("“{ngram}”: its own share, and a part of the rest", ngram=query.ngram)
        numbers = working("{} + {} × {}", query.share, query.weight, query.lower)
        return [Step(label, f"{query.name} = s + γ × P′", numbers, query.probability)]

    def _legend(self) -> tuple[Message, ...]:
        return (msg("P′ is the probability under a shorter context, and γ its weight."),)

    def _score(self, ids: np.ndarray) -> np.ndarray:
        trie = self.trie
        return log_probabilities(
            trie.words, trie.children, self.shares, self.weights, trie.order, ids
        )

    def _query(self, context: History, symbol: int, lower: float, state: History) -> Query:
        node, ngram = self.trie.find(context), self.trie.find((*context, symbol))
        span = (node, node + 1) if node >= 0 else (0, 0)
        seen = self.trie.contexts(*span, longest=context == state)
        return Query(
            context=" ".join(self.symbols.name(word, as_context=True) for word in context),
            word=self.symbols.name(symbol),
            seen=seen,
            place=ngram - seen.ngrams.start if ngram >= 0 else None,
            share=float(self.shares[ngram]) if ngram >= 0 else 0.0,
            weight=float(self.weights[node]) if node >= 0 else 1.0,
            lower=lower,
        )

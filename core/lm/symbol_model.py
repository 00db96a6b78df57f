"""The protocol, written once for all models that predict one vocabulary id at a time."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from core.explanation import Explanation, Step, working
from core.lm.by_character import spell_words
from core.lm.protocol import END, CorpusScore, State, Suggestion
from core.lm.symbols import Symbols
from core.lm.unknown import spelling_log_probabilities
from core.messages import msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.ranking import best
from core.text.reading import WORD_END, Reading, Stream


class SymbolModel(ABC):
    """A subclass deals in ids alone. Words, characters and unknown words are handled here."""

    symbols: Symbols
    crosses_sentences = True
    predicts_ends = True

    @property
    def normalised(self) -> bool:
        return True

    @property
    def reach(self) -> int:
        """How many symbols before a prediction to name with it."""
        return 5

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def advance_ids(self, state: State, ids: Sequence[int]) -> State: ...

    @abstractmethod
    def distribution(self, state: State) -> np.ndarray:
        """The probability of every symbol."""

    @abstractmethod
    def score_ids(self, state: State, continuations: Sequence[Sequence[int]]) -> np.ndarray:
        """The log-probability of each continuation, which may be empty."""

    @abstractmethod
    def score_stream(self, ids: np.ndarray, progress: Progress) -> np.ndarray:
        """The log-probability of each id but the first, which is a boundary."""

    @abstractmethod
    def explain_id(self, state: State, symbol: int) -> Explanation: ...

    @property
    def reading(self) -> Reading:
        return self.symbols.reading

    def knows(self, word: str) -> bool:
        return self.symbols.unknown not in self.symbols.encode(word)[0]

    def advance(self, state: State, words: Sequence[str]) -> State:
        ids = [symbol for word in words for symbol in self.symbols.encode(word)[0]]
        return self.advance_ids(state, ids) if ids else state

    def score(self, state: State, continuations: Sequence[Sequence[str]]) -> np.ndarray:
        if not continuations:
            return np.zeros(0)
        encoded = {word: self.symbols.encode(word) for word in set().union(*continuations)}
        ids = [[symbol for word in words for symbol in encoded[word][0]] for words in continuations]
        costs = [sum(encoded[word][1] for word in words) for words in continuations]
        return self.score_ids(state, ids) + np.array(costs)

    def next_words(self, state: State, prefix: str = "", top: int = 10) -> list[Suggestion]:
        prefix = self.reading.form(prefix)
        if self.reading.unit == "character":
            return spell_words(self, state, prefix, top)
        vocabulary, probabilities = self.symbols.vocabulary, self.distribution(state)
        if prefix:
            ids = vocabulary.starting_with(prefix)
            chosen = ids[best(probabilities[ids], top)]
        else:
            chosen = best(probabilities[: len(vocabulary)], top)
        found = (Suggestion(vocabulary.usual[i], float(probabilities[i])) for i in chosen)
        return [one for one in found if one.probability]

    def next_pieces(self, state: State) -> tuple[Sequence[str], np.ndarray]:
        return self.symbols.pieces, self.distribution(state)

    def score_corpus(self, corpus: Corpus, progress: Progress, apart: bool = False) -> CorpusScore:
        stream = self.reading.read(corpus, progress.part(0, 0.01))
        vocabulary, sentences = stream.vocabulary, stream.sentence_offsets
        ours = self.symbols.ids_of(vocabulary)
        ids = self.symbols.encode_stream(stream, ours)
        documents = stream.document_offsets + np.searchsorted(sentences, stream.document_offsets)
        runs = np.unique(documents) if apart and self.crosses_sentences else documents[[0, -1]]
        parts = [
            self.score_stream(ids[a : b + 1], progress.part(a / len(ids), b / len(ids)))
            for a, b in itertools.pairwise(runs.tolist())
        ]
        scores, ids = np.concatenate(parts) if len(parts) > 1 else parts[0], ids[1:]
        impossible = ""
        if scores[at := int(scores.argmin())] == -math.inf:
            impossible = self._ngram_at(stream, at + 1)
        if not self.predicts_ends:
            words = ids != self.symbols.boundary
            scores, ids, documents = scores[words], ids[words], stream.document_offsets
        lengths = np.array([len(word.strip(WORD_END)) for word in vocabulary.words])
        unknown = np.flatnonzero(ours == self.symbols.unknown)
        costs = spelling_log_probabilities([vocabulary.words[i] for i in unknown.tolist()])
        return CorpusScore(
            scores,
            ids == self.symbols.unknown,
            documents,
            int(lengths @ vocabulary.counts) + len(ids) - len(stream.ids),
            float(costs @ vocabulary.counts[unknown]),
            impossible,
        )

    def explain(self, state: State, word: str) -> Explanation:
        ids, cost = self.symbols.encode(word)
        if len(ids) == 1 and not cost:
            return self.explain_id(state, ids[0])
        steps: list[Step] = []
        if len(ids) == 1:
            steps += self.explain_id(state, ids[0]).steps
            factors = [steps[-1].value]
        else:
            for symbol in ids:
                name = self.symbols.name(symbol)
                label = msg("Probability of the character {name} at this point", name=name)
                steps.append(Step(label, f"P({name} | …)", "", self.distribution(state)[symbol]))
                state = self.advance_ids(state, [symbol])
            factors = [step.value for step in steps]
        if cost:
            label = msg("It is outside the vocabulary, so its spelling is paid for")
            steps.append(Step(label, "P(c₁ … cₙ)", "", math.exp(cost)))
            factors.append(steps[-1].value)
        product = working(" × ".join(["{}"] * len(factors)), *factors)
        steps.append(Step(msg("The product, by the chain rule"), "P", product, math.prod(factors)))
        title = msg("Probability of “{word}”", word="</s>" if word == END else word)
        return Explanation(title, steps[-1].value, tuple(steps))

    def _ngram_at(self, stream: Stream, at: int) -> str:
        """A place of the encoded stream, after its context, in the text's own words."""
        own = Symbols(self.reading, stream.vocabulary)
        *context, symbol = own.encode_stream(stream)[max(at - self.reach, 0) : at + 1].tolist()
        while own.boundary in context[self.predicts_ends :]:
            context = context[1:]
        return own.context_name([*context, symbol]) if context else own.name(symbol)

"""A causal pretrained model, such as GPT-2, as a language model of whole words."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING

import numpy as np

from core.explanation import Explanation
from core.lm.protocol import END, UNKNOWN, CorpusScore, Suggestion
from core.messages import UserError, msg
from core.pretrained.explain import explain_word
from core.pretrained.reference import Pretrained
from core.pretrained.search import likeliest_words
from core.pretrained.words import Place, Run
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.forms import plain
from core.text.ranges import offsets_of
from core.text.reading import Reading
from core.text.settings import TokenSettings, View

if TYPE_CHECKING:
    from core.pretrained.reader import Reader

_RUNS_AT_ONCE = 64


class CausalModel(Pretrained):
    reading = Reading(TokenSettings(), View(fold_case=False, fold_width=False))
    normalised = crosses_sentences = predicts_ends = True
    known_words = None
    evidence = 10**9  # at least; a model's files do not say

    @functools.cached_property
    def _reader(self) -> Reader:
        network = self.network  # first, since it says so if the optional packages are missing
        from core.pretrained.reader import Reader

        return Reader(network)

    def knows(self, word: str) -> bool:
        words = self._reader.words
        return words.spells(words.pieces.encode(word))

    def start(self) -> Place:
        return self._reader.words.start

    def advance(self, state: Place, words: Sequence[str]) -> Place:
        """It only notes the pieces. The network reads them when a probability is asked for."""
        return self._reader.words.advance(state, words)

    def score(self, state: Place, continuations: Sequence[Sequence[str]]) -> np.ndarray:
        return np.array([sum(each) for each in self._score_each(state, continuations)], float)

    def score_windows(self, words: Sequence[str], windows: np.ndarray, first: int) -> np.ndarray:
        present = np.array([*(bool(plain(word)) for word in words), False])[windows]
        by_context = defaultdict(list)
        for row, cells in enumerate(np.where(present, windows, -1)[:, :first].tolist()):
            by_context[tuple(words[cell] for cell in cells if cell >= 0)].append(row)
        scores = np.full(present[:, first:].shape, np.nan)
        for context, rows in by_context.items():
            runs = [[words[i] for i in windows[row, first:][present[row, first:]]] for row in rows]
            found = self._score_each(self.advance(self.start(), context), runs)
            for row, each in zip(rows, found, strict=True):
                scores[row, present[row, first:]] = each
        return scores

    def next_words(self, state: Place, prefix: str = "", top: int = 10) -> list[Suggestion]:
        return likeliest_words(self._reader, state, self.reading.form(prefix), top)

    def next_pieces(self, state: Place) -> tuple[Sequence[str], np.ndarray]:
        """It writes in its own pieces. UNKNOWN has those that are only part of a character."""
        words, after = self._reader.words, state.after
        chances = self._reader.next_piece(state.ids)
        chances /= chances @ after.allowed[words.sorts]
        end = chances @ after.ending[words.sorts]
        names, ids = self._writable
        going_on = (chances * after.going_on[words.sorts])[ids]
        return names, np.append(going_on, (max(1 - end - going_on.sum(), 0), end))

    def score_corpus(self, corpus: Corpus, progress: Progress, apart: bool = False) -> CorpusScore:
        forms = list(map(self.reading.form, corpus.types))

        def read(first: int, end: int) -> Iterator[str]:
            for a, b in pairwise(corpus.sentence_offsets[first : end + 1].tolist()):
                if tokens := [forms[i] for i in corpus.ids[a:b].tolist() if forms[i]]:
                    yield from (*tokens, END)

        documents = list(pairwise(corpus.document_offsets.tolist()))
        offsets = offsets_of([sum(1 for _ in read(*span)) for span in documents])
        if not (total := int(offsets[-1])):
            raise UserError(msg("The text has no words, or the settings leave all of them out."))
        texts = documents if apart else [(0, corpus.sentence_count)]
        runs = chain.from_iterable(self._runs(self.start(), read(*span)) for span in texts)
        scores, unknown, cost, done = np.zeros(total), np.zeros(total, bool), 0.0, 0
        while some := list(islice(runs, _RUNS_AT_ONCE)):
            moves = [move for run in some for move in run.moves]
            end = done + len(moves)
            found = self._reader.factors(some, progress.part(done / total, end / total))
            scores[done:end] = [one.total for one in chain.from_iterable(found)]
            unknown[done:end] = [move.unknown for move in moves]
            cost, done = cost + sum(move.cost for move in moves), end
        characters = sum(map(len, read(0, corpus.sentence_count)))
        return CorpusScore(scores, unknown, offsets, characters, cost, "")

    def explain(self, state: Place, word: str) -> Explanation:
        (run,) = self._runs(state, [word])
        ((factors,),) = self._reader.factors([run], Progress())
        texts = [self.network.pieces.texts[piece] for piece in run.moves[0].ids]
        return explain_word(word, run.moves[0], texts, factors, len(state.ids))

    @functools.cached_property
    def _writable(self) -> tuple[list[str], np.ndarray]:
        fragments = self._reader.words.fragments
        return [*fragments, UNKNOWN, END], np.array(list(fragments.values()))

    def _runs(self, state: Place, words: Iterable[str]) -> Iterator[Run]:
        return self._reader.words.runs(state, words)

    def _score_each(self, state: Place, texts: Sequence[Sequence[str]]) -> list[list[float]]:
        """ln P of each word of each continuation."""
        runs = [list(self._runs(state, words)) for words in texts]
        found = iter(self._reader.factors(list(chain.from_iterable(runs)), Progress()))
        return [[one.total + one.cost for _ in own for one in next(found)] for own in runs]

"""Scoring sentences one by one, so that they can be ranked."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from core.lm.passage import Passage, Piece, pieces_of
from core.lm.perplexity import Perplexity, perplexity_of
from core.lm.protocol import END, CorpusScore, LanguageModel
from core.messages import UserError, msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.ranges import sum_groups
from core.text.settings import CorpusSettings
from core.text.tokenizer import corpus_of

_LONGEST_TYPED = 20_000


@dataclass(frozen=True, eq=False)
class Lines:
    """The scores of a corpus's documents, by the convention of `perplexity`."""

    model: LanguageModel
    corpus: Corpus
    score: CorpusScore

    @functools.cached_property
    def tokens(self) -> np.ndarray:
        return np.diff(self.score.documents)

    @functools.cached_property
    def log_probabilities(self) -> np.ndarray:
        return sum_groups(self.score.log_probabilities, self.score.documents, np.float64)

    @functools.cached_property
    def unknown(self) -> np.ndarray:
        return sum_groups(self.score.unknown, self.score.documents)

    @functools.cached_property
    def perplexities(self) -> np.ndarray:
        return perplexity_of(self.log_probabilities, np.maximum(self.tokens, 1))

    @property
    def ranked(self) -> list[int]:
        """The lines that have tokens, the least surprising first."""
        lines = np.flatnonzero(self.tokens)
        return lines[np.argsort(self.perplexities[lines], kind="stable")].tolist()

    def perplexity(self, line: int) -> Perplexity:
        total, impossible = float(self.log_probabilities[line]), ""
        if total == -math.inf:
            alone = corpus_of(self.corpus.document_text(line), settings=self.corpus.settings)
            impossible = self.model.score_corpus(alone, Progress()).impossible
        counts = int(self.tokens[line]), int(self.unknown[line])
        return Perplexity(total, *counts, 0, 0, impossible, self.model.predicts_ends)

    def passage(self, line: int) -> Passage:
        corpus, words = self.corpus, []
        sentences = corpus.sentence_offsets[corpus.document_offsets[line] :]
        for at in range(corpus.document_offsets[line + 1] - corpus.document_offsets[line]):
            tokens = (
                corpus.types[i] for i in corpus.ids[sentences[at] : sentences[at + 1]].tolist()
            )
            if pieces := [piece for token in tokens for piece in pieces_of(self.model, token)]:
                words += [*pieces, END]
        span = slice(*self.score.documents[line : line + 2])
        scored = zip(self.score.log_probabilities[span], self.score.unknown[span], strict=True)
        found = [
            Piece(END, 0.0)
            if word == END and not self.model.predicts_ends
            else Piece(word, *(value.item() for value in next(scored)))
            for word in words
        ]
        last = len(found) - (not self.model.predicts_ends)
        return Passage(self.model, corpus.document_text(line), found[:last])


def line_settings(model: LanguageModel) -> CorpusSettings:
    return CorpusSettings("line", model.reading.tokens)


def score_lines(model: LanguageModel, corpus: Corpus, progress: Progress) -> Lines:
    return Lines(model, corpus, model.score_corpus(corpus, progress, apart=True))


def score_typed(model: LanguageModel, text: str, progress: Progress) -> Lines:
    if len(text) > _LONGEST_TYPED:
        raise UserError(
            msg(
                "That is over {limit:,} characters. For more, use “wordbench score”.",
                limit=_LONGEST_TYPED,
            )
        )
    return score_lines(model, corpus_of(text, settings=line_settings(model)), progress)

"""The sentences of a contest: the same for all models, and new to all of them."""

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from core.text.corpus import Corpus
from core.text.overlap import seen_sentences
from core.text.settings import CorpusSettings, TokenSettings
from core.text.tokenizer import corpus_of

_PASSAGE = 1000  # tokens


@dataclass(frozen=True, eq=False)
class Text:
    sentences: list[str]
    tokens: TokenSettings  # how its words are counted, whatever the model

    @classmethod
    def of(cls, corpus: Corpus, most_tokens: int) -> Text:
        passages = corpus.sentence_offsets[:-1] // min(_PASSAGE, most_tokens)
        kept = np.flatnonzero(passages % -(-corpus.token_count // most_tokens) == 0)
        spans = np.column_stack([corpus.sentence_offsets[kept], corpus.sentence_offsets[kept + 1]])
        if corpus.token_settings.pretokenized:  # the text itself may hold tags
            words: Any = ([corpus.types[i] for i in corpus.ids[a:b]] for a, b in spans.tolist())
        else:
            words = (corpus.passage(a, b)[0].split() for a, b in spans.tolist())
        return cls(list(map(" ".join, words)), _untagged(corpus.token_settings))

    def read_by(self, tokens: TokenSettings) -> Corpus:
        """Each sentence is a document, though another tokeniser may cut it further."""
        return corpus_of(*self.sentences, settings=CorpusSettings(tokens=_untagged(tokens)))

    @functools.cached_property
    def corpus(self) -> Corpus:
        return self.read_by(self.tokens)

    @functools.cached_property
    def characters(self) -> np.ndarray:
        """Of each sentence: without spaces, and with one for its end."""
        return np.array([len(text) - text.count(" ") + 1 for text in self.sentences])

    def seen_by(self, model: Any) -> np.ndarray:
        """A mask of the sentences that a model was trained on, wholly or in part."""
        corpus = self.read_by(model.reading.tokens)
        sketches = (one.record.sketch for one in members_of(model))
        seen = np.any([seen_sentences(sketch, corpus) for sketch in sketches], 0)
        return np.array([seen[a:b].any() for a, b in pairwise(corpus.document_offsets.tolist())])

    def select(self, places: Sequence[int] | np.ndarray) -> Text:
        return Text([self.sentences[at] for at in places], self.tokens)

    def sample(self, count: int, seed: int) -> Text:
        return self.select(np.random.default_rng(seed).permutation(len(self.sentences))[:count])


def members_of(model: Any) -> list[Any]:
    """Those of a mixture, or else the model itself."""
    return getattr(model, "members", [model])


def _untagged(tokens: TokenSettings) -> TokenSettings:
    return dataclasses.replace(tokens, tagged=False)

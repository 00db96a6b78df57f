"""Letting a model of Chinese words judge text that comes as single characters."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, cast

import numpy as np

from core.lm.mixture import windows_of
from core.lm.protocol import END, LanguageModel, State
from core.text.settings import CorpusSettings, TokenSettings
from core.text.tokenizer import corpus_of


def by_characters(model: LanguageModel) -> LanguageModel:
    return cast(LanguageModel, _Segmenting(model)) if model.reading.unit == "word" else model


class _Segmenting:
    """It cuts each window into words, and shares its score evenly among the characters."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model
        self._tokens = TokenSettings(user_words=model.reading.tokens.user_words)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def advance(self, state: State, words: Sequence[str]) -> State:
        return self._model.advance(state, self._cut(["".join(words)])[0])

    def score_windows(self, words: Sequence[str], windows: np.ndarray, first: int) -> np.ndarray:
        names = np.array([*words, ""], object)[windows]
        texts = ["".join(row) for part in (names, names[:, :first]) for row in part.tolist()]
        distinct = list(dict.fromkeys(texts))
        scores = self._model.score_windows(*windows_of([()] * len(distinct), self._cut(distinct)))
        totals = dict(zip(distinct, np.nansum(scores, axis=1).tolist(), strict=True))
        whole, context = np.array([totals[text] for text in texts]).reshape(2, -1)
        scored = windows[:, first:] >= 0
        gain = np.minimum(whole - np.nan_to_num(context, neginf=0), 0)
        return np.where(scored, (gain / np.maximum(scored.sum(1), 1))[:, None], np.nan)

    def _cut(self, texts: list[str]) -> list[list[str]]:
        corpus = corpus_of(*texts, settings=CorpusSettings(tokens=self._tokens))
        cut: list[list[str]] = [[] for _ in texts]
        spans = pairwise(corpus.document_tokens.tolist())
        for source, (a, b) in zip(corpus.document_sources.tolist(), spans, strict=True):
            cut[source] = [corpus.types[i] for i in corpus.ids[a:b].tolist()]
        return [
            [*[END] * text.startswith(END), *words, *[END] * (len(text) > 1 and text.endswith(END))]
            for text, words in zip(texts, cut, strict=True)
        ]

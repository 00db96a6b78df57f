"""Choosing documents by their metadata."""

from collections import Counter

import numpy as np

from core.text.corpus import Corpus

FILE = None
"""The key under which documents are grouped by the file or text that they came from."""

_MOST_VALUES = 2000


def values_of(corpus: Corpus, key: str | None) -> list[str]:
    """The values to choose from, in order with the empty one last; of very many, the commonest."""
    values = (value for value, _ in Counter(_column(corpus, key)).most_common(_MOST_VALUES))
    return sorted(values, key=lambda value: (not value, value))


def having(corpus: Corpus, key: str | None, value: str) -> np.ndarray:
    """A mask of the documents with a value."""
    return np.array([one == value for one in _column(corpus, key)])[corpus.document_sources]


def _column(corpus: Corpus, key: str | None) -> list[str]:
    return corpus.sources.names if key is FILE else corpus.sources.metadata[key]

"""Long documents, a page of their original text at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.text.corpus import Corpus, Token

_TOKENS_PER_PAGE = 800
_LONGEST_OVERRUN = 200


class Mark(NamedTuple):
    """A stretch of a page, in code points, that stands for something and is shaded."""

    start: int
    end: int
    key: int
    strength: float  # from -1 to 1
    keys: tuple[int, ...] = ()  # all that it stands for, if that is more than `key`


class Page(NamedTuple):
    text: str
    tokens: list[Token]
    span: slice  # of the corpus's tokens
    number: int
    pages: int
    marks: Sequence[Mark] = ()


def page_edges(corpus: Corpus, document: int) -> np.ndarray:
    """Offsets into the tokens. A page runs on to the end of its sentence, if that is near."""
    first, end = corpus.document_tokens[document : document + 2]
    even = np.arange(first, end, _TOKENS_PER_PAGE)
    sentences = corpus.sentence_offsets[np.searchsorted(corpus.sentence_offsets, even)]
    return np.union1d(np.where(sentences - even <= _LONGEST_OVERRUN, sentences, even), [end])


def page_with(corpus: Corpus, token: int) -> int:
    """The number of the page, in its document, that holds a token."""
    edges = page_edges(corpus, int(corpus.documents_of(token)))
    return int(np.searchsorted(edges, token, "right")) - 1


def page_of(corpus: Corpus, document: int, number: int) -> Page:
    edges = page_edges(corpus, document).tolist()
    span = slice(edges[number], edges[number + 1])
    return Page(*corpus.passage(span.start, span.stop), span, number, len(edges) - 1)

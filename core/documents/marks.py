"""Where terms stand in the original text: shaded pages, and snippets."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from core.documents.counts import Counts
from core.text.corpus import Token
from core.text.pages import Mark, Page, page_of, page_with

Strengths = Mapping[int, float]  # of terms, from -1 to 1

_SNIPPET_TOKENS, _SNIPPET_LEAD, _SNIPPET_REACH = 60, 4, 14
_MOST_PLACES = 400  # of each term, that are tried for a snippet


class Snippet(NamedTuple):
    text: str  # on one line
    marks: list[Mark]
    page: int
    token: int  # where in the corpus its terms begin


def strengths_of(columns: np.ndarray, weights: np.ndarray) -> Strengths:
    """Each weight beside the largest."""
    scaled = weights / (np.abs(weights).max(initial=0) or 1)
    return dict(zip(columns.tolist(), scaled.tolist(), strict=True))


def marked_page(counts: Counts, document: int, strengths: Strengths, number: int) -> Page:
    page = page_of(counts.corpus, document, number)
    return page._replace(marks=_marks(counts, page.span, page.tokens, strengths))


def first_page_with(counts: Counts, document: int, column: int) -> int:
    first, end = counts.corpus.document_tokens[document : document + 2]
    places = np.flatnonzero((_columns(counts, slice(first, end)) == column).any(axis=0))
    return page_with(counts.corpus, first + places[0]) if len(places) else 0


def snippet(counts: Counts, document: int, strengths: Strengths) -> Snippet:
    """It begins just before the few words whose different terms are strongest together."""
    corpus = counts.corpus
    first, end = corpus.document_tokens[document : document + 2].tolist()
    columns = _columns(counts, slice(first, end))[0]
    found = np.flatnonzero(np.isin(columns, list(strengths), kind="table"))
    places = {term: found[columns[found] == term] for term in np.unique(columns[found]).tolist()}
    tried = np.sort(
        np.concatenate([[0][: not places], *(p[:_MOST_PLACES] for p in places.values())])
    )
    worth = np.zeros(len(tried))
    for term, at in places.items():
        near = np.searchsorted(at, tried + _SNIPPET_REACH) > np.searchsorted(at, tried)
        worth += near * (abs(strengths[term]) + 1e-9)
    chosen = first + int(tried[worth.argmax()])
    opening = corpus.sentence_offsets[np.searchsorted(corpus.sentence_offsets, chosen, "right") - 1]
    span = slice(max(opening, chosen - _SNIPPET_LEAD), min(chosen + _SNIPPET_TOKENS, end))
    text, tokens = corpus.passage(span.start, span.stop)

    line, marks, at = "…" * bool(span.start > opening), [], 0
    for mark in _marks(counts, span, tokens, strengths):
        line += _one_line(text[at : mark.start])
        marks.append(mark._replace(start=len(line), end=len(line) + mark.end - mark.start))
        line += text[mark.start : mark.end].replace("\n", " ")
        at = mark.end
    line += _one_line(text[at:]) + "…" * (span.stop < end)
    return Snippet(line, marks, page_with(corpus, chosen), chosen)


def _one_line(text: str) -> str:
    return " ".join(f".{text}.".split())[1:-1]


def _columns(counts: Counts, span: slice) -> np.ndarray:
    """For each token, its own term or -1. With pairs, two more rows: those it begins and ends."""
    terms = counts.terms
    words = terms.words.of_type[counts.corpus.ids[span]]
    if not len(terms.pairs):
        return terms.of_word[words][None]
    columns, kept = np.full((3, len(words)), -1), np.flatnonzero(words >= 0)
    columns[0] = terms.of_word[words]
    columns[1, kept[:-1]] = columns[2, kept[1:]] = terms.of_pairs(words[kept])
    return columns


def _marks(counts: Counts, span: slice, tokens: list[Token], strengths: Strengths) -> list[Mark]:
    """A word that belongs to several terms is marked for the strongest, and names the others."""
    marks = []
    for token, columns in zip(tokens, _columns(counts, span).T.tolist(), strict=True):
        if listed := [column for column in columns if column in strengths]:
            key = max(listed, key=strengths.__getitem__)
            marks.append(Mark(token.start, token.end, key, strengths[key], tuple(listed)))
    return marks

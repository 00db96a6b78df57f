"""Hits as a reader wants them: each with a snippet, and its terms' shares of the score."""

from typing import NamedTuple

import numpy as np

from core.documents.marks import Snippet, Strengths, snippet, strengths_of
from core.documents.postings import Hit
from core.documents.search import Results
from core.messages import Message, msg
from core.progress import Progress

_ADDED_STRENGTH = 0.3


class Entry(NamedTuple):
    hit: Hit
    title: str
    snippet: Snippet
    shares: list[tuple[Message | str, float]]  # largest first; together they are 1, or none
    strengths: Strengths  # of the terms to shade


def list_hits(results: Results, progress: Progress) -> list[Entry]:
    weights, own = results.weights, results.own
    entries = []
    for hit in results.hits:
        progress.check()
        shares = results.shares(hit.document)
        strengths = {
            column: 0.5 + 0.5 * strength if place < own else _ADDED_STRENGTH * strength
            for place, (column, strength) in enumerate(
                strengths_of(results.columns, np.maximum(shares, 0)).items()
            )
        }
        parts: list[tuple[Message | str, float]] = [
            (weights.terms.name(results.columns[at]), float(shares[at]))
            for at in np.argsort(-shares[:own], kind="stable")
        ]
        parts.append((msg("added terms"), float(shares[own:].sum())))
        named = [(name, share / hit.score) for name, share in parts if share and hit.score]
        found = snippet(weights.counts, hit.document, strengths)
        entries.append(Entry(hit, weights.corpus.title(hit.document), found, named, strengths))
    return entries

"""The sentences in which a word occurs."""

import re
from typing import NamedTuple

import numpy as np

from core.messages import UserError, msg, plural
from core.progress import Progress
from core.text.chinese import HAN
from core.text.concordance import Hits, Line, find
from core.text.corpus import Corpus

MOST = 300
_FEWEST = 3  # fewer points span no plane
_REACH = 24  # tokens on each side, in a long sentence
_SPACE_IN_CHINESE = re.compile(f"(?<={HAN.pattern}) (?={HAN.pattern})")


class Occurrences(NamedTuple):
    lines: list[Line]  # with the spaces around each hit
    documents: list[str]
    total: int  # in the corpus, of which these are an even sample


def occurrences(corpus: Corpus, query: str, most: int, progress: Progress) -> Occurrences:
    """`query` is a word, a phrase or a pattern with *, as in the concordance."""
    hits = find(corpus, query, progress)
    if not len(hits):
        raise UserError(msg("“{word}” does not occur in the corpus.", word=query))
    if len(hits) < _FEWEST:
        raise UserError(
            plural(
                "“{word}” occurs only once, and a map needs three occurrences.",
                "“{word}” occurs only {count} times, and a map needs three occurrences.",
                len(hits),
                word=query,
            )
        )
    count = min(len(hits), max(most, _FEWEST))
    chosen = np.linspace(0, len(hits) - 1, count).round().astype(int).tolist()
    titles = [corpus.title(hits.document(hit)) for hit in chosen]
    return Occurrences([_line(hits, hit) for hit in chosen], titles, len(hits))


def excerpt(line: Line, width: int) -> str:
    """The hit in brackets, in the middle of so many characters."""
    room = max((width - len(line.hit) - 4) // 2, 1)
    left = line.left if len(line.left) <= room else f"…{line.left[-room:]}"
    right = line.right if len(line.right) <= room else f"{line.right[:room]}…"
    return f"{left}[{line.hit}]{right}"


def _line(hits: Hits, hit: int) -> Line:
    corpus, first, end = hits.corpus, int(hits.first_tokens[hit]), int(hits.end_tokens[hit])
    offsets = corpus.sentence_offsets
    low = max(int(offsets[np.searchsorted(offsets, first, "right") - 1]), first - _REACH)
    high = min(int(offsets[np.searchsorted(offsets, end)]), end + _REACH)
    if corpus.settings.tokens.pretokenized:  # the text itself may hold tags
        left, middle, right = (
            [corpus.types[i] for i in corpus.ids[a:b].tolist()]
            for a, b in ((low, first), (first, end), (end, high))
        )
        return Line(" ".join([*left, ""]), " ".join(middle), " ".join(["", *right]))
    stop = corpus.starts[high - 1] + len(corpus.types[corpus.ids[high - 1]].encode())
    edges = corpus.starts[low], hits.starts[hit], hits.ends[hit], stop
    texts = (corpus.text[edges[i] : edges[i + 1]].tobytes() for i in range(3))
    spaced = (re.sub(r"\s+", " ", text.decode(errors="ignore")) for text in texts)
    return Line(*(_SPACE_IN_CHINESE.sub("", text) for text in spaced))

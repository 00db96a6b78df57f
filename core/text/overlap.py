"""Telling how much of a text a model has seen, without keeping its training text.

A passage is eight words, or sixteen Chinese characters, in a row within a sentence; or a whole
shorter sentence. Case, punctuation and the cuts between Chinese words have no say. A sketch is the
sorted hashes of all passages, followed by a limit. Of a long text it has only those below that
limit, and one for each whole sentence.
"""

import zlib

import numpy as np

from core.kernel import kernel
from core.text.chinese import HAN, simplified
from core.text.corpus import Corpus
from core.text.forms import is_word, plain
from core.text.pieces import Pieces
from core.text.ranges import sum_groups

_BITS, _WORD, _CHARACTER, _STOP = 64, 8, 4, -1  # the bits of a hash, and those that each unit takes
_MOST_KEPT = 500_000
_ALL = 2**32 - 1

Units = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def sketch(corpus: Corpus) -> np.ndarray:
    units = _units(corpus)
    limit = int(_ALL * min(_MOST_KEPT / max(len(units[0]), 1), 1))
    hashes = [_hash(*units, limit, False)[0]]
    if limit < _ALL:
        hashes.append(_hash(*units, _ALL, True)[0])
    return np.append(np.sort(np.concatenate(hashes)), np.uint32(limit))


def seen_share(training: np.ndarray, corpus: Corpus) -> float:
    """The share of a corpus's passages that the sketch of a training text has."""
    if (step := corpus.token_count // _MOST_KEPT) > 1:  # an even sample tells as much
        corpus = corpus.select(np.arange(corpus.sentence_count) % step == 0)
    hits = _hits(training, _units(corpus), False)[0]
    return float(hits.sum() / max(len(hits), 1))


def seen_sentences(training: np.ndarray, corpus: Corpus) -> np.ndarray:
    """A mask of those that the sketch has whole, or of whose passages it has half."""
    units, seen = _units(corpus), np.zeros(corpus.sentence_count, bool)
    for whole in (False, True)[: 2 if 0 < training[-1] < _ALL else 1]:
        hits, offsets = _hits(training, units, whole)
        seen |= 2 * sum_groups(hits, offsets) >= np.maximum(np.diff(offsets), 1)
    return seen


def _hits(training: np.ndarray, units: Units, whole: bool) -> tuple[np.ndarray, np.ndarray]:
    hashes, offsets = _hash(*units, _ALL if whole else int(training[-1]), whole)
    return training[np.searchsorted(training[:-1], hashes)] == hashes, offsets


def _units(corpus: Corpus) -> Units:
    """Words and Chinese characters: their ids and sentences, and hashes and bits by id."""
    types, ids, offsets = corpus.spellings, corpus.ids, corpus.sentence_offsets
    used = np.flatnonzero(corpus.type_counts)
    if HAN.search(joined := "\n".join(types)):
        folded = simplified(joined).split("\n")
        pieces = Pieces.of([word if HAN.match(word) else (word,) for word in folded])
        types, ids, offsets = pieces.types, pieces.expand(ids), pieces.regroup(ids, offsets)
        used = np.arange(len(types))
    hashes, bits = np.zeros(len(types), np.uint64), np.zeros(len(types), np.int64)
    texts = list(map(types.__getitem__, used.tolist()))
    hashes[used] = [
        zlib.crc32((t if t.isascii() else plain(t)).lower().encode()) + 1 for t in texts
    ]
    bits[used] = [_WORD * is_word(t) if t.isascii() and t not in "!?" else _bits(t) for t in texts]
    return ids, offsets, hashes, bits


def _bits(text: str) -> int:
    if text in "。！？!?":  # a line of tokenised Chinese may hold several sentences
        return _STOP
    return _CHARACTER if HAN.match(text) else _WORD * is_word(text)


@kernel
def _hash(
    ids: np.ndarray,
    offsets: np.ndarray,
    hashes: np.ndarray,
    bits: np.ndarray,
    limit: int,
    whole: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Of the passages or the `whole` sentences: the hashes below a limit, and offsets into them."""
    u = np.uint64
    kept, found, ends = np.empty(len(ids) + 1, np.uint32), 0, np.zeros(len(offsets), np.int64)
    for sentence in range(len(offsets) - 1):
        rolling, filled = u(0), 0
        for at in range(offsets[sentence], offsets[sentence + 1] + 1):
            taken = bits[ids[at]] if at < offsets[sentence + 1] else _STOP
            if taken > 0:
                # The shift pushes a word out once enough others have followed it.
                rolling = rolling * u(0x2545F4914F6CDD1D) if whole else rolling << u(taken)
                rolling += hashes[ids[at]] * u(0x9E3779B97F4A7C15)
                filled = 1 if whole else filled + taken
            if (0 < filled < _BITS) if taken == _STOP else taken > 0 and filled >= _BITS:
                kept[found] = (rolling ^ rolling >> u(32)) * u(0xBF58476D1CE4E5B9) >> u(32)
                found += kept[found] < limit
            if taken == _STOP:
                rolling, filled = u(0), 0
        ends[sentence + 1] = found
    return kept[:found].copy(), ends

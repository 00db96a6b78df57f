"""Telling how much of a text a model has seen, without keeping its training text.

A passage is eight words in a row within a sentence, or a whole shorter sentence, in any case and
without punctuation. A sketch is the sorted hashes of all passages, or of a long text those below a
limit, followed by that limit.
"""

import zlib

import numpy as np

from core.kernel import kernel
from core.text.corpus import Corpus
from core.text.forms import is_word
from core.text.ranges import sum_groups

_WORDS = 8
_MOST_KEPT = 500_000
_ALL = 2**32 - 1


def sketch(corpus: Corpus) -> np.ndarray:
    limit = int(_ALL * min(_MOST_KEPT / max(corpus.token_count, 1), 1))
    return np.append(np.sort(_passages(corpus, limit)[0]), np.uint32(limit))


def seen_share(training: np.ndarray, corpus: Corpus) -> float:
    """The share of a corpus's passages that the sketch of a training text has."""
    if (step := corpus.token_count // _MOST_KEPT) > 1:  # an even sample tells as much
        corpus = corpus.select(np.arange(corpus.sentence_count) % step == 0)
    hits = _hits(training, corpus)[0]
    return float(hits.sum() / max(len(hits), 1))


def seen_sentences(training: np.ndarray, corpus: Corpus) -> np.ndarray:
    """A mask of the sentences with half of their passages in the sketch, or more.

    If the sketch is a sample that has no say on a sentence, the passages on either side speak.
    """
    hits, offsets = _hits(training, corpus)
    counts, around = np.diff(offsets), np.concatenate([[False], hits, [False]])
    beside = (around[offsets[:-1]] | around[offsets[:-1] + 1]) & (training[-1] < _ALL)
    return np.where(counts, 2 * sum_groups(hits, offsets) >= counts, beside)


def _hits(training: np.ndarray, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    hashes, offsets = _passages(corpus, int(training[-1]))
    return training[np.searchsorted(training, hashes)] == hashes, offsets


def _passages(corpus: Corpus, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """The hashes, and the sentences' offsets into them."""
    used, of_types = np.flatnonzero(corpus.type_counts), np.zeros(len(corpus.types), np.uint64)
    spellings = map(corpus.spellings.__getitem__, used.tolist())
    of_types[used] = [zlib.crc32(t.lower().encode()) + 1 if is_word(t) else 0 for t in spellings]
    return _hash_passages(corpus.ids, of_types, corpus.sentence_offsets, limit)


@kernel
def _hash_passages(
    ids: np.ndarray, hashes: np.ndarray, offsets: np.ndarray, limit: int
) -> tuple[np.ndarray, np.ndarray]:
    kept, found, ends = np.empty(len(ids), np.uint32), 0, np.zeros(len(offsets), np.int64)
    for sentence in range(len(offsets) - 1):
        rolling, words = np.uint64(0), 0
        for at in range(offsets[sentence], offsets[sentence + 1] + 1):
            ended = at == offsets[sentence + 1]
            if not ended and hashes[ids[at]]:
                # The shift pushes a word out once enough others have followed it.
                word = hashes[ids[at]] * np.uint64(0x9E3779B97F4A7C15)
                rolling, words = (rolling << np.uint64(64 // _WORDS)) + word, words + 1
            elif not ended:
                continue
            if (0 < words < _WORDS) if ended else words >= _WORDS:
                mixed = (rolling ^ rolling >> np.uint64(32)) * np.uint64(0xBF58476D1CE4E5B9)
                kept[found] = mixed >> np.uint64(32)
                found += kept[found] < limit
        ends[sentence + 1] = found
    return kept[:found].copy(), ends

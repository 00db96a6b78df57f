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

_WORDS = 8
_MOST_KEPT = 500_000
_ALL = 2**32 - 1


def sketch(corpus: Corpus) -> np.ndarray:
    limit = int(_ALL * min(_MOST_KEPT / max(corpus.token_count, 1), 1))
    return np.append(np.sort(_passages(corpus, limit)), np.uint32(limit))


def seen_share(training: np.ndarray, corpus: Corpus) -> float:
    """The share of a corpus's passages that the sketch of a training text has."""
    if (step := corpus.token_count // _MOST_KEPT) > 1:  # an even sample tells as much
        corpus = corpus.select(np.arange(corpus.sentence_count) % step == 0)
    hashes = _passages(corpus, int(training[-1]))
    return float(
        np.sum(training[np.searchsorted(training, hashes)] == hashes) / max(len(hashes), 1)
    )


def _passages(corpus: Corpus, limit: int) -> np.ndarray:
    used, of_types = np.flatnonzero(corpus.type_counts), np.zeros(len(corpus.types), np.uint64)
    spellings = map(corpus.spellings.__getitem__, used.tolist())
    of_types[used] = [zlib.crc32(t.lower().encode()) + 1 if is_word(t) else 0 for t in spellings]
    return _hash_passages(corpus.ids, of_types, corpus.sentence_offsets, limit)


@kernel
def _hash_passages(
    ids: np.ndarray, hashes: np.ndarray, offsets: np.ndarray, limit: int
) -> np.ndarray:
    kept, found = np.empty(len(ids), np.uint32), 0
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
    return kept[:found].copy()

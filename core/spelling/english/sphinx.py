"""The general trigram model and the pronouncing dictionary that come with PocketSphinx.

Only the data files are used. The model is a trie of packed bits that is keyed by the last word of
an n-gram first, with logarithms to the base 1.0001. PocketSphinx's own ARPA writer crashes on it.
"""

import math
from pathlib import Path

import numpy as np

from core.lm.symbols import Symbols
from core.ngram.backoff import BackoffModel
from core.ngram.listed import Listed, assemble
from core.progress import Progress
from core.text.reading import Reading
from core.text.samples import package_folder
from core.text.settings import WORDS_ONLY, TokenSettings
from core.text.vocabulary import Vocabulary

READING = Reading(TokenSettings(), WORDS_ONLY)
_HEADER = b"Trie Language Model\x03"
_BITS = 16  # of a quantised logarithm
_UNKNOWN = 0.003  # the model has no unknown word of its own


def _folder() -> Path:
    return package_folder("pocketsphinx") / "model" / "en-us"


def pronunciations() -> dict[str, list[list[str]]]:
    """Each word's ways to be said, as phones."""
    found: dict[str, list[list[str]]] = {}
    for line in (_folder() / "cmudict-en-us.dict").read_text("utf-8").splitlines():
        word, *phones = line.split()
        found.setdefault(word.partition("(")[0], []).append(phones)
    return found


def trigram_model(progress: Progress) -> BackoffModel:
    data = (_folder() / "en-us.lm.bin").read_bytes()
    if not data.startswith(_HEADER):
        raise ValueError("PocketSphinx's model has another format")
    at = len(_HEADER)

    def take(kind: str, count: int) -> np.ndarray:
        nonlocal at
        values = np.frombuffer(data, kind, count, at)
        at += values.nbytes
        return values

    def fields(count: int, *widths: int) -> list[np.ndarray]:
        """A column for each width, from `count` + 1 packed records."""
        packed = take("u1", ((count + 1) * sum(widths) + 7) // 8 + 8)
        words = np.ndarray(len(packed) - 3, "<u4", packed, strides=1)
        starts = np.arange(count + 1) * sum(widths)
        places = (starts + sum(widths[:n]) for n in range(len(widths)))
        return [
            words[p >> 3] >> (p & 7) & (1 << w) - 1 for p, w in zip(places, widths, strict=True)
        ]

    def plain(logarithms: np.ndarray) -> np.ndarray:
        return np.exp(logarithms.astype(float) * math.log(1.0001))

    size, pairs, triples, _ = take("<u4", 4).tolist()
    pair_shares, pair_weights, triple_shares = plain(take("<f4", 3 << _BITS)).reshape(3, -1)
    unigrams = take("<f4,<f4,<u4", size + 1)
    before, weight, share, links = fields(
        pairs, size.bit_length(), _BITS, _BITS, triples.bit_length()
    )
    first, triple_share = fields(triples, size.bit_length(), _BITS)
    names = data[at + 4 :].decode().split("\0")[:size]
    progress.update(0.3)

    start, end = names.index("<s>"), names.index("</s>")
    shares, weights = plain(unigrams["f0"][:size]), plain(unigrams["f1"][:size])
    order = np.argsort(-shares, kind="stable")
    order = order[(order != start) & (order != end)]
    ids = np.full(size, len(order) + 1, np.int32)
    ids[order] = np.arange(len(order))
    last = np.repeat(np.arange(size), np.diff(unigrams["f2"]))
    two = np.column_stack([before[: len(last)], last])
    three = np.repeat(two, np.diff(links[: len(last) + 1]), axis=0)
    three = np.column_stack([first[: len(three)], three])

    def listed(rows: np.ndarray, shares: np.ndarray, weights: np.ndarray) -> list[Listed]:
        kept = np.flatnonzero(~((rows[:, 1:] == start) | (rows[:, :-1] == end)).any(1))
        return [Listed(ids[rows[kept]], shares[kept], weights[kept])]

    singles = Listed(
        np.arange(size, dtype=np.int32)[:, None],
        np.append(shares[order], [_UNKNOWN, shares[end]]),
        np.append(weights[order], [1, weights[start]]),
    )
    orders = [
        [singles],
        listed(two, pair_shares[share], pair_weights[weight]),
        listed(three, triple_shares[triple_share], np.ones(len(three))),
    ]
    words = [names[i] for i in order.tolist()]
    symbols = Symbols(READING, Vocabulary.uncounted(words))
    trie, shares, weights = assemble(symbols, orders, progress.part(0.4, 1))
    return BackoffModel(symbols, trie, shares.astype(np.float32), weights.astype(np.float32))

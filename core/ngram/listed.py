"""From lists of n-grams in any order, with their probabilities, to a back-off model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.lm.symbols import Symbols
from core.messages import UserError, msg
from core.ngram.backoff import BackoffModel
from core.ngram.trie import Trie
from core.progress import Progress
from core.text.ranges import offsets_of
from core.text.reading import Reading
from core.text.vocabulary import Vocabulary

_MARKER_SHARE = 0.02


class Listed(NamedTuple):
    """Some n-grams of one order."""

    ids: np.ndarray  # a row for each
    probabilities: np.ndarray  # 0 if it is there only as the context of a longer one
    weights: np.ndarray


def assemble(
    symbols: Symbols, orders: Sequence[list[Listed]], progress: Progress
) -> tuple[Trie, np.ndarray, np.ndarray]:
    """The trie, the shares and the weights. `orders[0]` must list each symbol once.

    Pruning tools drop contexts whose extensions stay. Those are put back, with no probability.
    """
    tries = [Trie(np.array([0, 1]), np.zeros(1, np.int32), np.ones(1, np.uint32))]
    sortings: list[np.ndarray] = []
    while (n := len(tries)) <= len(orders):
        trie, parts = tries[-1], orders[n - 1]
        stage = progress.part((n - 1) / len(orders), n / len(orders))
        found = stage.map(lambda part, trie=trie: _nodes(trie, part.ids[:, :-1]), parts)  # type: ignore[misc]
        lacking = [part.ids[nodes < 0, :-1] for part, nodes in zip(parts, found, strict=True)]
        if any(map(len, lacking)):
            blanks = np.unique(np.concatenate(lacking), axis=0)
            orders[n - 2].append(Listed(blanks, np.zeros(len(blanks)), np.ones(len(blanks))))
            del tries[-1], sortings[-1]
            continue
        longer, sorting = _with_order(trie, found, [part.ids[:, -1] for part in parts], symbols)
        tries.append(longer)
        sortings.append(sorting)
        del found
    trie = tries[-1]
    shares, weights = np.zeros(trie.levels[-1]), np.ones(trie.levels[-2])
    for n, (parts, sorting) in enumerate(zip(orders, sortings, strict=True), 1):
        progress.check()
        shares[trie.level(n)] = np.concatenate([[], *(p.probabilities for p in parts)])[sorting]
        if n < trie.order:
            weights[trie.level(n)] = np.concatenate([[], *(p.weights for p in parts)])[sorting]
        parts.clear()
    return trie, shares, weights


def _nodes(trie: Trie, ids: np.ndarray) -> np.ndarray:
    nodes = np.zeros(len(ids), np.int64)
    for column in ids.T:
        nodes = trie.extend(nodes, column)
    return nodes


def _with_order(
    trie: Trie, contexts: list[np.ndarray], words: list[np.ndarray], symbols: Symbols
) -> tuple[Trie, np.ndarray]:
    """The trie with one more order, and how its n-grams were sorted."""
    level, none = trie.level(trie.order), np.zeros(0, np.int64)
    keys = np.concatenate([none, *(a << 32 | b for a, b in zip(contexts, words, strict=True))])
    sorting = np.argsort(keys).astype(np.uint32)
    keys = keys[sorting]
    sizes = np.bincount((keys >> 32) - level.start, minlength=level.stop - level.start)
    longer = Trie(
        np.append(trie.levels, level.stop + len(keys)),
        np.append(trie.words, keys.astype(np.int32)),
        np.append(trie.children[:-1], (level.stop + offsets_of(sizes)).astype(np.uint32)),
    )
    if len(twice := np.flatnonzero(keys[1:] == keys[:-1])):
        ngram = longer.ngrams(level.stop + twice[:1], longer.order)[0].tolist()
        raise UserError(msg("“{ngram}” is listed twice.", ngram=symbols.context_name(ngram)))
    return longer, sorting


def unigram_model(reading: Reading, words: Sequence[str], shares: np.ndarray) -> BackoffModel:
    """A model of word frequencies alone. A word may be listed more than once."""
    index: dict[str, int] = {}
    ids = [index.setdefault(word, len(index)) for word in words]
    shares = np.bincount(ids, shares) * (1 - 2 * _MARKER_SHARE) / shares.sum()
    symbols = Symbols(reading, Vocabulary.uncounted(list(index)))
    rows = np.arange(len(symbols), dtype=np.int32)[:, None]
    listed = Listed(rows, np.append(shares, [_MARKER_SHARE] * 2), np.zeros(0))
    return BackoffModel(symbols, *assemble(symbols, [[listed]], Progress()))

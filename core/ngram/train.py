"""Training an n-gram model: read, count, smooth."""

import numpy as np

from core.lm.symbols import Symbols
from core.messages import msg
from core.model import record_of
from core.ngram.count import count
from core.ngram.model import NgramModel
from core.ngram.settings import NgramSettings
from core.ngram.smoothing import METHODS, Method
from core.ngram.trie import Trie
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.reading import Reading


def train(corpus: Corpus, settings: NgramSettings, progress: Progress) -> NgramModel:
    progress.update(0, msg("Building the vocabulary"))
    reading = Reading(corpus.token_settings, settings.view, settings.unit)
    stream = reading.read(corpus, progress.part(0, 0.2))
    symbols = Symbols(reading, stream.vocabulary.cut(settings.min_count))
    ids = symbols.encode_stream(stream)
    del stream

    progress.update(0.25, msg("Counting n-grams"))
    trie = count(ids, len(symbols), settings.order, progress.part(0.25, 0.75))
    del ids

    progress.update(0.75, msg("Smoothing"))
    shares, weights, parameters = smooth(trie, METHODS[settings.smoothing], progress.part(0.75, 1))
    record = record_of(corpus, settings, parameters=parameters)
    return NgramModel(symbols, trie, shares, weights, record)


def smooth(
    trie: Trie, method: Method, progress: Progress
) -> tuple[np.ndarray, np.ndarray, list[list[float]]]:
    """Each node's share, each context's weight, and each order's parameters."""
    shares = np.zeros(trie.levels[-1], np.float32)
    weights = np.ones(trie.levels[-2], np.float32)
    orders = range(1, trie.order + 1)

    def fit(order: int) -> list[float]:
        return method.fit(trie.contexts(*batch) for batch in trie.batches(order))

    def weigh(job: tuple[int, tuple[int, int, bool]]) -> None:
        order, batch = job
        contexts = trie.contexts(*batch)
        shares[contexts.ngrams], weights[contexts.nodes] = method.weigh(
            contexts, parameters[order - 1]
        )

    parameters = progress.part(0, 0.2).map(fit, orders)
    progress.part(0.2, 1).map(weigh, [(n, batch) for n in orders for batch in trie.batches(n)])
    return shares, weights, parameters

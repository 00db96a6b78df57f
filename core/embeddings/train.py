"""Training word vectors: the vocabulary, the sampling and the schedule around the kernel."""

import numpy as np

from core.embeddings.settings import EmbeddingSettings
from core.embeddings.simd import LANES
from core.embeddings.skipgram import train_passage
from core.embeddings.vectors import EmbeddingModel, WordVectors
from core.messages import UserError, msg
from core.model import record_of
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.reading import Reading

_WORK_PER_PASSAGE = 100_000_000  # tokens × dimensions × window × targets: some 15 ms
_FEWEST_PASSAGES = 200
_NOISE_PER_WORD = 64
_CACHE_LINE = 64


def train(corpus: Corpus, settings: EmbeddingSettings, progress: Progress) -> EmbeddingModel:
    progress.update(0, msg("Building the vocabulary"))
    stream = Reading(corpus.token_settings, settings.view).read(corpus, progress.part(0, 0.03))
    ids, sentence_offsets = stream.ids, stream.sentence_offsets
    settings = settings.fitted(len(ids))
    assert settings.epochs and settings.min_count
    vocabulary = stream.vocabulary.cut(settings.min_count)
    if len(vocabulary) < 2 or len(sentence_offsets) > len(ids):
        raise UserError(msg("Word vectors need sentences with at least two different words."))
    keep = np.zeros(len(stream.vocabulary), np.float32)
    keep[: len(vocabulary)] = keep_probabilities(vocabulary.counts, settings.subsample)
    del stream

    random = np.random.default_rng(settings.seed)
    passages = _passages(len(ids), settings.epochs, settings, random)
    longest = max(end - first for first, end in passages)
    noise = _noise(vocabulary.counts, 4 * longest * settings.negatives, random)
    inputs, outputs = (_zeros(len(vocabulary), settings.dim) for _ in range(2))
    start = random.random((len(vocabulary), settings.dim), np.float32)
    inputs[:, : settings.dim] = (2 * start - 1) / settings.dim
    del start

    def train_one(number: int) -> bool:
        if progress.stopped:
            return False
        first, end = passages[number]
        random = np.random.default_rng([settings.seed, number])
        kept = first + np.flatnonzero(random.random(end - first, np.float32) < keep[ids[first:end]])
        nearby = sentence_offsets[slice(*np.searchsorted(sentence_offsets, [first, end]))]
        size = len(kept) * settings.negatives
        train_passage(
            inputs.ravel(),
            outputs.ravel(),
            inputs.shape[1],
            ids[kept],
            np.searchsorted(nearby, kept, "right"),
            random.integers(1, settings.window + 1, len(kept)),
            noise[random.integers(len(noise) - size) :][:size].reshape(-1, settings.negatives),
            settings.learning_rate * (1 - number / len(passages)),
        )
        return True

    progress.update(0.03, msg("Training"))
    done = progress.part(0.03, 1).map(train_one, range(len(passages)))
    matrix = np.ascontiguousarray(inputs[:, : settings.dim])
    if not np.isfinite(matrix).all():
        raise UserError(msg("Training diverged. Lower the learning rate or the window."))
    return EmbeddingModel(
        record_of(corpus, settings, epochs=settings.epochs * sum(done) / len(done)),
        WordVectors(vocabulary, matrix),
        np.ascontiguousarray(outputs[:, : settings.dim]),
    )


def keep_probabilities(counts: np.ndarray, threshold: float) -> np.ndarray:
    """The chance that subsampling keeps each word, by the formula of the word2vec program."""
    if not threshold:
        return np.ones(len(counts))
    ratio = threshold * counts.sum() / counts
    return np.minimum(np.sqrt(ratio) + ratio, 1)


def _noise(counts: np.ndarray, least: int, random: np.random.Generator) -> np.ndarray:
    """A shuffled pool of words, each in proportion to count^0.75. Passages read runs of it."""
    size = max(least, min(_NOISE_PER_WORD * len(counts), 8_000_000))
    edges = np.cumsum(counts**0.75)
    repeats = np.diff(np.round(edges * (size / edges[-1])).astype(np.int64), prepend=0)
    pool = np.repeat(np.arange(len(counts), dtype=np.int32), repeats)
    random.shuffle(pool)
    return pool


def _passages(
    tokens: int, epochs: int, settings: EmbeddingSettings, random: np.random.Generator
) -> list[tuple[int, int]]:
    """The runs of tokens to train on, in a new order for each epoch."""
    length = _WORK_PER_PASSAGE // (
        max(settings.dim, 50) * settings.window * (settings.negatives + 1)
    )
    length = max(min(length, tokens * epochs // _FEWEST_PASSAGES), 500)
    starts = np.arange(0, tokens, length)
    order = np.concatenate([random.permutation(starts) for _ in range(epochs)])
    return [(first, min(first + length, tokens)) for first in order.tolist()]


def _zeros(rows: int, dim: int) -> np.ndarray:
    """A matrix padded to whole lanes and aligned, so that no load straddles two cache lines."""
    width = -(-dim // LANES) * LANES
    flat = np.zeros(rows * width + _CACHE_LINE, np.float32)
    skip = -flat.ctypes.data % _CACHE_LINE // flat.itemsize
    return flat[skip : skip + rows * width].reshape(rows, width)

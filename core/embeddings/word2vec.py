"""The schedule around the predicting kernels: passages in a new order, at a falling rate."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from core.embeddings.hot_rows import HotRows
from core.embeddings.paths import Paths, paths_for
from core.embeddings.predict import train_passage
from core.embeddings.sampling import Sampler, keep_probabilities
from core.embeddings.settings import MOST_SOFTMAX_WORDS, PREDICTING, EmbeddingSettings
from core.embeddings.training import Monitor, Trained, padded, unpadded
from core.messages import UserError, msg
from core.text.spool import Spool

_WORK_PER_PASSAGE = 100_000_000  # tokens × dimensions × rows that each touches: some 15 ms
_FEWEST_PASSAGES = 200
_LONGEST_PASSAGE = 50_000
_RUN = 1000  # a passage joins runs of so many tokens from all over, so that no one topic sways it


def train(
    text: Spool, counts: np.ndarray, settings: EmbeddingSettings, monitor: Monitor
) -> Trained:
    words, dim, epochs = len(counts), settings.dim, settings.epochs or 1
    if settings.objective == "softmax" and words > MOST_SOFTMAX_WORDS:
        raise UserError(
            msg(
                "The full softmax takes up to {most:,} words, and there are {words:,}. Raise the "
                "minimum count to {count:,}, or choose another output.",
                most=MOST_SOFTMAX_WORDS,
                words=words,
                count=int(counts[MOST_SOFTMAX_WORDS]) + 1,
            )
        )
    random = np.random.default_rng(settings.seed)
    negatives = settings.negatives * (settings.objective == "negative")
    # Uses of a negative sample: more if it is long to fetch. In skip-gram a window shares it.
    sharing = 1 if settings.method == "skipgram" else 4 * min(max(dim // 64, 1), 4)
    sampler = Sampler(counts, settings.subsample or 0, settings.reach, negatives, sharing)
    paths, method = paths_for(settings.objective, counts), PREDICTING.index(settings.method)
    rows = words if settings.objective == "softmax" else settings.reach * (negatives + 1 or 12)
    length = _WORK_PER_PASSAGE // (max(dim, 50) * (rows if negatives else max(rows, 60)))
    length = min(length, text.token_count * epochs // _FEWEST_PASSAGES, _LONGEST_PASSAGE)
    starts = np.arange(0, text.token_count, run := min(max(length, _RUN // 2), _RUN))
    per_epoch = -(-len(starts) // max(length // run, 1))
    count = per_epoch * epochs
    uses = _fork_uses(counts / per_epoch, settings, paths)
    hot = HotRows(uses, monitor.progress.threads)
    inputs, outputs = padded(words, dim, random), padded(words + hot.spare, dim)

    step: Callable = partial(train_passage, inputs.ravel(), outputs.ravel(), inputs.shape[1])

    def passages() -> Iterator[np.ndarray]:
        for _ in range(epochs):
            yield from np.array_split(random.permutation(starts), per_epoch)

    def train_one(piece: tuple[int, np.ndarray]) -> tuple[float, int]:
        number, passage = piece
        read = text.read(passage.tolist(), run, words)
        draw = sampler.draw(*read, settings.seed * 2**40 + number)
        rate = settings.rate * (1 - (number / count) ** 3)
        with hot.borrowed(outputs, rate) as copies:
            return step(*draw, *paths, method, rate, hot.count, copies)

    monitor.run(
        train_one, enumerate(passages()), count, epochs, lambda: inputs[: monitor.size, :dim]
    )
    return Trained(unpadded(inputs, dim), unpadded(outputs[:words], dim), {})


def _fork_uses(counts: np.ndarray, settings: EmbeddingSettings, paths: Paths) -> np.ndarray:
    """How many words of a passage with these counts pass through each fork, if there is a tree."""
    if settings.objective != "hierarchical":
        return np.zeros(len(counts))
    kept = counts * keep_probabilities(counts, settings.subsample or 0)
    return np.bincount(paths.turns // 2, np.repeat(kept, np.diff(paths.offsets)), len(counts))

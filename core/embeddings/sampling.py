"""The chance in training: which words are skipped, how far a window reaches, and the negatives."""

from typing import NamedTuple

import numpy as np

from core.kernel import kernel

NOISE_POWER = 0.75
_LAG = 20  # words between two uses of a sample: beyond a window, and within the processor's cache


def keep_probabilities(counts: np.ndarray, threshold: float) -> np.ndarray:
    """The chance that subsampling keeps each word, by the formula of the word2vec program."""
    if not threshold:
        return np.ones(len(counts))
    ratio = threshold * counts.sum() / counts
    return np.minimum(np.sqrt(ratio) + ratio, 1)


def noise_probabilities(counts: np.ndarray) -> np.ndarray:
    """The chance that a negative sample is each word."""
    weights = counts**NOISE_POWER
    return weights / weights.sum()


class Draw(NamedTuple):
    """A passage as it is trained on: an entry for each word that subsampling kept."""

    words: np.ndarray
    sentences: np.ndarray
    reaches: np.ndarray
    noise: np.ndarray  # a row of negative samples for each word


class Sampler:
    """Each negative sample is used `sharing` times, since fetching its row is the main cost."""

    def __init__(
        self, counts: np.ndarray, threshold: float, window: int, negatives: int, sharing: int = 1
    ) -> None:
        self._keep = keep_probabilities(counts, threshold).astype(np.float32)
        self._aliases = _alias_table(noise_probabilities(counts) * len(counts))
        self._sizes = window, negatives, sharing

    def draw(self, words: np.ndarray, sentences: np.ndarray, seed: int) -> Draw:
        tables = self._keep, self._aliases
        return Draw(*_draw(words, sentences, *tables, *self._sizes, seed))


@kernel
def _alias_table(heights: np.ndarray) -> np.ndarray:
    """Walker's table: column i gives word i below its height (of 2^31), and else its alias."""
    table = np.empty((len(heights), 2), np.int32)
    low, high = np.empty(len(heights), np.int32), np.empty(len(heights), np.int32)
    lows = highs = 0
    for word in range(len(heights)):
        table[word, 0], table[word, 1] = 0, word
        low[lows] = high[highs] = word
        lows, highs = lows + (heights[word] < 1), highs + (heights[word] >= 1)
    while lows and highs:
        short, tall = low[lows - 1], high[highs - 1]
        table[short, 0], table[short, 1] = int(heights[short] * (2**31 - 1)), tall
        heights[tall] -= 1 - heights[short]
        lows -= 1
        if heights[tall] < 1:
            low[lows] = tall
            lows, highs = lows + 1, highs - 1
    return table


@kernel
def mix(counter: np.uint64) -> np.uint64:
    """64 random bits for each value of a counter (SplitMix64)."""
    u = np.uint64
    bits = u(counter) * u(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> u(30)) * u(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> u(27)) * u(0x94D049BB133111EB)
    return bits ^ bits >> u(31)


@kernel
def _draw(
    words: np.ndarray,
    sentences: np.ndarray,
    keep: np.ndarray,
    aliases: np.ndarray,
    window: int,
    negatives: int,
    sharing: int,
    seed: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    u = np.uint64
    counter, kept = mix(u(seed)), 0
    chosen, numbers, reaches = np.empty_like(words), np.empty_like(words), np.empty_like(words)
    for i in range(len(words)):
        counter += u(1)
        bits = mix(counter)
        chosen[kept], numbers[kept] = words[i], sentences[i]
        reaches[kept] = u(1) + ((bits >> u(32)) * u(window) >> u(32))
        kept += np.int32(bits & u(2**24 - 1)) < keep[words[i]] * np.float32(2**24)
    noise, lag = np.empty(kept * negatives, np.int32), _LAG * negatives // sharing * sharing + 1
    turn = 0
    for i in range(len(noise)):
        turn = turn + 1 if turn + 1 < sharing else 0
        if turn and i >= lag:
            noise[i] = noise[i - lag]
            continue
        counter += u(1)
        bits = mix(counter)
        column = (bits >> u(32)) * u(len(aliases)) >> u(32)
        own, alias = np.int32(column), aliases[column, 1]
        noise[i] = alias + (own - alias) * (np.int32(bits & u(2**31 - 1)) < aliases[column, 0])
    return chosen[:kept], numbers[:kept], reaches[:kept], noise.reshape(kept, negatives)

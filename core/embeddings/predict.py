"""Skip-gram, CBOW and prediction from the preceding words, as kernels over flat matrices.

Negative sampling and hierarchical softmax (Mikolov et al., 2013) both ask yes-or-no questions of
some output rows. In skip-gram, all words of one window are asked those of its middle word (Ji et
al., 2016), so a window's updates are one small matrix product, which stays in registers. Threads
share the matrices without locks.
"""

import math
from typing import Any

import numpy as np

from core.embeddings.simd import (
    LANES,
    clip,
    divide,
    fma,
    load,
    prefetch,
    spread,
    store,
    total,
    totals,
)
from core.kernel import kernel

SKIPGRAM, CBOW, PRECEDING = range(3)
_BLOCK = 6  # the targets that fit in registers at once: a true word and five negatives
_LONGEST_PATH = 96  # a deeper Huffman tree needs counts beyond 64 bits
_FLOATS_PER_CACHE_LINE = 16
_LOSS_EVERY = 32  # words; a logarithm for each would slow training


@kernel
def _sigmoid(x: Any) -> Any:
    """By a Padé approximation of tanh, which is within 0.001."""
    zero = spread(0)
    y = clip(fma(x, spread(0.5), zero), spread(-3.6467), spread(3.6467))
    yy = fma(y, y, zero)
    above = fma(fma(yy, fma(yy, spread(1), spread(105)), spread(945)), y, zero)
    below = fma(yy, fma(yy, spread(15), spread(420)), spread(945))
    return fma(divide(above, below), spread(0.5), spread(0.5))


@kernel
def _answer(
    inputs: np.ndarray,
    outputs: np.ndarray,
    width: int,
    rows: np.ndarray,
    count: int,
    targets: np.ndarray,
    labels: np.ndarray,
    rates: np.ndarray,
    first: int,
    steps: np.ndarray,
) -> None:
    """One gradient step for every pair of `count` input rows and a block of target rows.

    Rows are places in the flat matrices. The block starts at `first` in `targets`, `labels` (the
    right answers) and `rates`. `steps` gets each pair's step.
    """
    t0, t1, t2 = targets[first], targets[first + 1], targets[first + 2]
    t3, t4, t5 = targets[first + 3], targets[first + 4], targets[first + 5]
    zero, one = spread(0), spread(1)
    for i in range(count):
        s0 = s1 = s2 = s3 = s4 = s5 = zero
        row = rows[i]
        for d in range(0, width, LANES):
            x = load(inputs, row + d)
            s0, s1 = fma(x, load(outputs, t0 + d), s0), fma(x, load(outputs, t1 + d), s1)
            s2, s3 = fma(x, load(outputs, t2 + d), s2), fma(x, load(outputs, t3 + d), s3)
            s4, s5 = fma(x, load(outputs, t4 + d), s4), fma(x, load(outputs, t5 + d), s5)
        store(steps, i * LANES, totals((s0, s1, s2, s3, s4, s5, zero, zero)))

    for at in range(0, count * LANES, LANES):  # step = rate × (label − σ(input · target))
        error = fma(_sigmoid(load(steps, at)), spread(-1), load(labels, first))
        store(steps, at, fma(error, load(rates, first), zero))

    for d in range(0, width, LANES):
        o0, o1, o2 = load(outputs, t0 + d), load(outputs, t1 + d), load(outputs, t2 + d)
        o3, o4, o5 = load(outputs, t3 + d), load(outputs, t4 + d), load(outputs, t5 + d)
        u0 = u1 = u2 = u3 = u4 = u5 = zero
        for i in range(count):
            x = moved = load(inputs, rows[i] + d)
            g = spread(steps[i * LANES])
            moved, u0 = fma(g, o0, moved), fma(g, x, u0)
            g = spread(steps[i * LANES + 1])
            moved, u1 = fma(g, o1, moved), fma(g, x, u1)
            g = spread(steps[i * LANES + 2])
            moved, u2 = fma(g, o2, moved), fma(g, x, u2)
            g = spread(steps[i * LANES + 3])
            moved, u3 = fma(g, o3, moved), fma(g, x, u3)
            g = spread(steps[i * LANES + 4])
            moved, u4 = fma(g, o4, moved), fma(g, x, u4)
            g = spread(steps[i * LANES + 5])
            moved, u5 = fma(g, o5, moved), fma(g, x, u5)
            store(inputs, rows[i] + d, moved)
        # A word may be drawn twice, so each row is read again before its update is added.
        store(outputs, t0 + d, fma(u0, one, load(outputs, t0 + d)))
        store(outputs, t1 + d, fma(u1, one, load(outputs, t1 + d)))
        store(outputs, t2 + d, fma(u2, one, load(outputs, t2 + d)))
        store(outputs, t3 + d, fma(u3, one, load(outputs, t3 + d)))
        store(outputs, t4 + d, fma(u4, one, load(outputs, t4 + d)))
        store(outputs, t5 + d, fma(u5, one, load(outputs, t5 + d)))


@kernel
def _choose(
    inputs: np.ndarray,
    outputs: np.ndarray,
    width: int,
    row: int,
    truths: np.ndarray,
    rate: float,
    steps: np.ndarray,
) -> float:
    """One gradient step of the full softmax, for an input row and the rows that it should pick.

    Returns their loss. `steps` is scratch space, for a number a word and then a vector.
    """
    words, highest = len(outputs) // width, np.float32(-np.inf)
    for word in range(words):
        score = spread(0)
        for d in range(0, width, LANES):
            score = fma(load(inputs, row + d), load(outputs, word * width + d), score)
        steps[word] = total(score)
        highest = max(highest, steps[word])
    loss = whole = 0.0
    for truth in truths:
        loss += highest - steps[truth // width]
    for word in range(words):
        steps[word] = math.exp(steps[word] - highest)
        whole += steps[word]
    for word in range(words):
        steps[word] *= np.float32(-rate * len(truths) / whole)
    for truth in truths:
        steps[truth // width] += rate
    for d in range(0, width, LANES):
        store(steps, words + d, load(inputs, row + d))
    for word in range(words):
        step = spread(steps[word])
        for d in range(0, width, LANES):
            output = load(outputs, word * width + d)
            store(steps, words + d, fma(step, output, load(steps, words + d)))
            store(outputs, word * width + d, fma(step, load(inputs, row + d), output))
    for d in range(0, width, LANES):
        store(inputs, row + d, load(steps, words + d))
    return loss + len(truths) * math.log(whole)


@kernel
def _average(
    inputs: np.ndarray, width: int, rows: np.ndarray, count: int, hidden: np.ndarray
) -> None:
    """Put the rows' mean into both halves of `hidden`. The first half will take the step."""
    share, one, zero = spread(1 / count), spread(1), spread(0)
    for d in range(0, width, LANES):
        summed = zero
        for i in range(count):
            summed = fma(load(inputs, rows[i] + d), one, summed)
        store(hidden, d, fma(summed, share, zero))
        store(hidden, width + d, fma(summed, share, zero))


@kernel
def _pass_back(
    inputs: np.ndarray, width: int, rows: np.ndarray, count: int, hidden: np.ndarray
) -> None:
    """As in the word2vec program, each row takes the whole step that their mean took."""
    for d in range(0, width, LANES):
        step = fma(load(hidden, width + d), spread(-1), load(hidden, d))
        for i in range(count):
            store(inputs, rows[i] + d, fma(step, spread(1), load(inputs, rows[i] + d)))


@kernel
def _fetch(matrix: np.ndarray, row: int, width: int) -> None:
    for d in range(0, width, _FLOATS_PER_CACHE_LINE):
        prefetch(matrix, row * width + d)


@kernel
def train_passage(
    inputs: np.ndarray,
    outputs: np.ndarray,
    width: int,
    words: np.ndarray,
    sentences: np.ndarray,
    reaches: np.ndarray,
    noise: np.ndarray,
    offsets: np.ndarray,
    turns: np.ndarray,
    method: int,
    rate: float,
    hot: int = 0,
    copies: int = 0,
) -> tuple[float, int]:
    """Train on a `Draw`, by the `Paths` that follow it, or by the full softmax if they are empty.

    The first `hot` rows on the paths are read and written at row `copies`, as `HotRows` has
    them. Returns the loss of a sample of the predictions, and their number.
    """
    negatives, widest = noise.shape[1], 0
    for reach in reaches:
        widest = max(widest, reach)
    targets = np.zeros(_LONGEST_PATH + negatives + 2 * LANES, np.int64)
    labels, rates = np.zeros(len(targets), np.float32), np.zeros(len(targets), np.float32)
    rows, hidden = np.empty(2 * widest, np.int64), np.empty(2 * width, np.float32)
    steps = np.empty(2 * widest * LANES + (not len(turns)) * (len(offsets) + width), np.float32)
    askers, asking = (inputs, rows) if method == SKIPGRAM else (hidden, np.zeros(1, np.int64))
    loss, predictions = 0.0, 0

    for middle in range(len(words)):
        word, ahead = words[middle], min(middle + 1, len(words) - 1)
        _fetch(inputs, words[min(middle + widest + 1, len(words) - 1)], width)
        for at in range(offsets[words[ahead]], min(offsets[words[ahead] + 1], len(turns))):
            _fetch(outputs, turns[at] >> 1, width)
        for k in range(negatives):
            _fetch(outputs, noise[ahead, k], width)

        count, reach = 0, reaches[middle]
        end = middle if method == PRECEDING else min(middle + reach + 1, len(words))
        for at in range(max(middle - reach, 0), end):
            if at != middle and sentences[at] == sentences[middle]:
                rows[count] = words[at] * width
                count += 1
        if not count:
            continue
        asked, sampled = count, middle % _LOSS_EVERY == 0 or len(words) < 100 * _LOSS_EVERY
        if method != SKIPGRAM:
            asked = 1
            _average(inputs, width, rows, count, hidden)

        size = 0
        for at in range(offsets[word], min(offsets[word + 1], len(turns))):
            row = turns[at] >> 1
            targets[size] = (row + copies * (row < hot)) * width
            labels[size], rates[size], size = turns[at] & 1, rate, size + 1
        for k in range(negatives):
            targets[size] = noise[middle, k] * width
            labels[size], rates[size] = 0, rate
            size += noise[middle, k] != word
        for k in range(size, size + _BLOCK - 1):  # spare places in the last block take no step
            targets[k], rates[k] = targets[max(size - 1, 0)], 0
        for first in range(0, size, _BLOCK):
            _answer(askers, outputs, width, asking, asked, targets, labels, rates, first, steps)
            for at in range(asked * LANES * sampled):
                if at % LANES < _BLOCK:
                    loss -= math.log(max(1 - abs(steps[at]) / rate, 1e-3))
        if not size:
            targets[0] = word * width
            row, truths = (targets[0], rows[:count]) if method == SKIPGRAM else (0, targets[:1])
            loss += _choose(askers, outputs, width, row, truths, rate, steps) * sampled
        predictions += asked * sampled

        if method != SKIPGRAM:
            _pass_back(inputs, width, rows, count, hidden)
    return loss, predictions

"""Skip-gram with negative sampling (Mikolov et al., 2013), as kernels over flat matrices.

All words of one window predict its middle word against the same negative samples (Ji et al.,
2016). A window's updates are then one small matrix product, which stays in registers.
Threads share the matrices without locks.
"""

import numpy as np

from core.embeddings.simd import LANES, fma, load, prefetch, spread, store, totals
from core.kernel import kernel

BLOCK = 6  # the targets that fit in registers at once: a true word and five negatives
_FLOATS_PER_CACHE_LINE = 16


@kernel
def sigmoid(x: np.float32) -> np.float32:
    """By a Padé approximation of tanh, which is within 0.001 and runs on all lanes at once."""
    f = np.float32
    y = min(max(f(0.5) * x, f(-3.6467)), f(3.6467))
    yy = y * y
    return f(0.5) + f(0.5) * y * (f(945) + yy * (f(105) + yy)) / (
        f(945) + yy * (f(420) + f(15) * yy)
    )


@kernel
def learn(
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

    Rows are places in the flat matrices. The block starts at `first` in `targets`, `labels` (1 for
    the true word) and `rates`. `steps` is scratch space.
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

    for at in range(count * LANES):
        steps[np.uint64(at)] = sigmoid(steps[np.uint64(at)])
    for at in range(0, count * LANES, LANES):  # step = rate × (label − σ(input · target))
        error = fma(load(steps, at), spread(-1), load(labels, first))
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
def train_passage(
    inputs: np.ndarray,
    outputs: np.ndarray,
    width: int,
    words: np.ndarray,
    sentences: np.ndarray,
    reaches: np.ndarray,
    noise: np.ndarray,
    rate: float,
) -> None:
    """Train on a run of words, given each one's sentence number, window reach and negatives."""
    negatives = noise.shape[1]
    size = (negatives // BLOCK + 1) * BLOCK
    targets = np.zeros(size, np.int64)
    labels, rates = np.zeros(size + LANES, np.float32), np.zeros(size + LANES, np.float32)
    labels[0], rates[0] = 1, rate
    widest = 0
    for reach in reaches:
        widest = max(widest, reach)
    rows = np.empty(2 * widest, np.int64)
    steps = np.empty(2 * widest * LANES, np.float32)

    for middle in range(len(words)):
        ahead = min(middle + 1, len(words) - 1)
        entering = words[min(middle + widest + 1, len(words) - 1)]
        for d in range(0, width, _FLOATS_PER_CACHE_LINE):
            prefetch(inputs, entering * width + d)
            prefetch(outputs, words[ahead] * width + d)
            for k in range(negatives):
                prefetch(outputs, noise[ahead, k] * width + d)

        count, reach = 0, reaches[middle]
        for at in range(max(middle - reach, 0), min(middle + reach + 1, len(words))):
            if at != middle and sentences[at] == sentences[middle]:
                rows[count] = words[at] * width
                count += 1
        for k in range(size):
            targets[k] = words[middle] * width  # spare places in the block keep a rate of 0
        for k in range(negatives):
            targets[k + 1] = noise[middle, k] * width
            rates[k + 1] = rate if noise[middle, k] != words[middle] else 0
        for first in range(0, size, BLOCK):
            learn(inputs, outputs, width, rows, count, targets, labels, rates, first, steps)

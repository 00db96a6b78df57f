"""The yes-or-no questions by which a word is predicted: its own row, or its Huffman path."""

from typing import NamedTuple

import numpy as np

from core.kernel import kernel


class Paths(NamedTuple):
    """Word w's questions are `turns[offsets[w]:offsets[w + 1]]`: 2 × an output row + the answer."""

    offsets: np.ndarray
    turns: np.ndarray

    def of(self, word: int) -> tuple[np.ndarray, np.ndarray]:
        """The output rows, and the right answers."""
        return np.divmod(self.turns[self.offsets[word] : self.offsets[word + 1]], 2)


def paths_for(objective: str, counts: np.ndarray) -> Paths:
    """The full softmax asks no such questions."""
    if objective == "hierarchical":
        return huffman(counts)
    words = np.arange(len(counts) + 1, dtype=np.int32)
    return Paths(words, 2 * words[: len(counts) * (objective == "negative")] + 1)


def huffman(counts: np.ndarray) -> Paths:
    """For counts that never rise. Fork 0 is the root, and each path starts there."""
    return Paths(*_huffman(np.array(counts, np.int64)))


@kernel
def _huffman(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Forks are made in order of weight, so the lightest node heads one of two queues."""
    words = len(counts)
    weights = np.empty(2 * words - 1, np.int64)
    for word in range(words):
        weights[word] = counts[word]
    parents, root = np.zeros(len(weights), np.int32), len(weights) - 1  # 2 × parent + answer
    leaf, fork = words - 1, words
    for made in range(words, root + 1):
        weights[made] = 0
        for answer in range(2):
            if leaf >= 0 and (fork == made or weights[leaf] <= weights[fork]):
                child, leaf = leaf, leaf - 1
            else:
                child, fork = fork, fork + 1
            weights[made] += weights[child]
            parents[child] = 2 * made + answer
    depths = np.zeros(len(weights), np.int32)
    for node in range(root - 1, -1, -1):
        depths[node] = depths[parents[node] // 2] + 1
    offsets = np.zeros(words + 1, np.int32)
    for word in range(words):
        offsets[word + 1] = offsets[word] + depths[word]
    turns = np.empty(offsets[words], np.int32)
    for word in range(words):
        node = word
        for at in range(offsets[word + 1] - 1, offsets[word] - 1, -1):
            turns[at] = 2 * (root - parents[node] // 2) + parents[node] % 2
            node = parents[node] // 2
    return offsets, turns

"""Each thread's own copy of the forks near the root of the Huffman tree.

Every word's path runs through them, and cores that write the same rows wait on each other.
"""

import contextlib
import queue
import threading
from collections.abc import Iterator

import numpy as np

_FEWEST_USES = 100  # in a passage; a copy of a row that is used less saves nothing
_STIFFNESS = 0.1  # how fast a row settles, for each use and unit of learning rate


class HotRows:
    """The copies stand after the matrix's own rows. A passage's changes are added back at its end.

    A row that settles within one passage takes the mean of the threads' changes, since their sum
    would overshoot. One that hardly moves takes the sum.
    """

    def __init__(self, uses: np.ndarray, threads: int) -> None:
        """`uses` says how often a passage uses each row, and falls from row to row."""
        self.count = int(np.count_nonzero(uses >= _FEWEST_USES)) * (threads > 1)
        self.spare = self.count * threads
        self._uses, self._threads = uses[: self.count, None].astype(np.float32), threads
        self._free: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._lock = threading.Lock()
        for thread in range(threads):
            self._free.put(len(uses) + thread * self.count)

    @contextlib.contextmanager
    def borrowed(self, matrix: np.ndarray, rate: float) -> Iterator[int]:
        """Gives the row at which this thread's copies begin."""
        first, own = self._free.get(), matrix[: self.count]
        copies, before = matrix[first : first + self.count], own.copy()
        copies[:] = before
        try:
            yield first
            settled = -np.expm1(-_STIFFNESS * rate * self._uses)
            with self._lock, np.errstate(all="ignore"):  # divergence is reported at the end
                own += (copies - before) / (1 + (self._threads - 1) * settled)
        finally:
            self._free.put(first)

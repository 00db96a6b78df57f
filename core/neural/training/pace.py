"""Finding the number of threads with which training goes fastest, as the machine's load changes.

torch's threads wait for each other many times in a step. If other work takes the core of one, a
step can take ten times as long as it would on fewer.
"""

import itertools
from collections.abc import Generator

_WINDOW = 0.2  # seconds over which steps are timed
_LONGEST_STINT = 4.0  # seconds between trials, unless a trial costs much
_TRIALS_SHARE = 0.03  # of the time
_CLEAR_GAIN = 0.8


def thread_counts(most: int) -> Generator[int, float]:
    """Yields the count for each step, and is sent the seconds that the step took."""
    counts = sorted({most * quarters // 4 or 1 for quarters in range(1, 5)})
    at, stint = len(counts) - 1, _WINDOW
    yield most  # the first step sets much up
    for turn in itertools.count():
        spent = 0.0
        while spent < stint:
            usual, more = yield from _timed(counts[at])
            spent += more
        # Any fewer may be the first to fit. More are tried a little at a time.
        rivals = [one for one in range(len(counts)) if at != one <= at + 1] or [at]
        rival = rivals[turn % len(rivals)]
        theirs, spent = yield from _timed(counts[rival])
        if theirs < usual * (_CLEAR_GAIN if rival < at else 1):
            at, stint = rival, _WINDOW
        else:
            lost = spent * (1 - usual / theirs)
            stint = max(min(2 * stint, _LONGEST_STINT), lost / _TRIALS_SHARE)


def _timed(count: int) -> Generator[int, float, tuple[float, float]]:
    """The mean time of a window's steps, and their whole time."""
    steps, spent = 0, 0.0
    while spent < _WINDOW:
        spent += yield count
        steps += 1
    return spent / steps, spent

"""A cache of the text so far (Kuhn and De Mori, 1990): what was just written tends to return.

Each earlier token votes for itself, and its vote fades with age. In the cache of order n, only
those vote that followed the same n − 1 tokens as stand here. With no votes, a cache is silent;
and so are all near the start of a text, where a word or two would have all the votes.
"""

from collections.abc import Sequence

import numpy as np

from core.kernel import kernel
from core.messages import msg

NAMES = (msg("Cache of tokens"), msg("Cache of pairs"), msg("Cache of triples"))
ORDERS = 3
FEWEST, WINDOW = 50, 2000  # tokens


def fading(half_life: float) -> np.ndarray:
    """The vote of the last token, of the one before it, and so on."""
    return 0.5 ** (np.arange(WINDOW) / half_life)


def distributions(history: Sequence[int], symbols: int, votes: np.ndarray) -> np.ndarray:
    """Orders × symbols, with NaN for a silent order."""
    ids = np.array(history, np.int32)
    matches = _matches(ids, 0, len(ids), np.empty(WINDOW, np.int8))
    voters, votes = ids[::-1][: len(matches)], votes[: len(matches)]
    sums = np.array([np.bincount(voters, votes * (matches >= n), symbols) for n in range(ORDERS)])
    with np.errstate(invalid="ignore"):
        return sums / sums.sum(1, keepdims=True)


@kernel
def probabilities(
    ids: np.ndarray, firsts: np.ndarray, places: np.ndarray, votes: np.ndarray
) -> np.ndarray:
    """Orders × places: as `distributions`, for the id at each place, of a text from its first."""
    result = np.empty((ORDERS, len(places)))
    room, right, total = np.empty(WINDOW, np.int8), np.empty(ORDERS), np.empty(ORDERS)
    for column, at in enumerate(places):
        right[:], total[:] = 0, 0
        for age, matched in enumerate(_matches(ids, firsts[column], at, room)):
            for order in range(matched + 1):
                total[order] += votes[age]
                if ids[at - 1 - age] == ids[at]:
                    right[order] += votes[age]
        result[:, column] = right / total
    return result


@kernel
def _matches(ids: np.ndarray, first: int, at: int, room: np.ndarray) -> np.ndarray:
    """For each voter, the last first: how many tokens before it equal those before `at`."""
    count = min(at - first, WINDOW) if at - first >= FEWEST else 0
    for age in range(count):
        voter, same = at - 1 - age, 0
        while same < ORDERS - 1 and voter - same > first:
            if ids[voter - same - 1] != ids[at - same - 1]:
                break
            same += 1
        room[age] = same
    return room[:count]

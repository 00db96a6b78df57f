"""Groups of words to colour a map by: clusters of their vectors, or bands of frequency."""

from typing import NamedTuple

import numpy as np

from core.embeddings.vectors import WordVectors, unit
from core.messages import Message, msg
from core.progress import Progress
from core.text.ranking import best

CLUSTERS, BANDS = 8, 5
_MOST_FITTED = 5000
_TRIES, _ROUNDS = 8, 30


class Groups(NamedTuple):
    numbers: np.ndarray  # of each word's group
    names: list[Message | str]
    ordered: bool  # whether they run from most to least of something


def clusters(vectors: WordVectors, rows: np.ndarray, progress: Progress) -> Groups:
    """Spherical k-means, seeded by k-means++. A cluster is named by its most central words."""
    sample, random = vectors.units(rows[:_MOST_FITTED]), np.random.default_rng(0)
    centres = sample[:1]
    while len(centres) < min(CLUSTERS, round((len(rows) / 2) ** 0.5)):
        gaps = np.maximum(1 - (sample @ centres.T).max(axis=1), 1e-9).astype(float)
        tried = sample[random.choice(len(sample), _TRIES, p=gaps / gaps.sum())]
        left = np.minimum(gaps, 1 - tried @ sample.T).sum(axis=1)
        centres = np.vstack([centres, tried[left.argmin()]])
    for _ in range(_ROUNDS):
        progress.check()
        members = np.eye(len(centres), dtype=np.float32)[(sample @ centres.T).argmax(axis=1)]
        centres = unit(members.T @ sample)[members.any(axis=0)]
    cosines = np.vstack([vectors.units(part) @ centres.T for part in np.array_split(rows, 20)])
    used, numbers = np.unique(cosines.argmax(axis=1), return_inverse=True)
    names: list[Message | str] = []
    for number, centre in enumerate(used):
        common = np.flatnonzero(numbers == number)[:100]
        names.append(", ".join(map(vectors.name, rows[common[best(cosines[common, centre], 2)]])))
    return Groups(numbers, names, False)


def bands(vectors: WordVectors, rows: np.ndarray) -> Groups:
    """Of equal width on a logarithmic scale. A file without counts lists common words first."""
    counts = vectors.vocabulary.counts[rows]
    values = np.maximum(counts, 1) if (counted := counts.any()) else rows + 1
    edges = np.geomspace(values.min(), values.max(), BANDS + 1)[1:-1]
    found = np.searchsorted(edges, values)
    used, numbers = np.unique(-found if counted else found, return_inverse=True)
    names: list[Message | str] = []
    for number in range(len(used)):
        ends = {
            "low": int(values[numbers == number].min()),
            "high": int(values[numbers == number].max()),
        }
        span = msg("{low:,}–{high:,}", **ends) if ends["low"] < ends["high"] else f"{ends['low']:,}"
        names.append(msg("Count {span}", span=span) if counted else msg("Rank {span}", span=span))
    return Groups(numbers, names, True)

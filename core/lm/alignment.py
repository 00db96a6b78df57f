"""One text as several models have cut it, in the smallest parts on which they all agree."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np


class Word(NamedTuple):
    text: str
    places: tuple[slice, ...]  # among each model's pieces


def aligned(*cuts: Sequence[str]) -> list[Word]:
    """White space has no say: a piece of nothing else goes with what follows it."""
    ends = [np.cumsum([len("".join(piece.split())) for piece in cut], dtype=int) for cut in cuts]
    shared = sorted(set.intersection(*(set(one[one < one[-1:]].tolist()) for one in ends)) - {0})
    edges = [[0, *(np.searchsorted(one, shared) + 1).tolist(), len(one)] for one in ends]
    spans = zip(*([slice(*span) for span in pairwise(one)] for one in edges), strict=True)
    return [Word("".join(cuts[0][places[0]]).strip(), places) for places in spans]

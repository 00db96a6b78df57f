"""Scoring text with several language models at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.lm.protocol import LanguageModel


class Member(NamedTuple):
    model: LanguageModel
    weight: float


def mixed_scores(
    members: Sequence[Member], context: Sequence[str], continuations: Sequence[tuple[str, ...]]
) -> np.ndarray:
    """ln P(continuation | context), where each word's probability is the members' weighted mean.

    Every member pays for the words that it does not know, so they need share neither a vocabulary
    nor a unit. A member that is wrong about a word costs the others no more than its weight.
    """
    places: dict[tuple[str, ...], int] = {(): 0}
    for words in continuations:
        for end in range(1, len(words) + 1):
            places.setdefault(words[:end], len(places))
    prefixes = list(places)
    shorter = [places[prefix[:-1]] for prefix in prefixes]
    total = sum(member.weight for member in members)
    last_words = []
    for model, weight in members:
        scores = model.score(model.advance(model.start(), context), prefixes)
        before = np.nan_to_num(scores[shorter], neginf=0)  # after a 0, the member has no say
        last_words.append(scores - before + np.log(weight / total))
    mixed = np.logaddexp.reduce(last_words).tolist()
    for place in range(1, len(mixed)):
        mixed[place] += mixed[shorter[place]]
    return np.array([mixed[places[words]] for words in continuations])

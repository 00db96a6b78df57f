"""Holding text out: a seeded split into training, validation and test parts.

The unit is a document, and its part follows from a hash of its tokens. So duplicates fall on one
side, and a document stays where it is as others are added. A document that makes up much of the
corpus is cut into blocks of sentences, which are then the units.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.explanation import Explanation, Step, working
from core.messages import msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.editing import retokenized
from core.text.settings import SplitSettings

_LARGE_SHARE = 0.04
_BLOCKS_PER_DOCUMENT = 100
_FEWEST_UNITS = 10


class Split(NamedTuple):
    """Parts of one corpus. A text too short to split is all training, and the others are empty."""

    training: Corpus
    validation: Corpus
    test: Corpus


@dataclass(frozen=True)
class HeldOut:
    """How a corpus is split. A part that the user gives takes the place of that share."""

    settings: SplitSettings = SplitSettings()  # noqa: RUF009
    validation: Corpus | None = None
    test: Corpus | None = None


def split(corpus: Corpus, held_out: HeldOut, progress: Progress) -> Split:
    settings, units = held_out.settings, _units(corpus)
    hashes = corpus.hashes(corpus.sentence_offsets[units], settings.split_seed)
    distinct, of_unit = np.unique(hashes, return_inverse=True)
    parts = np.zeros(len(distinct), np.uint8)
    if len(distinct) >= _FEWEST_UNITS:
        # Test takes the lowest hashes and validation the highest, so neither moves the other.
        places = distinct / 2.0**64
        parts[: _taken(places, 0 if held_out.test else settings.test)] = 2
        parts[::-1][: _taken(1 - places, 0 if held_out.validation else settings.validation)] = 1
    of_sentence = np.repeat(parts[of_unit], np.diff(units))
    progress.check()

    own = {}
    for part, given in ((1, held_out.validation), (2, held_out.test)):
        if given:
            own[part] = given = retokenized(given, corpus.settings, progress)
            copies = np.isin(
                corpus.hashes(corpus.document_tokens), given.hashes(given.document_tokens)
            )
            if not copies.all():  # a held-out document that is in the corpus too is not trained on
                of_sentence[np.repeat(copies, np.diff(corpus.document_offsets))] = part
    return Split(*(own.get(part) or corpus.select(of_sentence == part) for part in range(3)))


def explain_share(sizes: Sequence[int], part: int) -> Explanation:
    """`sizes` are the tokens of the three parts."""
    share = sizes[part] / sum(sizes)
    numbers = working("{} / ({} + {} + {})", sizes[part], *sizes)
    return Explanation(
        msg("Share of the tokens"),
        share,
        (Step(msg("This part, of all three"), "", numbers, share),),
        notes=(
            msg(
                "Whole documents are held out, or blocks of a long one, so the share is only near "
                "the setting. Duplicates fall on one side. A very short text is not split."
            ),
        ),
    )


def _taken(places: np.ndarray, share: float) -> int:
    """How many units fall within a share: at least one, and always fewer than half."""
    if not share:
        return 0
    return min(max(1, int(np.count_nonzero(places < share))), (len(places) - 1) // 2)


def _units(corpus: Corpus) -> np.ndarray:
    """The units' offsets into the sentences."""
    offsets = [corpus.document_offsets]
    large = np.diff(corpus.document_tokens) > _LARGE_SHARE * corpus.token_count
    for document in np.flatnonzero(large):
        first, end = corpus.document_offsets[document : document + 2]
        offsets.append(np.linspace(first, end, _BLOCKS_PER_DOCUMENT + 1).astype(np.int64))
    return np.unique(np.concatenate(offsets))

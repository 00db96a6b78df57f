"""The likeliest next words of a model that predicts pieces, by beam search."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.lm.protocol import Suggestion
from core.pretrained.pieces import UNREADABLE
from core.pretrained.words import JOINS, Ids, Place, Words
from core.progress import Progress
from core.text.forms import is_spaced
from core.text.ranking import best

if TYPE_CHECKING:
    from core.pretrained.reader import Reader

_SPARE_PATHS = 6
_MOST_PIECES = 8
_FAINTEST = 1e-3  # beside the best word; what is rarer is not worth a further pass
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*|[^\w\s]")


class _Path(NamedTuple):
    probability: float  # of its pieces, which no word that begins with them can exceed
    ids: Ids
    text: str


def likeliest_words(reader: Reader, place: Place, prefix: str, top: int) -> list[Suggestion]:
    words, width = reader.words, top + _SPARE_PATHS
    opening = words.space(place, prefix) + prefix if prefix else ""
    first = reader.next_piece(place.ids)
    first *= place.after.going_on[words.sorts] / (first @ place.after.allowed[words.sorts])
    paths = list(_extensions(words, _Path(1.0, (), ""), first, opening, width))
    found: list[Suggestion] = []
    for _ in range(_MOST_PIECES):
        least = found[top - 1].probability if len(found) >= top else 0
        least = max(least, _FAINTEST * found[0].probability if found else 0)
        paths = sorted((path for path in paths if path.probability > least), reverse=True)
        now, paths = paths[:width], paths[width:]
        rows = [place.ids + path.ids for path in now]
        for row, scores in reader.predictions(rows, [len(r) - 1 for r in rows], Progress()):
            path, following = now[row], scores[0].double().exp().numpy()
            word = path.text.strip()
            if _TOKEN.fullmatch(word) and word.startswith(prefix):
                move = words.step(place, word)[0]
                if move.ids == path.ids:  # as its tokeniser cuts it, and with its usual spacing
                    ended = following @ move.after.allowed[words.sorts]
                    found.append(Suggestion(word, float(path.probability * ended)))
            if is_spaced(word) or not word:
                following *= words.sorts == JOINS
                paths += _extensions(words, path, following, opening, width)
        found.sort(key=lambda one: -one.probability)
    return found[:top]


def _extensions(
    words: Words, path: _Path, probabilities: np.ndarray, opening: str, width: int
) -> Iterator[_Path]:
    """The likeliest that agree with the `opening` that was typed."""
    texts, rest = words.pieces.texts, opening[len(path.text) :]
    allowed = words.pieces.agreeing(rest) if rest else np.arange(len(texts))
    for piece in allowed[best(probabilities[allowed], 2 * width)].tolist():
        if probabilities[piece] and UNREADABLE not in texts[piece]:
            chance = path.probability * probabilities[piece]
            yield _Path(chance, (*path.ids, piece), path.text + texts[piece])

"""The likeliest next words of a character model, by best-first search over characters."""

import heapq
import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from core.lm.protocol import State, Suggestion
from core.text.chinese import HAN
from core.text.forms import is_spaced
from core.text.ranking import best
from core.text.reading import WORD_END

if TYPE_CHECKING:
    from core.lm.symbol_model import SymbolModel

_MOST_EXPANSIONS = 400
_LONGEST_CHINESE = 4


@dataclass(order=True)
class _Path:
    cost: float  # minus its probability
    text: str
    before: State = field(compare=False)  # the state before its last `ids`
    ids: list[int] = field(compare=False)


def spell_words(model: SymbolModel, state: State, prefix: str, top: int) -> list[Suggestion]:
    """A sign is a word at once. Chinese goes on while one character is more likely than not."""
    vocabulary = model.symbols.vocabulary
    if not all(character in vocabulary for character in prefix):
        return []
    ids = [vocabulary.index[character] for character in prefix]
    queue = [_Path(-math.exp(model.score_ids(state, [ids])[0]), prefix, state, ids)]
    found: list[Suggestion] = []
    expansions = 0
    while queue and len(found) < top:
        path = heapq.heappop(queue)
        text = path.text
        whole = text != prefix and (text.endswith(WORD_END) or not is_spaced(text))
        longer: list[_Path] = []
        if whole and HAN.match(text) and len(text) < _LONGEST_CHINESE:
            likeliest = _extensions(model, path, 1)
            longer = [p for p in likeliest if p.cost < path.cost / 2 and HAN.match(p.text[-1])]
        elif not whole and (expansions := expansions + 1) <= _MOST_EXPANSIONS:
            longer = _extensions(model, path, max(top + 1, 30))
        word = text.removesuffix(WORD_END)
        if whole and not longer and model.reading.symbols(word) == text:  # or the view drops it
            found.append(Suggestion(word, -path.cost))
        for one in longer:
            heapq.heappush(queue, one)
    return found


def _extensions(model: SymbolModel, path: _Path, count: int) -> list[_Path]:
    after = model.advance_ids(path.before, path.ids) if path.ids else path.before
    characters = model.symbols.vocabulary.words
    probabilities = model.distribution(after)[: len(characters)]
    return [
        _Path(path.cost * float(probabilities[i]), path.text + characters[i], after, [i])
        for i in best(probabilities, count).tolist()
        if probabilities[i]
    ]

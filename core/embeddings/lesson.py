"""All that the window tells of how one word was trained."""

from typing import NamedTuple

from core.embeddings.chances import explain_keeping, explain_noise, explain_path
from core.embeddings.trace import Trace, examples_of, traces_of
from core.embeddings.usage import Sighting, Usage
from core.embeddings.vectors import EmbeddingModel
from core.explanation import Explanation

_MOST_TRIED = 30
_USUAL_RANK = 100  # below the commonest words, which say little


class Lesson(NamedTuple):
    keeping: Explanation
    noise: Explanation
    path: Explanation
    sighting: Sighting | None
    traces: list[Trace]


def lesson(model: EmbeddingModel, usage: Usage | None, word: str, number: int) -> Lesson:
    """For a word's occurrence of this number. With no word, it takes a fairly common one."""
    row = model.find(word) if word.strip() else min(_USUAL_RANK, len(model.vectors) // 4)
    for tried in range(number, number + _MOST_TRIED):  # a word that stands alone gives no example
        sighting = usage.sighting(row, tried) if usage else None
        examples = examples_of(sighting, model.record.settings.method) if sighting else []
        if examples or not sighting:
            break
    chances = explain_keeping(model, row), explain_noise(model, row), explain_path(model, row)
    return Lesson(*chances, sighting, traces_of(model, examples))

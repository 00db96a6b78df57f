"""Which other models to offer beside one, for comparing and for mixing."""

from collections.abc import Sequence
from typing import Any, Protocol

from core.lm.protocol import LanguageModel
from core.ngram.backoff import BackoffModel


class _Entry(Protocol):
    @property
    def model(self) -> Any: ...


def partners[Entry: _Entry](model: Any, entries: Sequence[Entry]) -> list[Entry]:
    """The other language models. First come the latest n-gram models of the same text and unit."""

    def distance(entry: Entry) -> tuple[bool, bool, bool]:
        other = entry.model
        return (
            other.record.corpus != model.record.corpus,
            not isinstance(other, BackoffModel),
            other.reading != model.reading,
        )

    others = (
        e for e in entries[::-1] if e.model is not model and isinstance(e.model, LanguageModel)
    )
    return sorted(others, key=distance)

"""What all trained models share: a record of their origin, and a form as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from core.settings import Settings
from core.text.corpus import Corpus
from core.text.settings import TokenSettings

AnySettings = TypeVar("AnySettings", bound=Settings)


@dataclass(frozen=True)
class Record(Generic[AnySettings]):
    """What made a model. `facts` holds small results of training, as JSON values."""

    settings: AnySettings
    tokens: TokenSettings
    corpus: str
    fingerprint: str
    sentences: np.ndarray = field(compare=False)  # sorted hashes of the training sentences
    facts: Mapping[str, Any] = field(default_factory=dict)


def record_of(corpus: Corpus, settings: AnySettings, **facts: Any) -> Record[AnySettings]:
    sentences = np.sort(_hashes(corpus))
    return Record(
        settings, corpus.token_settings, corpus.name, corpus.fingerprint, sentences, facts
    )


def seen_share(record: Record[Any], corpus: Corpus) -> float:
    """The share of a corpus's tokens that lie in sentences of a model's training text."""
    hashes = _hashes(corpus)
    places = np.searchsorted(record.sentences, hashes).clip(max=len(record.sentences) - 1)
    seen = record.sentences[places] == hashes
    return float(np.diff(corpus.sentence_offsets)[seen].sum() / max(corpus.token_count, 1))


def _hashes(corpus: Corpus) -> np.ndarray:
    return (corpus.sentence_hashes >> np.uint64(32)).astype(np.uint32)


class Model(Protocol):
    """A model that can be saved. It never changes after training, so any thread can read it."""

    @property
    def record(self) -> Record[Any]: ...

    def arrays(self) -> dict[str, np.ndarray]: ...

    @classmethod
    def from_arrays(cls, record: Record[Any], arrays: Mapping[str, np.ndarray]) -> Self:
        """Raises KeyError or ValueError if the arrays do not fit together."""
        ...

"""What all trained models share: a record of their origin, and a form as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import numpy as np

from core.settings import Settings
from core.text.corpus import Corpus
from core.text.overlap import sketch
from core.text.settings import TokenSettings

NO_SKETCH = np.zeros(1, np.uint32)  # it matches no text


@dataclass(frozen=True)
class Record[AnySettings: Settings]:
    """What made a model. `facts` holds small results of training, as JSON values."""

    settings: AnySettings
    tokens: TokenSettings
    corpus: str
    fingerprint: str
    sketch: np.ndarray = field(compare=False)  # of the training text, for `seen_share`
    facts: Mapping[str, Any] = field(default_factory=dict)


def record_of[AnySettings: Settings](
    corpus: Corpus, settings: AnySettings, **facts: Any
) -> Record[AnySettings]:
    return Record(
        settings, corpus.token_settings, corpus.name, corpus.fingerprint, sketch(corpus), facts
    )


def imported_record[AnySettings: Settings](
    settings: AnySettings, tokens: TokenSettings, name: str
) -> Record[AnySettings]:
    """For another program's file, which says nothing of the text that it was trained on."""
    return Record(settings, tokens, name, "", NO_SKETCH, {"imported": True})


class Model(Protocol):
    """A model that can be saved. It never changes after training, so any thread can read it."""

    @property
    def record(self) -> Record[Any]: ...

    def arrays(self) -> dict[str, np.ndarray]: ...

    @classmethod
    def from_arrays(cls, record: Record[Any], arrays: Mapping[str, np.ndarray]) -> Self:
        """Raises KeyError or ValueError if the arrays do not fit together."""
        ...

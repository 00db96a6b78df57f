"""A model that came from an ARPA file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.messages import Message, msg
from core.model import Record
from core.ngram.backoff import BackoffModel
from core.ngram.settings import ArpaSettings
from core.text.reading import Reading

MISSING_UNKNOWN = 1e-100  # as in KenLM


@dataclass(frozen=True, eq=False)
class ArpaModel(BackoffModel):
    record: Record[ArpaSettings]

    @property
    def notes(self) -> list[Message]:
        closed = msg(
            "The file lists no <unk>, so as in KenLM an unknown word has the probability 10^−100."
        )
        return [closed] if self.shares[1 + self.symbols.unknown] <= 2 * MISSING_UNKNOWN else []

    @classmethod
    def from_arrays(cls, record: Record[ArpaSettings], arrays: Mapping[str, np.ndarray]) -> Self:
        reading = Reading(record.tokens, record.settings.view, record.settings.unit)
        return cls(*cls.parts(reading, arrays), record)

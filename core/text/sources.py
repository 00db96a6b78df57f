"""Where a corpus's texts came from, and what is known about each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.messages import Message


@dataclass(frozen=True)
class Origin:
    """A file that was read or skipped; or a sample or pasted text, which has no path."""

    name: str
    path: str = ""
    member: str = ""  # its name inside the zip archive at `path`
    label: str = ""
    encoding: str = ""
    columns: tuple[str, ...] = ()  # of a table
    column: str = ""  # the one that holds the text
    problem: Message | None = None  # why it was skipped

    @property
    def place(self) -> str:
        return f"{self.path}/{self.member}" if self.member else self.path or self.name


@dataclass(frozen=True)
class Batch:
    """The texts from one origin, such as the rows of a table. Each list has an entry for each."""

    origin: Origin
    names: Sequence[str] = ()
    texts: Sequence[str] = ()
    metadata: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Sources:
    """A row for each text, in columns. A text holds any number of documents."""

    names: list[str]
    origins: np.ndarray  # each text's place among the corpus's origins; never falling
    offsets: np.ndarray  # into the corpus's bytes
    metadata: dict[str, list[str]]  # empty strings where a text has no value

    def __len__(self) -> int:
        return len(self.names)

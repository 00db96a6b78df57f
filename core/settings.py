"""Settings as frozen dataclasses, from which forms, flags, checks and records all derive."""

import dataclasses
import math
import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Any, Self

from core.messages import Message, UserError, msg


@dataclass(frozen=True)
class Option:
    """What the user is told about one setting, and which values it takes."""

    label: Message
    help: Message
    range: tuple[float, float] | None = None
    choices: Mapping[str, Message] | None = None
    advanced: bool = False
    costly: bool = False  # a lower value saves memory
    when: tuple[Any, ...] = ()  # another setting's name, then its values under which this counts


def setting(
    default: Any,
    label: Message,
    help: Message,
    *,
    range: tuple[float, float] | None = None,
    choices: Mapping[str, Message] | None = None,
    advanced: bool = False,
    costly: bool = False,
    when: tuple[Any, ...] = (),
) -> Any:
    """Declare a field: a bool, a number in `range`, or a str among `choices`.

    A number typed `| None` may be None, which means "choose it to fit the corpus".
    """
    option = Option(label, help, range, choices, advanced, costly, when)
    return dataclasses.field(default=default, metadata={"option": option})


@dataclass(frozen=True)
class Entry:
    """One declared field, with its value in some settings."""

    name: str
    option: Option
    type: type
    automatic: bool
    value: Any

    def check(self) -> None:
        option, value = self.option, self.value
        if value is None and self.automatic:
            return
        if option.choices is not None:
            if not isinstance(value, str) or value not in option.choices:
                raise UserError(
                    msg(
                        "{label} cannot be “{value}”. Choose from: {choices}.",
                        label=option.label,
                        value=value,
                        choices=", ".join(option.choices),
                    )
                )
            return
        low, high = option.range or (-math.inf, math.inf)
        types = (int, float) if self.type is float else (self.type,)
        if type(value) not in types or not low <= value <= high:
            raise UserError(
                msg(
                    "{label} must be from {low:,} to {high:,}, not {value}.",
                    label=option.label,
                    low=low,
                    high=high,
                    value=value,
                )
            )


@dataclass(frozen=True)
class Settings:
    """Base of all settings. A field may hold other settings, whose entries join its own."""

    def __post_init__(self) -> None:
        for entry in self.entries():
            entry.check()

    def entries(self) -> Iterator[Entry]:
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if isinstance(value, Settings):
                yield from value.entries()
            elif "option" in field.metadata:
                types: Any = (
                    typing.get_args(field.type)
                    if isinstance(field.type, UnionType)
                    else (field.type,)
                )
                option = field.metadata["option"]
                yield Entry(field.name, option, types[0], NoneType in types, value)

    def applies(self, entry: Entry, changes: Mapping[str, Any] = {}) -> bool:
        """Whether an entry has any effect, given the other settings and any changes to them."""
        if not (when := entry.option.when):
            return True
        other = next(one for one in self.entries() if one.name == when[0])
        return changes.get(other.name, other.value) in when[1:] and self.applies(other, changes)

    def resolved(self, corpus: Any) -> Self:
        """With the automatic values that follow from the corpus alone."""
        return self

    def memory(self, tokens: int, types: int, letters: int) -> int:
        """The bytes that a job with these settings needs at most, on a corpus of this size."""
        return 0

    def record(self) -> dict[str, Any]:
        """Every value by name, flat and ready for JSON. `updated` reads it back."""
        record: dict[str, Any] = {}
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            record |= value.record() if isinstance(value, Settings) else {field.name: value}
        return record

    def updated(self, values: Mapping[str, Any]) -> Self:
        """A copy that takes, from `values`, those it has a field for."""
        changes: dict[str, Any] = {}
        for field in dataclasses.fields(self):
            current = getattr(self, field.name)
            if isinstance(current, Settings):
                changes[field.name] = current.updated(values)
            elif field.name in values:
                value = values[field.name]
                changes[field.name] = tuple(value) if isinstance(current, tuple) else value
        return dataclasses.replace(self, **changes)

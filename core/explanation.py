"""How a number came about, as data that the Why? pane shows and `--explain` prints."""

import math
from dataclasses import dataclass
from numbers import Integral

from core.messages import Message

Cell = Message | str | int | float


@dataclass(frozen=True)
class Step:
    """A formula, the user's numbers put into it, and what they come to.

    `working` is plain arithmetic (+ − × / ^ ln exp sqrt and brackets) that gives `value`.
    A step that only states a count leaves it empty.
    """

    label: Message
    formula: str
    working: str
    value: float


@dataclass(frozen=True)
class Table:
    caption: Message
    headers: tuple[Message | str, ...]
    rows: tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True)
class Explanation:
    """Steps that end in `result`, the very number that the user selected."""

    title: Message
    result: float
    steps: tuple[Step, ...]
    tables: tuple[Table, ...] = ()
    notes: tuple[Message, ...] = ()


def number(value: float, digits: int = 6) -> str:
    """Whole numbers in full, others to a few significant digits."""
    if not math.isfinite(value):
        return "∞" if value > 0 else "−∞" if value < 0 else "–"
    if isinstance(value, Integral):
        return f"{value:,}"
    if 10**digits <= abs(value) < 1e15:
        return f"{value:,.0f}".replace("-", "−")
    return f"{value:,.{digits}g}".replace("-", "−")


def figure(value: float, pattern: str) -> str:
    """By a format such as `,.1f`, unless it is too large for that, or missing."""
    return format(value, pattern).replace("-", "−") if abs(value) < 1e12 else number(value, 3)


def working(template: str, *values: float) -> str:
    """Put numbers into a template such as `({} + 1) / {}`."""
    return template.format(*(f"({number(v)})" if v < 0 else number(v) for v in values))

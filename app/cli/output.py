"""Results to standard output, as text or JSON; progress and warnings to standard error."""

import argparse
import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from app.i18n import shown
from core.explanation import Cell, Explanation, number
from core.messages import Message

_CLEAR_LINE = "\r" + " " * 79 + "\r"
_NOT_FINITE = re.compile(r'("(?:[^"\\]|\\.)*")|(Infinity)|NaN')


class ProgressLine:
    """Shows progress on a terminal, and nothing in a pipe or a log."""

    def __init__(self) -> None:
        self._stage, self._shown = "", 0.0

    def __call__(self, fraction: float, stage: Message | None) -> None:
        self._stage = shown(stage) if stage else self._stage
        if sys.stderr.isatty() and time.monotonic() > self._shown + 0.1:
            self._shown = time.monotonic()
            print(f"{_CLEAR_LINE}{self._stage} {fraction:.0%}", end="", file=sys.stderr, flush=True)


def clear_progress() -> None:
    if sys.stderr.isatty():
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)


def warn(text: Message | str) -> None:
    clear_progress()
    print(shown(text), file=sys.stderr)


def print_lines(lines: Iterable[str]) -> None:
    clear_progress()
    sys.stdout.writelines(f"{line}\n" for line in lines)


def print_record(
    arguments: argparse.Namespace,
    record: Mapping[str, Any],
    explain: Callable[[], Explanation] | None = None,
) -> None:
    """Named results: one a line, or one JSON object."""
    explanation = explain() if explain and arguments.explain else None
    if arguments.json:
        print_lines([_json(_with(record, explanation))])
        return
    print_lines(f"{name}: {_text(value)}" for name, value in record.items())
    print_lines(explanation_lines(explanation) if explanation else [])


def print_rows(
    arguments: argparse.Namespace,
    rows: Sequence[Mapping[str, Any]],
    explain: Callable[[int], Explanation | None],
    line: Callable[[Mapping[str, Any]], str] = lambda row: "\t".join(map(_text, row.values())),
) -> None:
    """A list of results: one a line, or one JSON list. `explain` takes a row's number."""
    explanations = [explain(i) if arguments.explain else None for i in range(len(rows))]
    if arguments.json:
        print_lines([_json(list(map(_with, rows, explanations, strict=True)))])
        return
    for row, explanation in zip(rows, explanations, strict=True):
        print_lines([line(row), *(explanation_lines(explanation) if explanation else [])])


def explanation_lines(explanation: Explanation) -> list[str]:
    lines = [f"{shown(explanation.title)}: {number(explanation.result)}"]
    for step in explanation.steps:
        parts = filter(None, (step.formula, step.working, number(step.value)))
        lines += f"  {shown(step.label)}", f"    {' = '.join(parts)}"
    for table in explanation.tables:
        lines.append(f"  {shown(table.caption)}")
        marked = set(table.marked)
        for r, row in enumerate((table.headers, *table.rows), -1):
            cells = (_cell(cell) + "*" * ((r, c) in marked) for c, cell in enumerate(row))
            lines.append("    " + "\t".join(cells))
    return ["", *lines, *(f"  {shown(note)}" for note in explanation.notes), ""]


def _with(record: Mapping[str, Any], explanation: Explanation | None) -> Mapping[str, Any]:
    return {**record, "explanation": explanation} if explanation else record


def _json(value: object) -> str:
    def plain(other: Any) -> Any:
        if isinstance(other, Message):
            return shown(other)
        return other.item() if hasattr(other, "item") else vars(other)

    try:
        return json.dumps(value, ensure_ascii=False, default=plain, allow_nan=False)
    except ValueError:
        text = json.dumps(value, ensure_ascii=False, default=plain)
    # JSON has no word for infinity, but parsers read a number that is too large as that.
    return _NOT_FINITE.sub(lambda found: found[1] or ("1e999" if found[2] else "null"), text)


def _cell(cell: Cell) -> str:
    return shown(cell) if isinstance(cell, Message | str) else number(cell)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return f"{value:.6g}" if isinstance(value, float) else str(value)

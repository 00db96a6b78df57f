"""Tables for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from core.storage.atomic import replacing

Rows = Iterable[Sequence[object]]
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def write_csv(path: Path, rows: Rows) -> None:
    """With a byte order mark, without which Excel misreads Chinese."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        _write(file, rows, csv.excel)


def tab_separated(rows: Rows) -> str:
    """For the clipboard."""
    text = io.StringIO()
    _write(text, rows, csv.excel_tab)
    return text.getvalue().replace("\r\n", "\n")


def _write(file: TextIO, rows: Rows, dialect: type[csv.Dialect]) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    csv.writer(file, dialect).writerows(
        [
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_STARTS_A_FORMULA) else cell
            for cell in row
        ]
        for row in rows
    )

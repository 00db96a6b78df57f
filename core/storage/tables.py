"""Tables for spreadsheets."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from core.messages import UserError, msg
from core.progress import Progress
from core.storage.atomic import replacing

Rows = Iterable[Sequence[object]]
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def write_table(path: Path, rows: Rows, progress: Progress) -> None:
    """As an Excel workbook if the name ends in .xlsx, else as CSV."""
    write = _write_xlsx if path.suffix.lower() == ".xlsx" else _write_csv
    write(path, _checked(rows, progress))


def _checked(rows: Rows, progress: Progress) -> Rows:
    for row in rows:
        progress.check()
        yield row


def _write_xlsx(path: Path, rows: Rows) -> None:
    import xlsxwriter

    with (
        replacing(path) as scratch,
        xlsxwriter.Workbook(scratch, {"constant_memory": True}) as book,
    ):
        sheet = book.add_worksheet()
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                cell = str(cell) if isinstance(cell, float) and not math.isfinite(cell) else cell
                write = sheet.write_string if isinstance(cell, str) else sheet.write_number
                if write(r, c, cell):
                    raise UserError(msg("The table is too large for Excel. Export it as CSV."))


def _write_csv(path: Path, rows: Rows) -> None:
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

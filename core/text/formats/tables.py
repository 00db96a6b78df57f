"""CSV, spreadsheets and JSON Lines as tables: one column is the text, and the others metadata."""

import csv
import datetime
import functools
import io
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from core.messages import msg
from core.progress import Progress
from core.text.files import ENCRYPTED, Unreadable
from core.text.formats.header import (
    MOST_TITLE_ROWS,
    SAMPLED_ROWS,
    TEXT_NAMES,
    Rows,
    count_words,
    header_place,
)

Table = dict[str, list[str]]

_MOST_COLUMNS = 1000


def delimited_table(text: str, delimiters: str, wanted: str | None, progress: Progress) -> Table:
    """Cut at whichever delimiter gives the most rows one width; the first listed wins a tie."""
    csv.field_size_limit(2**31 - 1)
    file = io.StringIO(text, newline="")

    def read(delimiter: str, **options: Any) -> Iterator[list[str]]:
        file.seek(0)
        return csv.reader(file, delimiter=delimiter, **options)

    @functools.cache
    def sample(delimiter: str) -> Rows:
        return list(itertools.islice(filter(any, read(delimiter)), SAMPLED_ROWS))

    def regularity(delimiter: str) -> tuple[int, int]:
        widths = Counter(map(len, sample(delimiter)))
        return max(((n, width) for width, n in widths.items() if width > 1), default=(0, 0))

    delimiter = max(delimiters, key=regularity)
    reader: Any = read(delimiter, strict=True)
    try:
        rows = _filled(reader, progress)
    except csv.Error:
        if delimiter != "\t":
            reason = msg(
                "A quotation mark is out of place near line {line:,}.", line=reader.line_num
            )
            raise Unreadable(reason) from None
        rows = []
    if delimiter == "\t" and '"' in text:  # in many such files, a quotation mark is just text
        literal = list(filter(any, read(delimiter, quoting=csv.QUOTE_NONE)))
        if not rows or (len(literal) > len(rows) and len(set(map(len, literal))) == 1):
            rows = _filled(literal, progress)
    if rows and _is_prose(sample(delimiter), regularity(delimiter)[1], wanted):
        rows = [[delimiter.join(row)] for row in rows]
    return _table(rows, wanted, ragged=False)


def _is_prose(rows: Rows, width: int, wanted: str | None) -> bool:
    """Whether these are lines of text with the odd comma, rather than rows of cells."""
    widths = list(map(len, rows))
    body = widths[widths.index(width) :] if width in widths[:MOST_TITLE_ROWS] else []
    regular = len(body) >= min(2, len(rows)) and 5 * body.count(width) >= 4 * len(body)
    spaced = all(cell.startswith(" ") for row in rows for cell in row[1:])
    place = header_place(rows, wanted)
    return (spaced or not regular) and (place is None or len(rows[place]) == 1)


def sheet_tables(data: bytes, wanted: str | None, progress: Progress) -> dict[str, Table]:
    """Each visible sheet that has cells, by its name."""
    import python_calamine as calamine

    sheets = {}
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.visible == calamine.SheetVisibleEnum.Visible:
                page = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                cells = page.iter_rows() if page.start else ()
                sheets[sheet.name] = _filled(
                    ([*map(_cell, row)] for row in cells if row.count("") < len(row)), progress
                )
    except calamine.PasswordError:
        raise Unreadable(ENCRYPTED) from None
    except calamine.CalamineError:
        raise Unreadable(msg("It is not a spreadsheet, or it is damaged.")) from None
    return {name: _table(rows, wanted, ragged=True) for name, rows in sheets.items() if rows}


def json_table(text: str, whole: bool, progress: Progress) -> Table:
    """A record on each line, or one list of records. A record is an object, or the text itself."""
    table: Table = {}
    lines = [text] if whole or re.match(r"\s*\[", text) else re.split("\r\n?|\n", text)
    count = 0
    for number, line in enumerate(lines, 1):
        progress.check()
        try:
            found = json.loads(line) if line.strip() else []
        except (ValueError, RecursionError) as error:
            place = number + getattr(error, "lineno", 1) - 1
            raise Unreadable(msg("Line {line:,} is not a whole JSON record.", line=place)) from None
        for record in _records(found, alone=whole):
            for key, value in (record if isinstance(record, dict) else {"text": record}).items():
                column = table.setdefault(key, [])
                column += [*[""] * (count - len(column)), _cell(value)]
            count += 1
            _check_width(len(table))
    return {key: column + [""] * (count - len(column)) for key, column in table.items()}


def _records(found: Any, alone: bool) -> list[Any]:
    """A file that is one object may wrap its list of records, or hold a column under each key."""
    if alone and isinstance(found, dict) and found:
        largest = max(found.values(), key=lambda value: len(_cell(value)))
        named = any(isinstance(v, str) and k.casefold() in TEXT_NAMES for k, v in found.items())
        if isinstance(largest, list) and not named:
            return largest
        if all(isinstance(column, dict) for column in found.values()):
            rows = dict.fromkeys(row for column in found.values() for row in column)
            return [{key: column.get(row) for key, column in found.items()} for row in rows]
    return found if isinstance(found, list) else [found]


def text_column(table: Table, wanted: str | None) -> str:
    """The one that is asked for; or else one with a name like “text”; or else the wordiest."""
    names = {name.casefold(): name for name in table}
    if wanted:
        if wanted.strip().casefold() not in names:
            reason = msg(
                "It has no column “{name}”, only: {names}.", name=wanted, names=", ".join(table)
            )
            raise Unreadable(reason)
        return names[wanted.strip().casefold()]

    def words(name: str) -> int:
        return sum(map(count_words, table[name][:: len(table[name]) // SAMPLED_ROWS + 1]))

    named = [names[name] for name in TEXT_NAMES if name in names and words(names[name])]
    return max(named or table, key=words)


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta | str):
        return str(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _filled(rows: Iterable[list[str]], progress: Progress) -> Rows:
    """The rows that are not empty, without their empty cells on the right."""
    filled = []
    for row in rows:
        progress.check()
        while row and not row[-1].strip():
            row.pop()
        if row:
            filled.append(row)
    return filled


def _table(rows: Rows, wanted: str | None, ragged: bool) -> Table:
    """Columns without a name get numbers. Only a `ragged` table may have rows beyond its header."""
    if not rows:
        return {}
    place, width = header_place(rows, wanted), max(map(len, rows))
    header, body = ([], rows) if place is None else (rows[place], rows[place + 1 :])
    _check_width(width)
    if header and not ragged and (longer := next((r for r in body if len(r) > len(header)), None)):
        reason = msg(
            "The row that begins “{start}” has more cells than the header. Put quotation marks "
            "around text that contains the separator, and give every column a name.",
            start=" ".join(longer)[:30].strip(),
        )
        raise Unreadable(reason)
    table: Table = {}
    for i, cell in enumerate([*header, *[""] * (width - len(header))]):
        column = [row[i].strip() if i < len(row) else "" for row in body]
        name = cell.strip() or str(i + 1)
        if cell.strip() or any(column):
            table[f"{name} ({i + 1})" if name in table else name] = column
    return table


def _check_width(columns: int) -> None:
    if columns > _MOST_COLUMNS:
        raise Unreadable(msg("It has more than {limit:,} columns.", limit=_MOST_COLUMNS))

"""CSV, spreadsheets and JSON Lines as tables: one column is the text, and the others metadata."""

import csv
import datetime
import io
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from core.messages import msg
from core.progress import Progress
from core.text.files import Unreadable

Table = dict[str, list[str]]
Rows = list[list[str]]

_TEXT_NAMES = (
    "text",
    "content",
    "body",
    "review",
    "sentence",
    "comment",
    "正文",
    "文本",
    "内容",
    "评论",
)
_SAMPLED_ROWS = 200
_MOST_TITLE_ROWS = 20
_MOST_COLUMNS = 1000
_NOT_A_NAME = re.compile(r"^[\d\s.,:/%+-]+$|[.!。！]$|.{60}", re.DOTALL)


def delimited_table(text: str, delimiters: str, wanted: str | None, progress: Progress) -> Table:
    """Cut at whichever delimiter gives the most rows one width; the first listed wins a tie."""
    csv.field_size_limit(2**31 - 1)

    def read(delimiter: str, **options: Any) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, **options)

    def regularity(delimiter: str) -> tuple[int, int]:
        widths = Counter(map(len, itertools.islice(read(delimiter), _SAMPLED_ROWS)))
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
        rows = _filled(read(delimiter, quoting=csv.QUOTE_NONE), progress)  # its quotes are text
    widths = list(map(len, itertools.islice(filter(any, read(delimiter)), _SAMPLED_ROWS)))
    usual = regularity(delimiter)[1]
    body = widths[widths.index(usual) :] if usual in widths[:_MOST_TITLE_ROWS] else []
    tabular = len(body) >= min(2, len(widths)) and 5 * body.count(usual) >= 4 * len(body)
    if not tabular and _header_place(rows, wanted) is None:  # lines of prose, with the odd comma
        rows = [[delimiter.join(row)] for row in rows]
    return _table(rows, wanted)


def sheet_tables(data: bytes, wanted: str | None, progress: Progress) -> dict[str, Table]:
    """Each visible sheet that has cells, by its name."""
    import python_calamine as calamine

    sheets = {}
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.visible == calamine.SheetVisibleEnum.Visible:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
                sheets[sheet.name] = _filled(([*map(_cell, row)] for row in cells), progress)
    except calamine.PasswordError:
        raise Unreadable(msg("It is encrypted. Save a copy without a password.")) from None
    except calamine.CalamineError:
        raise Unreadable(msg("It is not a spreadsheet, or it is damaged.")) from None
    return {name: _table(rows, wanted) for name, rows in sheets.items() if rows}


def json_table(text: str, progress: Progress) -> Table:
    """A record on each line, or one list of records. A record is an object, or the text itself."""
    table: Table = {}
    lines = [text] if re.match(r"\s*\[", text) else re.split("\r\n?|\n", text)
    count = 0
    for number, line in enumerate(lines, 1):
        progress.check()
        try:
            found = json.loads(line) if line.strip() else []
        except (ValueError, RecursionError) as error:
            place = number + getattr(error, "lineno", 1) - 1
            raise Unreadable(msg("Line {line:,} is not a whole JSON record.", line=place)) from None
        for record in found if isinstance(found, list) else [found]:
            for key, value in (record if isinstance(record, dict) else {"text": record}).items():
                column = table.setdefault(key, [])
                column += [*[""] * (count - len(column)), _cell(value)]
            count += 1
            _check_width(len(table))
    return {key: column + [""] * (count - len(column)) for key, column in table.items()}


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
        cells = table[name][:: len(table[name]) // _SAMPLED_ROWS + 1]
        prose = re.sub(r"\S+://\S+", "", " ".join(cells))
        return len(re.findall(r"[\u4e00-\u9fff]{1,2}|\b[^\W\d]+\b", prose))

    named = [names[name] for name in _TEXT_NAMES if name in names and words(names[name])]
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


def _header_place(rows: Rows, wanted: str | None) -> int | None:
    """The first row that names the text column."""
    names = {wanted.strip().casefold()} if wanted else set(_TEXT_NAMES)
    for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        labelled = len(row) == 2 and row[0].rstrip().endswith((":", "："))  # “Kind:, text”
        if names & {cell.strip().casefold() for cell in row} and not labelled:
            return None if any(map(_NOT_A_NAME.search, filter(str.strip, row))) and place else place
    return None


def _table(rows: Rows, wanted: str | None) -> Table:
    """Rows above the header are a title. If no row looks like a header, columns get numbers."""
    if not rows:
        return {}
    place = _header_place(rows, wanted)
    if place is None:
        usual = Counter(map(len, rows[:_SAMPLED_ROWS])).most_common()
        width = max(usual, key=lambda entry: (entry[1], entry[0]))[0]
        place = next(i for i, row in enumerate(rows) if len(row) >= width)
        if width == 1 or any(_NOT_A_NAME.search(cell.strip()) for cell in rows[place]):
            rows, place = [[""] * max(map(len, rows)), *rows], 0
        elif _is_second_header(rows[place + 1 : place + _SAMPLED_ROWS]):
            place += 1
    header, body = rows[place], rows[place + 1 :]
    _check_width(len(header))
    if longer := next((row for row in body if len(row) > len(header)), None):
        reason = msg(
            "The row that begins “{start}” has more cells than the header. Put quotation marks "
            "around text that contains the separator, and give every column a name.",
            start=" ".join(longer)[:30].strip(),
        )
        raise Unreadable(reason)
    table: Table = {}
    for i, cell in enumerate(header):
        column = [row[i].strip() if i < len(row) else "" for row in body]
        name = cell.strip() or str(i + 1)
        if cell.strip() or any(column):
            table[f"{name} ({i + 1})" if name in table else name] = column
    return table


def _is_second_header(rows: Rows) -> bool:
    """Whether the first of these rows has names alone, and one of them tops a column of numbers."""
    if len(rows) < 3 or any(_NOT_A_NAME.search(cell.strip()) for cell in rows[0]):
        return False
    columns = zip(*rows, strict=False)
    return any(name.strip() and all(map(str.isdigit, cells)) for name, *cells in columns)


def _check_width(columns: int) -> None:
    if columns > _MOST_COLUMNS:
        raise Unreadable(msg("It has more than {limit:,} columns.", limit=_MOST_COLUMNS))

"""Finding the header among a table's rows.

In doubt a row is data: a header that is read as a document does less harm than a lost row.
"""

import re
import statistics
from collections import Counter
from collections.abc import Sequence

Rows = list[list[str]]

TEXT_NAMES = (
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
SAMPLED_ROWS = 200
MOST_TITLE_ROWS = 20

_SAMPLED_CHARACTERS = 500
_NUMBER = re.compile(r"[\d\s.,:/%+-]*\d[\d\s.,:/%+-]*")
_MISSING = {"na", "n/a", "nan", "null", "none", "unknown", "-", "?", "无"}  # no column's name
_SENTENCE = re.compile(r".{4}[.!]$|[。！]$", re.DOTALL)


def count_words(cell: str) -> int:
    """Roughly, and without addresses."""
    prose = re.sub(r"(?<!\S)\S+://\S+", "", cell[:_SAMPLED_CHARACTERS])
    return len(re.findall(r"[\u4e00-\u9fff]{1,2}|\b[^\W\d]+\b", prose))


def header_place(rows: Rows, wanted: str | None) -> int | None:
    """The row that names the columns, below any title; None if all rows are data."""
    rows = [[cell.strip() for cell in row] for row in rows[:SAMPLED_ROWS]]
    names = {wanted.strip().casefold()} if wanted else set(TEXT_NAMES)
    widths = Counter(map(len, rows))
    usual = max(widths, key=lambda width: (widths[width], width))

    def is_named(place: int) -> bool:
        return any(cell.casefold() in names for cell in rows[place]) and not _recurs(rows[place:])

    first = next(place for place, row in enumerate(rows) if len(row) >= usual)
    if usual == 1:
        named = next(filter(is_named, range(min(len(rows), 3))), None)
        return 0 if named is None and _is_terse(rows) and count_words(rows[0][0]) == 1 else named
    if first > MOST_TITLE_ROWS:
        return None
    if is_named(first):
        return first
    # A title as wide as the table, or a header of two rows.
    if (
        first + 1 < len(rows)
        and len(rows[first + 1]) >= usual
        and _is_header(rows[first + 1 :], sure=True)
        and not _MISSING & {cell.casefold() for cell in rows[first + 1]}
    ):
        return first + 1
    return first if _is_header(rows[first:]) else None


def _columns(rows: Rows) -> list[tuple[str, list[str]]]:
    """Each cell of the first row, with the filled cells below it."""
    return [
        (top, [row[i] for row in rows[1:] if i < len(row) and row[i]])
        for i, top in enumerate(rows[0])
    ]


def _is_header(rows: Rows, sure: bool = False) -> bool:
    """Whether the first row names the columns. It surely does if a name tops numbers."""
    if _recurs(rows):
        return False
    tops_numbers = any(
        top and not _NUMBER.fullmatch(top) and len(cells) > sure and _all_numbers(cells)
        for top, cells in _columns(rows)
    )
    numbered = any(map(_NUMBER.fullmatch, rows[0]))
    if tops_numbers and not numbered:
        return True
    if sure or any(map(_SENTENCE.search, rows[0])):
        return False
    return _is_terse(rows) or (not numbered and max(map(count_words, rows[0])) <= 2)


def _is_terse(rows: Rows) -> bool:
    """Whether the first row is much shorter than the others, in the wordiest column."""
    top, usual = max(
        (
            (top, statistics.median([*map(count_words, cells)] or [0]))
            for top, cells in _columns(rows)
        ),
        key=lambda pair: pair[1],
    )
    return usual >= 3 and count_words(top) <= min(usual / 3, 3)


def _recurs(rows: Rows) -> bool:
    """Whether a cell of the first row stands again below it, in a row that is no repeat of it."""
    others = [rows[0], *(row for row in rows[1:] if row != rows[0])]
    return any(top in cells and not _NUMBER.fullmatch(top) for top, cells in _columns(others))


def _all_numbers(cells: Sequence[str]) -> bool:
    return all(map(_NUMBER.fullmatch, cells))

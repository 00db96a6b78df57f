"""Reading the files that word vectors are judged by: pairs with scores, or analogies."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core.messages import UserError, msg
from core.progress import Progress
from core.text.files import decode
from core.text.formats.read import SHEETS, format_of
from core.text.formats.tables import sheet_tables
from core.text.inputs import printable
from core.text.load import naming, read_bytes

_LARGEST = 20_000_000
_SEPARATORS = "\t;,|， "
_SAMPLED, _MOST_TITLE_LINES = 300, 20
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d\d?)?")
_HEADING = re.compile(r"(?:word|term|w|词语?)?[ _]?[1-4a-d]\*?", re.IGNORECASE)

Line = tuple[int, list[str]]  # its number, and its cells


class Pair(NamedTuple):
    first: str
    second: str
    score: float


class Question(NamedTuple):
    section: str
    words: tuple[str, ...]  # a is to b as c is to d


@dataclass(frozen=True, eq=False)
class Judgements:
    """It has either pairs or questions."""

    path: Path
    pairs: tuple[Pair, ...] = ()
    questions: tuple[Question, ...] = ()

    @property
    def name(self) -> str:
        return printable(self.path.name)


def read_judgements(path: Path, progress: Progress) -> Judgements:
    data = read_bytes(path, _LARGEST)
    with naming(path):
        if format_of(path.name) in SHEETS:
            rows = _numbered(_sheet_rows(data, progress))
        else:
            lines = re.split("\r\n?|\n", decode(data).text)
            top = lines[:_SAMPLED]
            by = max(_SEPARATORS, key=lambda by: max(_fitting(_numbered(_cut(top, by)))))
            rows = _numbered(_cut(lines, by))
    pairs, questions = _fitting(rows)
    if not pairs and not questions:
        raise UserError(
            msg(
                "{path} has neither word pairs (two words and a score on each line) nor "
                "analogies (four words on each line).",
                path=path,
            )
        )
    if pairs >= questions:
        return Judgements(path, pairs=tuple(_pairs(rows, path)))
    return Judgements(path, questions=tuple(_questions(rows, path)))


def _cut(lines: list[str], separator: str) -> Iterator[list[str]]:
    for line in lines:
        cells = line.split() if separator == " " else line.split(separator)
        if '"' in line and len(line) < 10_000:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        yield [cell for cell in map(str.strip, cells) if cell]


def _sheet_rows(data: bytes, progress: Progress) -> Iterator[list[str]]:
    for table in sheet_tables(data, None, progress).values():
        named = not all(map(str.isdigit, table))  # or else the columns were numbered for it
        top = [re.sub(r" \(\d+\)$", "", name) for name in table if not name.isdigit()] * named
        for row in (top, *zip(*table.values(), strict=True)):
            yield [cell for cell in row if cell]


def _numbered(rows: Iterator[list[str]]) -> list[Line]:
    """Without empty rows and comments."""
    filled = ((number, cells) for number, cells in enumerate(rows, 1) if cells)
    return [line for line in filled if not re.match(r"#(\s|$)|##", line[1][0])]


def _fitting(rows: list[Line]) -> tuple[int, int]:
    """How many are pairs, and how many are analogies."""
    pairs = sum(bool(_pair(cells)) for _, cells in rows)
    return pairs, sum(len(cells) == 4 and not _pair(cells) for _, cells in rows)


def _pair(cells: list[str]) -> Pair | None:
    """After any row number: two words, and the first number that follows them."""
    cells = cells[len(cells) > 3 and cells[0].isdigit() :]
    scores = [cell for cell in cells[2:] if _NUMBER.fullmatch(cell)]
    return Pair(cells[0], cells[1], float(scores[0].replace(",", "."))) if scores else None


def _pairs(rows: list[Line], path: Path) -> Iterator[Pair]:
    """The lines above the first run of pairs are a title and a header."""
    widths = [len(cells) for _, cells in rows if _pair(cells)]
    usual, begun = max(set(widths), key=widths.count), False
    for place, (number, cells) in enumerate(rows):
        pair = _pair(cells)
        begun |= place > _MOST_TITLE_LINES or (bool(pair) and _is_data(rows[place:], usual))
        if begun and pair and (len(cells) == usual or usual > 3):
            yield pair
        elif begun:
            raise _bad_line(path, number, cells, msg("two words and a score should stand here"))


def _is_data(rows: list[Line], width: int) -> bool:
    """A title may look like a pair, but then it is of another width, or a header follows it."""
    header = len(rows) > 1 and any(map(_HEADING.fullmatch, rows[1][1])) and not _pair(rows[1][1])
    return len(rows[0][1]) == width and not header


def _questions(rows: list[Line], path: Path) -> Iterator[Question]:
    def is_section(cells: list[str]) -> bool:
        return cells[0].startswith((":", "："))

    def is_header(cells: list[str]) -> bool:
        return all(map(_HEADING.fullmatch, cells))

    top = [cells for _, cells in rows[:3]]
    first = next((i for i, cells in enumerate(top) if is_section(cells) or is_header(cells)), 0)
    section, begun = "", False
    for number, cells in rows[first:]:
        if is_section(cells):
            section = " ".join(cells)[1:].strip()
        elif len(cells) == 4 and (begun or not is_header(cells)):
            begun = True
            yield Question(section, tuple(cells))
        elif begun:
            raise _bad_line(path, number, cells, msg("four words should stand here"))


def _bad_line(path: Path, line: int, cells: list[str], reason: object) -> UserError:
    text = " ".join(cells)[:60]
    return UserError(
        msg(
            "{path}: Line {line:,}, “{text}”: {reason}.",
            path=path,
            line=line,
            text=text,
            reason=reason,
        )
    )

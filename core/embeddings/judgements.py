"""Reading the files that word vectors are judged by: pairs with scores, or analogies."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core.messages import UserError, msg
from core.progress import Progress
from core.text.files import decode
from core.text.formats.read import SHEETS, format_of
from core.text.formats.tables import sheet_tables
from core.text.inputs import printable
from core.text.single_file import naming, read_bytes

_LARGEST = 20_000_000
_SEPARATORS = "\t;,|， "
_SAMPLED, _MOST_TITLE_LINES = 300, 20
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d\d?)?")
_HEADING = re.compile(r"(?:word|term|w|词语?)?[ _]?[1-4a-d]\*?", re.IGNORECASE)
_SCORE = re.compile("mean|average|avg|score|sim|human|平均|得分|分数|相似", re.IGNORECASE)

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
    rows = [(number, _filled(cells)) for number, cells in rows]
    return Judgements(path, questions=tuple(_questions(rows, path)))


def _cut(lines: list[str], separator: str) -> Iterator[list[str]]:
    for line in lines:
        cells = line.split() if separator == " " else line.split(separator)
        if '"' in line and len(line) < 10_000:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        yield list(map(str.strip, cells))


def _sheet_rows(data: bytes, progress: Progress) -> Iterator[list[str]]:
    for table in sheet_tables(data, None, progress).values():
        named = not all(map(str.isdigit, table))  # or else the columns were numbered for it
        yield [re.sub(r" \(\d+\)$|^\d+$", "", name) for name in table] * named
        yield from map(list, zip(*table.values(), strict=True))


def _numbered(rows: Iterator[list[str]]) -> list[Line]:
    """Without empty rows and comments."""
    filled = ((number, cells) for number, cells in enumerate(rows, 1) if any(cells))
    return [line for line in filled if not re.match(r"#(\s|$)|##", line[1][0])]


def _fitting(rows: list[Line]) -> tuple[int, int]:
    """How many are pairs, and how many are analogies."""
    pairs = sum(_has_score(cells) for _, cells in rows)
    return pairs, sum(len(_filled(cells)) == 4 and not _has_score(cells) for _, cells in rows)


def _filled(cells: Sequence[str]) -> list[str]:
    return list(filter(None, cells))


def _has_score(cells: list[str]) -> bool:
    return any(map(_NUMBER.fullmatch, _filled(cells)[2:]))


def _pairs(rows: list[Line], path: Path) -> Iterator[Pair]:
    """The columns are chosen once, so that an empty cell cannot shift them."""
    scored = [cells for _, cells in rows if _has_score(cells)]
    width = Counter(map(len, reversed(scored))).most_common(1)[0][0]
    first, numeric = _columns([cells for cells in scored if len(cells) == width])
    start = _first_pair(rows, first, width)
    header = rows[start - 1][1] if start and len(rows[start - 1][1]) == width else [""] * width
    score = next((at for at in numeric if _SCORE.search(header[at])), numeric[0])
    for number, cells in rows[start:]:
        *words, value = ([*cells, *[""] * width][at] for at in (first, first + 1, score))
        if not (all(words) and _NUMBER.fullmatch(value)):
            raise _bad_line(path, number, cells, msg("two words and a score should stand here"))
        yield Pair(words[0], words[1], float(value.replace(",", ".")))


def _columns(rows: list[list[str]]) -> tuple[int, list[int]]:
    """The first of the two with the most different words, and those after them with numbers."""
    columns = list(map(_filled, zip(*rows, strict=True)))
    numeric = [2 * sum(map(bool, map(_NUMBER.fullmatch, one))) > len(one) for one in columns]
    variety = [0 if numeric[at] else len(set(one)) for at, one in enumerate(columns)]
    last = max((at for at in range(2, len(columns)) if numeric[at]), default=len(columns) - 1)
    first = max(range(last - 1), key=lambda at: min(variety[at : at + 2]))
    return first, [*(at for at in range(first + 2, last) if numeric[at]), last]


def _first_pair(rows: list[Line], first: int, width: int) -> int:
    """Its place: below the header, or else below any title."""
    top = [cells for _, cells in rows[:_MOST_TITLE_LINES]]
    for place, cells in enumerate(top):
        named = all(map(_HEADING.fullmatch, cells[first:][:2]))
        if named and not all(map(_NUMBER.fullmatch, _filled(cells[first + 2 :]))):
            return place + 1
    fitting = (at for at, cells in enumerate(top) if len(cells) == width and _has_score(cells))
    return next(fitting, 0)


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

"""Texts side by side: a table's columns, or two files that are aligned line by line."""

import contextlib
import csv
import io
import json
import re
import uuid
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from core.messages import UserError, msg
from core.progress import Progress
from core.storage.arrays import load_arrays, save_arrays
from core.text.files import Unreadable, decode
from core.text.formats.read import DELIMITERS, SHEETS, format_of
from core.text.formats.tables import Table, json_table, sheet_tables
from core.text.samples import graded_sentences
from core.text.single_file import naming, read_bytes, read_plain
from core.text.vocabulary import pack, unpack

SAMPLE = "sample:pairs"
_SAMPLED, _MOST_COLUMNS = 200, 1000
_QUOTED = re.compile(r'"((?:[^"]*"")+[^"]*)"')  # as a spreadsheet writes a cell that has a quote
_NAME = re.compile(
    r"(?:source|target|src|tgt|trg|from|to|id|no\.?|text|sentence|original|translation|language"
    r"|wrong|right|error|typo|typed|meant|correct(?:ion)?|misspel\w+|word"
    r"|english|chinese|german|french|spanish|japanese|russian|deutsch|en|zh|cn|de|fr|es|ja|ru"
    r"|eng|cmn|deu|[中英汉德法日俄][文语]|原文|译文|序号|编号|错误|正确|[ _\d-])+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Columns:
    """They are equally long, and no cell has a line break."""

    name: str
    cells: Mapping[str, list[str]] = field(compare=False)
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def named(self, wanted: str) -> str:
        """A column by its name in any case, or by its number."""
        names = {str(number): name for number, name in enumerate(self.cells, 1)}
        names |= {name.casefold(): name for name in self.cells}
        if found := wanted if wanted in self.cells else names.get(wanted.strip().casefold()):
            return found
        raise UserError(
            msg(
                "{path} has no column “{name}”, only: {names}.",
                path=self.name,
                name=wanted,
                names=", ".join(self.cells),
            )
        )

    @property
    def likeliest(self) -> list[str]:
        """In their order, but those of numbers or of one repeated label last."""

        def is_label(name: str) -> bool:
            cells = self.cells[name][:_SAMPLED]
            return len({re.sub(r"[\W\d_]", "", cell) for cell in cells} - {""}) < 1 + (
                len(cells) > 4
            )

        return sorted(self.cells, key=is_label)

    def save(self, path: Path) -> None:
        arrays = {str(at): pack(cells) for at, cells in enumerate(self.cells.values())}
        save_arrays(path, {"name": self.name, "columns": list(self.cells)}, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        record, arrays = load_arrays(path)
        cells = {str(name): unpack(arrays[str(at)]) for at, name in enumerate(record["columns"])}
        if len(set(map(len, cells.values()))) != 1:
            raise ValueError("the columns differ in length")
        return cls(str(record["name"]), cells, path.stem)


def read_columns(path: Path, progress: Progress, encoding: str | None = None) -> Columns:
    """A spreadsheet's largest sheet; JSON records; or text with tabs or another separator."""
    if str(path) == SAMPLE:
        return sample_columns()
    data, suffix = read_bytes(path), format_of(path.name)
    with naming(path):
        if suffix in SHEETS:
            sheets = sheet_tables(data, None, progress).values()
            table = _table(_sheet_rows(max(sheets, key=_cell_count, default={})))
        elif suffix in (".json", ".jsonl"):
            table = _json_table(decode(data, encoding).text, suffix == ".json", progress)
        else:
            table = _table(_text_rows(decode(data, encoding).text))
    if len(table) < 2:
        raise UserError(
            msg("{path} needs two columns, with a tab between them on each line.", path=path)
        )
    return _tidy(path.name, table)


def read_aligned(first: Path, second: Path, encoding: str | None = None) -> Columns:
    texts = [read_plain(path, encoding) for path in (first, second)]
    sides = list(map(lines_in, texts))
    if len(sides[0]) != len(sides[1]):  # empty lines at the end do not count
        sides = [lines_in(text.rstrip()) for text in texts]
    if len(sides[0]) != len(sides[1]):
        raise UserError(
            msg(
                "{first} has {one:,} lines and {second} has {other:,}. Each line of one file must "
                "be the translation of the same line of the other.",
                first=first.name,
                one=len(sides[0]),
                second=second.name,
                other=len(sides[1]),
            )
        )
    names = (first.name, second.name) if first.name != second.name else ("1", "2")
    return _tidy(" + ".join(names), dict(zip(names, sides, strict=True)))


def lines_in(text: str) -> list[str]:
    """The last line may lack its end."""
    lines = re.split("\r\n?|\n", text)
    return lines if lines[-1] else lines[:-1]


def sample_columns() -> Columns:
    chinese, english = map(list, zip(*graded_sentences(), strict=True))
    return _tidy(str(msg("Chinese-English sample")), {"中文": chinese, "English": english})


def _cell_count(table: Table) -> int:
    return sum(map(len, table.values()))


def _sheet_rows(table: Table) -> list[list[str]]:
    """With what was taken for its header, since a short first pair passes for one."""
    top = [re.sub(r" \(\d+\)$|^\d+$", "", name) for name in table]
    return [top, *map(list, zip(*table.values(), strict=True))]


def _text_rows(text: str) -> list[list[str]]:
    lines = list(filter(str.strip, lines_in(text)))
    csv.field_size_limit(2**31 - 1)
    if 2 * sum("\t" in line for line in lines[:_SAMPLED]) >= len(lines[:_SAMPLED]):
        return _tabbed_rows(lines)

    def cut(text: str, by: str) -> list[list[str]]:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=by, skipinitialspace=True))

    def usual(by: str) -> tuple[int, int]:
        """How many rows have the commonest width, and that width."""
        widths = Counter(map(len, cut("\n".join(lines[:_SAMPLED]), by)))
        return max(((n, -width) for width, n in widths.items() if width > 1), default=(0, -1))

    rows = cut(text, by := max(DELIMITERS[".csv"], key=usual))
    width = -usual(by)[1]
    if longer := next((row for row in rows if any(row[width:])), None):
        reason = msg(
            "The row that begins “{start}” has more cells than the others. Put tabs between the "
            "columns, or quotation marks around text that contains the separator.",
            start=longer[0][:30],
        )
        raise Unreadable(reason)
    return rows


def _tabbed_rows(lines: list[str]) -> list[list[str]]:
    """A quotation mark is just text, unless all cells have them or they mend uneven rows."""
    rows = [line.split("\t") for line in lines]
    with contextlib.suppress(csv.Error):
        parsed = list(csv.reader((f"{line}\n" for line in lines), delimiter="\t", strict=True))
        width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
        raw, read = (sum(len(row) == width for row in some) for some in (rows, parsed))
        texts = (cell for row in rows[1:_SAMPLED] for cell in row if cell and not cell.isdigit())
        if (raw <= read == len(parsed) and raw < len(rows)) or {cell[0] for cell in texts} == {'"'}:
            return parsed
    return [
        [q[1].replace('""', '"') if (q := _QUOTED.fullmatch(c)) else c for c in row] for row in rows
    ]


def _table(rows: list[list[str]]) -> Table:
    """Below any title, the first row is a header only if two cells have usual names of columns."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if (first := next((at for at, count in enumerate(filled) if count > 1), None)) is None:
        return {}
    top, width = [cell.strip() for cell in rows[first]], min(max(map(len, rows)), _MOST_COLUMNS)
    named = sum(bool(_NAME.fullmatch(cell)) and not cell.isdigit() for cell in top) > 1
    table: Table = {}
    for at in range(width):
        name = (top[at] if named and at < len(top) else "") or str(at + 1)
        cells = [row[at] if at < len(row) else "" for row in rows[first + named :]]
        if any(map(str.strip, cells)):
            table[f"{name} ({at + 1})" if name in table else name] = cells
    return table


def _json_table(text: str, whole: bool, progress: Progress) -> Table:
    """Records, which may hold the pair as an object or a list; or one object of pairs."""
    table = json_table(text, whole, progress)
    if len(table) > 2 and _cell_count(table) == len(table):
        return {"1": list(table), "2": [cells[0] for cells in table.values()]}
    for name, cells in list(table.items()):
        if cells and all(re.fullmatch(r'(?s)\{".*\}|\[".*\]', cell) for cell in cells):
            values = map(json.loads, table.pop(name))
            records = [one if isinstance(one, dict) else dict(enumerate(one, 1)) for one in values]
            table |= {str(key): [str(one.get(key) or "") for one in records] for key in records[0]}
    return table


def _tidy(name: str, table: Table) -> Columns:
    return Columns(
        name, {key: [" ".join(c.split()) for c in cells] for key, cells in table.items()}
    )

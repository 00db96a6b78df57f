"""Texts side by side: a table's columns, or two files that are aligned line by line."""

import json
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from core.messages import UserError, msg
from core.progress import Progress
from core.storage.arrays import load_arrays, save_arrays
from core.text.files import decode
from core.text.formats.read import DELIMITERS, SHEETS, format_of
from core.text.formats.tables import Table, delimited_table, json_table, sheet_tables
from core.text.load import naming, read_bytes, read_plain
from core.text.samples import package_folder
from core.text.vocabulary import pack, unpack

SAMPLE = "sample:pairs"
_SAMPLED = 200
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
            table = _with_first_row(max(sheets, key=_cell_count, default={}))
        elif suffix in (".json", ".jsonl"):
            table = json_table(decode(data, encoding).text, suffix == ".json", progress)
        else:
            text = decode(data, encoding).text
            delimiters = "\t" if text.count("\t") > text.count("\n") / 2 else DELIMITERS[".csv"]
            table = _with_first_row(delimited_table(text, delimiters, None, progress))
    if len(table) < 2:
        raise UserError(
            msg("{path} needs two columns, with a tab between them on each line.", path=path)
        )
    return _tidy(path.name, table)


def read_aligned(first: Path, second: Path, encoding: str | None = None) -> Columns:
    texts = [read_plain(path, encoding) for path in (first, second)]
    sides = [re.split("\r\n?|\n", text) for text in texts]
    if len(sides[0]) != len(sides[1]):  # empty lines at the end do not count
        sides = [re.split("\r\n?|\n", text.rstrip()) if text.strip() else [] for text in texts]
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


def sample_columns() -> Columns:
    """Graded sentences for learners of Chinese."""
    path = package_folder("hsk_sentences_audio") / "data" / "sentences.json"
    records = json.loads(path.read_bytes())
    table = {
        "中文": [record["chinese"] for record in records],
        "English": [record["translation"]["en"] for record in records],
    }
    return _tidy(str(msg("Chinese-English sample")), table)


def _cell_count(table: Table) -> int:
    return sum(map(len, table.values()))


def _with_first_row(table: Table) -> Table:
    """A short first pair passes for a header. It is one only if it has a column's usual name."""
    names = [re.sub(r" \(\d+\)$", "", name) for name in table]
    if any(map(_NAME.fullmatch, names)):
        return table
    rows = zip(names, table.values(), strict=True)
    return {str(number): [name, *cells] for number, (name, cells) in enumerate(rows, 1)}


def _tidy(name: str, table: Table) -> Columns:
    return Columns(
        name, {key: [" ".join(c.split()) for c in cells] for key, cells in table.items()}
    )

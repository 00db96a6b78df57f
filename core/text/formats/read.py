"""From one file's bytes to its texts, by the reader that its name calls for."""

import dataclasses
import re

from core.progress import Progress
from core.text.files import EMPTY, ENCRYPTED, NOT_TEXT, Unreadable, decode
from core.text.formats import tables
from core.text.formats.markup import html_text, markdown_text
from core.text.formats.pdf import pdf_text
from core.text.formats.word import docx_text
from core.text.sources import Batch, Origin

SHEETS = frozenset({".xlsx", ".xlsm", ".xls", ".ods"})
PACKED = frozenset({".docx", ".xlsx", ".xlsm", ".ods"})  # zip archives inside
BINARY = SHEETS | {".docx", ".pdf"}
DELIMITERS = {".csv": ";\t,|", ".tsv": "\t;,"}
MARKUP = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], html_text),
    **dict.fromkeys([".md", ".markdown"], markdown_text),
}
WHOLE = BINARY | MARKUP.keys() | {".json"}  # formats of which a part cannot be read alone

_JSON = frozenset({".jsonl", ".ndjson", ".json"})
_RICH_TEXT = rb"{\rtf"
_OFFICE_CONTAINER = bytes.fromhex("d0cf11e0a1b11ae1")


def format_of(name: str) -> str:
    """The suffix that tells the format, under any .gz."""
    return "." + name.lower().removesuffix(".gz").rpartition(".")[2] if "." in name else ""


def is_plain(name: str, opening: bytes) -> bool:
    """Whether a file is read just as it is written."""
    special = WHOLE | _JSON | DELIMITERS.keys()
    return format_of(name) not in special and not opening.startswith(_RICH_TEXT)


def read_format(
    origin: Origin, data: bytes, encoding: str | None, column: str | None, progress: Progress
) -> Batch:
    suffix = format_of(origin.name)
    if suffix in PACKED and data.startswith(_OFFICE_CONTAINER):
        raise Unreadable(ENCRYPTED)
    if data.startswith(_RICH_TEXT):
        raise Unreadable(NOT_TEXT)
    if suffix in SHEETS:
        return _rows(origin, tables.sheet_tables(data, column, progress), column)
    if suffix == ".pdf":
        text = pdf_text(data, progress)
    elif suffix == ".docx":
        text = docx_text(data)
    else:
        text, found = decode(data, encoding)
        origin = dataclasses.replace(origin, encoding=found)
    if suffix in DELIMITERS:
        table = tables.delimited_table(text, DELIMITERS[suffix], column, progress)
        return _rows(origin, {"": table}, column)
    if suffix in _JSON:
        whole = suffix == ".json" and not re.match(r"\s*\{.*\}\s*\n\s*\{", text)  # or else lines
        return _rows(origin, {"": tables.json_table(text, whole, progress)}, column)
    if suffix in MARKUP:
        text = MARKUP[suffix](text)
    if not text or text.isspace():
        raise Unreadable(EMPTY)
    return Batch(origin, [origin.name], [text])


def _rows(origin: Origin, sheets: dict[str, tables.Table], wanted: str | None) -> Batch:
    """A text for each row. If a column is asked for, sheets without it are left out."""
    sheets = {name: table for name, table in sheets.items() if any(table.values())}
    if not sheets:
        raise Unreadable(EMPTY)
    columns = tuple(dict.fromkeys(name for table in sheets.values() for name in table))
    asked = (wanted or "").strip().casefold()
    sheets = {k: t for k, t in sheets.items() if asked in map(str.casefold, t)} or sheets
    chosen = {name: tables.text_column(table, wanted) for name, table in sheets.items()}
    metadata: tables.Table = {
        key: [] for name, table in sheets.items() for key in table if key != chosen[name]
    }
    names: list[str] = []
    texts: list[str] = []
    for sheet, table in sheets.items():
        cells = table.pop(chosen[sheet])
        title = f"{origin.name}: {sheet}" if len(sheets) > 1 else origin.name
        names += [f"{title} ({row})" for row in range(1, len(cells) + 1)]
        texts += cells
        for key, values in metadata.items():
            values += table.get(key) or [""] * len(cells)
    column = ", ".join(dict.fromkeys(chosen.values()))
    return Batch(
        dataclasses.replace(origin, columns=columns, column=column), names, texts, metadata
    )

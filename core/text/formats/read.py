"""From one file's bytes to its texts, by the reader that its name calls for."""

import dataclasses

from core.messages import msg
from core.progress import Progress
from core.text.files import Unreadable, decode
from core.text.formats import tables
from core.text.formats.markup import html_text, markdown_text
from core.text.formats.pdf import pdf_text
from core.text.formats.word import docx_text
from core.text.sources import Batch, Origin

SHEETS = frozenset({".xlsx", ".xlsm", ".xls", ".ods"})
PACKED = frozenset({".docx", ".xlsx", ".xlsm", ".ods"})  # zip archives inside
BINARY = SHEETS | {".docx", ".pdf"}
DELIMITERS = {".csv": ",;\t|", ".tsv": "\t,;"}
MARKUP = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], html_text),
    **dict.fromkeys([".md", ".markdown"], markdown_text),
}
WHOLE = BINARY | MARKUP.keys() | {".json"}  # formats of which a part cannot be read alone

_JSON = frozenset({".jsonl", ".ndjson", ".json"})
_OFFICE_CONTAINER = bytes.fromhex("d0cf11e0a1b11ae1")


def format_of(name: str) -> str:
    """The suffix that tells the format, under any .gz."""
    return "." + name.lower().removesuffix(".gz").rpartition(".")[2] if "." in name else ""


def read_format(
    origin: Origin, data: bytes, encoding: str | None, column: str | None, progress: Progress
) -> Batch:
    suffix = format_of(origin.name)
    if suffix in PACKED and data.startswith(_OFFICE_CONTAINER):
        raise Unreadable(msg("It is encrypted. Save a copy without a password."))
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
        return _rows(origin, {"": tables.json_table(text, progress)}, column)
    if suffix in MARKUP:
        text = MARKUP[suffix](text)
    if not text or text.isspace():
        raise Unreadable(msg("It is empty."))
    return Batch(origin, [origin.name], [text])


def _rows(origin: Origin, sheets: dict[str, tables.Table], wanted: str | None) -> Batch:
    """A text for each row. The text column is chosen in the longest sheet."""
    sheets = {name: table for name, table in sheets.items() if any(table.values())}
    if not sheets:
        raise Unreadable(msg("It is empty."))
    named = [t for t in sheets.values() if wanted and wanted.casefold() in map(str.casefold, t)]
    longest = max(named or sheets.values(), key=lambda table: max(map(len, table.values())))
    column = tables.text_column(longest, wanted)
    columns = tuple(dict.fromkeys(name for table in sheets.values() for name in table))
    sheets = {name: table for name, table in sheets.items() if column in table}
    merged: tables.Table = {name: [] for table in sheets.values() for name in table}
    names = []
    for sheet, table in sheets.items():
        count = len(table[column])
        title = f"{origin.name}: {sheet}" if len(sheets) > 1 else origin.name
        names += [f"{title} ({row})" for row in range(1, count + 1)]
        for name, cells in merged.items():
            cells += table.get(name) or [""] * count
    texts = merged.pop(column)
    return Batch(dataclasses.replace(origin, columns=columns, column=column), names, texts, merged)

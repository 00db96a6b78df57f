"""A report as one HTML file that needs nothing else, and runs nothing."""

import base64
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from core.storage.arrays import load_arrays, save_arrays

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2128; max-width: 54em; margin: 2em auto;
       padding: 0 1em; overflow-wrap: anywhere }
h2 { margin-top: 2em; border-bottom: 1px solid #d0d7de }
dl { display: grid; grid-template-columns: max-content auto; gap: 0.1em 1.2em }
dt, caption, figcaption, .note { color: #57606a } dd { margin: 0 } p { white-space: pre-wrap }
table { border-collapse: collapse; margin: 1.2em 0; font-variant-numeric: tabular-nums }
caption { text-align: left; white-space: nowrap }
th, td { text-align: left; padding: 0.15em 1.4em 0.15em 0; border-bottom: 1px solid #eaeef2 }
mark { background: #fbe0c3; color: inherit; padding: 0 0.2em }
figure { margin: 1.2em 0; break-inside: avoid } img { max-width: 100% }
"""


class Facts(NamedTuple):
    entries: Sequence[tuple[str, str]]


class Grid(NamedTuple):
    caption: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: Sequence[tuple[int, int]] = ()  # the row and column of each shaded cell


class Picture(NamedTuple):
    caption: str
    png: bytes
    width: int  # on the screen


class Note(NamedTuple):
    text: str


Block = Facts | Grid | Picture | Note | str


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    blocks: Sequence[Block]
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def save(self, path: Path) -> None:
        """Pictures are arrays, named by their places among the blocks."""
        blocks, arrays = [], {}
        for at, block in enumerate(self.blocks):
            if isinstance(block, Picture):
                arrays[str(at)] = np.frombuffer(block.png, np.uint8)
            fields = [block] if isinstance(block, str) else block
            blocks.append([type(block).__name__, *(f for f in fields if not isinstance(f, bytes))])
        save_arrays(path, {"title": self.title, "blocks": blocks}, arrays)

    @classmethod
    def load(cls, path: Path) -> Section:
        record, arrays = load_arrays(path, mapped=False)

        def block(at: int, saved: Any) -> Block:
            match saved:
                case ["Facts", entries]:
                    return Facts([(str(name), str(value)) for name, value in entries])
                case ["Grid", str(caption), headers, rows, marked]:
                    headers, *rows = (list(map(str, row)) for row in (headers, *rows))
                    return Grid(caption, headers, rows, [(row, column) for row, column in marked])
                case ["Picture", str(caption), int(width)]:
                    return Picture(caption, arrays[str(at)].tobytes(), width)
                case ["Note", str(text)]:
                    return Note(text)
                case ["str", str(text)]:
                    return text
            raise ValueError("not a block of a report")

        blocks = [block(at, saved) for at, saved in enumerate(record["blocks"])]
        return cls(str(record["title"]), blocks, path.stem)


def report_html(title: str, facts: Facts, sections: Iterable[Section]) -> str:
    """All that it is given is text, and stays so."""
    parts = [
        '<!doctype html>\n<html><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width">',
        f"{_tag('title', title)}<style>{_STYLE}</style></head><body>",
        _tag("h1", title),
        _html(facts),
    ]
    for section in sections:
        parts += _tag("h2", section.title), *map(_html, section.blocks)
    return "\n".join([*parts, "</body></html>\n"])


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _cell(text: str, marked: bool) -> str:
    return f"<td>{_tag('mark', text)}</td>" if marked else _tag("td", text)


def _html(block: Block) -> str:
    match block:
        case Facts(entries):
            return f"<dl>{''.join(_tag('dt', a) + _tag('dd', b) for a, b in entries)}</dl>"
        case Grid(caption, headers, rows, marked):
            lines = [[_tag("th", header) for header in headers]] + [
                [_cell(text, (row, column) in marked) for column, text in enumerate(texts)]
                for row, texts in enumerate(rows)
            ]
            body = (f"<tr>{''.join(line)}</tr>" for line in lines)
            return "\n".join([f"<table>{_tag('caption', caption)}", *body, "</table>"])
        case Picture(caption, png, width):
            source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
            image = f'<img alt="{escape(caption)}" width="{width}" src="{source}">'
            return f"<figure>{image}{_tag('figcaption', caption)}</figure>"
        case Note(text):
            return f'<p class="note">{escape(text)}</p>'
    return _tag("p", block)

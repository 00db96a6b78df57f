"""A text file in an editor: saving it changes no byte that was not edited."""

import codecs
import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from core.messages import UserError, msg
from core.progress import Progress
from core.storage.atomic import write_bytes
from core.text.files import NOT_TEXT, Unreadable, detect
from core.text.formats.read import BINARY, format_of, read_format
from core.text.single_file import naming, read_bytes, read_plain
from core.text.sources import Origin

_MOST_COMPARED = 10**9
LARGEST = 20_000_000  # bytes
_BREAK = re.compile("\r\n|[\n\r\u2029\ufdd0\ufdd1]")  # all that a text field takes for a line's end
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be", codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be",
    b"\x84\x31\x95\x33": "gb18030",
}  # fmt: skip


class Link(NamedTuple):
    """Which file a text belongs to, and what that file held when it was last read or written."""

    path: str
    encoding: str
    mark: str  # the byte order mark, in hexadecimal
    newline: str
    digest: str
    text_digest: str

    @property
    def suffix(self) -> str:
        return Path(self.path).suffix.lower()

    def holds(self, text: str) -> bool:
        return self.text_digest == _digest(text.encode(errors="replace"))


class Unencodable(UserError):
    """The text has a character that the file's encoding lacks."""


class ChangedOutside(UserError):
    """Another program has changed the file."""


@dataclass(frozen=True)
class _Layout:
    text: str = ""  # with a line feed for every line's end
    encoding: str = "utf-8"
    mark: bytes = b""
    newline: str = "\n"
    odd: tuple[tuple[int, bytes], ...] = ()  # characters that are not stored in the usual way

    def plain(self, text: str) -> bytes:
        return text.replace("\n", self.newline).encode(self.encoding)


def text_of(path: Path, encoding: str | None, progress: Progress) -> str:
    """The text of a Word or PDF file; or any other file as it is written."""
    if format_of(path.name) not in BINARY:
        return read_plain(path, encoding)
    with naming(path):
        return "\n\n".join(
            read_format(Origin(path.name), read_bytes(path), None, None, progress).texts
        )


def open_text(
    path: Path, progress: Progress, encoding: str | None = None
) -> tuple[str, Link | None]:
    """A Word, PDF or compressed file gives no link, since it cannot be written back."""
    if format_of(path.name) in BINARY:
        return _BREAK.sub("\n", text_of(path, encoding, progress)), None
    if path.suffix.lower() == ".gz":
        return _BREAK.sub("\n", read_plain(path, encoding, LARGEST)), None
    with naming(path):
        data = read_bytes(path, LARGEST)
        if not (encoding := encoding or detect(data)):
            raise Unreadable(NOT_TEXT)
        try:
            layout = _layout_of(data, encoding)
        except UnicodeError:
            reason = msg(
                "It is not valid {encoding}. Use “Open in an encoding”; latin-1 keeps any bytes.",
                encoding=encoding,
            )
            raise Unreadable(reason) from None
    return layout.text, _link(path, layout, data, layout.text)


def save_text(
    text: str, path: Path, link: Link | None, as_utf8: bool = False, overwrite: bool = False
) -> Link:
    """In the encoding and with the line ends of the linked file, if there is one."""
    layout = (
        _Layout("", link.encoding, bytes.fromhex(link.mark), link.newline) if link else _Layout()
    )
    if link and (source := Path(link.path)).is_file():
        data = read_bytes(source, LARGEST)
        if _digest(data) == link.digest:
            layout = _layout_of(data, link.encoding)
        elif not overwrite and path.exists() and path.samefile(source):
            raise ChangedOutside(msg("Another program has changed {name}.", name=path.name))
    if as_utf8:
        layout = _Layout(newline=layout.newline)
    try:
        data = b"".join([layout.mark, *_encoded(text, layout)])
    except UnicodeEncodeError as error:
        lacking = error.object[error.start].encode(errors="replace").decode()
        raise Unencodable(
            msg(
                "The encoding {encoding} has no “{character}”.",
                encoding=layout.encoding,
                character=lacking,
            )
        ) from None
    write_bytes(path, data)
    return _link(path, layout, data, text)


def _link(path: Path, layout: _Layout, data: bytes, text: str) -> Link:
    digests = _digest(data), _digest(text.encode(errors="replace"))
    return Link(str(path.absolute()), layout.encoding, layout.mark.hex(), layout.newline, *digests)


def _layout_of(data: bytes, encoding: str) -> _Layout:
    mark = next(filter(data.startswith, _MARKS), b"")
    encoding = _MARKS.get(mark, {"ascii": "utf-8", "utf-16": "utf-16-le"}.get(encoding, encoding))
    raw = (data := data[len(mark) :]).decode(encoding)
    ends = Counter(_BREAK.findall(raw))
    newline = max(("\n", "\r\n", "\r"), key=ends.__getitem__)
    layout, odd = _Layout(_BREAK.sub("\n", raw), encoding, mark, newline), []
    if layout.plain(layout.text) != data:
        # Some lines end otherwise, or the encoding has two codes for one character.
        place = at = 0
        for line in re.findall(rf"[^\n\r\u2029\ufdd0\ufdd1]+|{_BREAK.pattern}", raw):
            usual = layout.plain(shown := _BREAK.sub("\n", line))
            for part in [line] if shown == "\n" or data.startswith(usual, at) else line:
                own = _code_at(data, at, part, encoding)
                if own != layout.plain(_BREAK.sub("\n", part)):
                    odd.append((place, own))
                place, at = place + (1 if shown == "\n" else len(part)), at + len(own)
    return _Layout(layout.text, encoding, mark, newline, tuple(odd))


def _code_at(data: bytes, at: int, text: str, encoding: str) -> bytes:
    """The bytes from `at` on that stand for a text."""
    if data.startswith(usual := text.encode(encoding, "replace"), at):
        return usual
    sizes = (
        size for size in range(1, 5) if data[at : at + size].decode(encoding, "ignore") == text
    )
    return data[at : at + next(sizes, 0)]


def _encoded(text: str, layout: _Layout) -> Iterator[bytes]:
    odd, at = list(reversed(layout.odd)), 0
    feed, both = layout.plain("\n"), "\r\n".encode(layout.encoding)
    for old, new, size in _unchanged(layout.text, text) if odd else ():
        while odd and odd[-1][0] < old + size:
            place, own = odd.pop()
            here = new + place - old
            following = odd[-1][1] if odd and odd[-1][0] == place + 1 < old + size else feed
            merges = text[here + 1 : here + 2] == "\n" and own + following == both
            if place >= old and not merges:  # a lone CR must not join a new LF into one line end
                yield layout.plain(text[at:here]) + own
                at = here + 1
    yield layout.plain(text[at:])


def _unchanged(old: str, new: str) -> Iterator[tuple[int, int, int]]:
    """The runs that both texts have: where in the one, where in the other, and how long."""
    lines = [text.splitlines(keepends=True) for text in (old, new)]
    olds, news = (list(accumulate(map(len, some), initial=0)) for some in lines)
    i = j = 0
    for a, b, size in Levenshtein.opcodes(*lines).as_matching_blocks():
        # Changed lines are compared one by one if they are as many as before, and else as a block.
        paired = a - i == b - j
        for x, y in zip(range(i, a), range(j, b), strict=True) if paired else [(i, j)]:
            ends = (olds[x + 1], news[y + 1]) if paired else (olds[a], news[b])
            yield from _shared(old, new, (olds[x], news[y]), ends)
        yield olds[a], news[b], olds[a + size] - olds[a]
        i, j = a + size, b + size


def _shared(
    old: str, new: str, starts: tuple[int, int], ends: tuple[int, int]
) -> Iterator[tuple[int, int, int]]:
    """The same within one span of each. Of spans too long to compare, only their ends count."""
    a, b = old[starts[0] : ends[0]], new[starts[1] : ends[1]]
    if len(a) * len(b) <= _MOST_COMPARED:
        blocks = Levenshtein.opcodes(a, b).as_matching_blocks()
        yield from ((starts[0] + x, starts[1] + y, size) for x, y, size in blocks)
    else:
        head = Prefix.similarity(a, b)
        tail = Postfix.similarity(a[head:], b[head:])
        yield from ((*starts, head), (ends[0] - tail, ends[1] - tail, tail))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

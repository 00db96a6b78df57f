"""An ARPA file as a header and runs of lines, whatever its compression."""

import codecs
import contextlib
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from core.messages import Message, UserError, msg
from core.ngram.arpa import names
from core.progress import Progress

HIGHEST_ORDER = 20
_LONGEST_LINE = 1_000_000
_MOST_HEADER_LINES = 10_000
_COUNT = re.compile(rb"ngram\s+(\d{1,3})\s*=\s*(\d{1,12})", re.IGNORECASE)
_HEADING = re.compile(rb"\\(?:(\d{1,3})-grams:|end\\)", re.IGNORECASE)


class NotArpa(Exception):
    """It has no `\\data\\` line."""


class Run(NamedTuple):
    """Whole lines of one section."""

    data: bytes
    line: int  # the number of the first

    def fault(self, place: int, reason: Message) -> UserError:
        """`place` is any byte of the line at fault."""
        first = self.data.rfind(b"\n", 0, place) + 1
        text = self.data[first : self.data.index(b"\n", place)][:80].decode(errors="replace")
        line = self.line + self.data.count(b"\n", 0, place)
        return _at_line(line, " ".join(text.split()), reason)


class Sections:
    def __init__(self, path: Path, files: contextlib.ExitStack, progress: Progress) -> None:
        self._raw = raw = files.enter_context(path.open("rb"))
        self._size, self._progress = path.stat().st_size, progress
        kinds = [c for c in names.COMPRESSIONS.values() if raw.peek(8).startswith(c.magic)]
        file = files.enter_context(kinds[0].open(raw)) if kinds else raw
        if file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            file = codecs.EncodedFile(file, "utf-8", "utf-16")
        self._file: IO[bytes] = file
        self._line, self._rest = 1, b""
        self.reading = b""  # our own comment, if the file has it
        self.counts: list[int] = []
        self._read_header()

    def runs(self, order: int, size: int) -> Iterator[Run]:
        """The section of an order, in runs of about `size` bytes. Ask for each order in turn."""
        heading = _HEADING.fullmatch(self._heading())
        if heading and not heading[1] and not self.counts[order - 1]:
            return  # an empty section may be left out
        self._take_heading(f"\\{order}-grams:")
        while data := self._rest or self._read(size):
            self._progress.update(self._raw.tell() / self._size)
            end = _next_heading(data)
            data, self._rest = data[:end], data[end:]
            yield Run(data, self._line)
            self._line += int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
            if self._rest:
                return

    def finish(self) -> None:
        self._take_heading("\\end\\")
        self._file.read(_LONGEST_LINE)  # so that a compressed file's checksum is met

    def _read_header(self) -> None:
        started = False
        for self._line in itertools.count(1):
            whole = self._file.readline(_LONGEST_LINE)
            line = whole.removeprefix(codecs.BOM_UTF8).strip()
            if not started:
                if not whole or self._line > _MOST_HEADER_LINES or b"\0" in line:
                    raise NotArpa
                started = line.lower() == b"\\data\\"
                if line.startswith(names.READING):
                    self.reading = line.removeprefix(names.READING)
            elif not whole or (line.startswith(b"\\") and self.counts):
                self._rest = whole and line + b"\n"
                return
            elif line or self._line > 2 * _MOST_HEADER_LINES:
                self._note_count(line)

    def _note_count(self, line: bytes) -> None:
        found, order = _COUNT.fullmatch(line), len(self.counts) + 1
        reason = msg("“ngram {order}=COUNT” should stand here", order=order)
        if order > HIGHEST_ORDER:
            reason = msg("orders above {highest} are not supported", highest=HIGHEST_ORDER)
        elif found and int(found[1]) == order:
            self.counts.append(int(found[2]))
            return
        raise _at_line(self._line, line[:80].decode(errors="replace"), reason)

    def _read(self, size: int) -> bytes:
        data = self._file.read(size) + (tail := self._file.readline(_LONGEST_LINE))
        if len(tail) >= _LONGEST_LINE:
            raise UserError(msg("A line after line {line:,} is over 1 MB long.", line=self._line))
        return data if data.endswith(b"\n") or not data else data + b"\n"

    def _heading(self) -> bytes:
        return self._rest[: self._rest.find(b"\n")].strip()

    def _take_heading(self, wanted: str) -> None:
        if not self._rest:
            raise UserError(
                msg("It ends before the line {wanted}, so it is cut short.", wanted=wanted)
            )
        if (heading := self._heading()).lower() != wanted.encode():
            reason = msg("“{wanted}” should stand here", wanted=wanted)
            raise _at_line(self._line, heading[:80].decode(errors="replace"), reason)
        self._line, self._rest = self._line + 1, self._rest[self._rest.index(b"\n") + 1 :]


def _next_heading(data: bytes) -> int:
    """Where the first line that begins with a backslash does, or else the end."""
    at = 0
    while (slash := data.find(b"\\", at)) >= 0:
        first = data.rfind(b"\n", 0, slash) + 1
        if not data[first:slash].strip():
            return first
        at = data.index(b"\n", slash)
    return len(data)


def _at_line(line: int, text: str, reason: Message) -> UserError:
    return UserError(msg("Line {line:,}, “{text}”: {reason}.", line=line, text=text, reason=reason))

"""Finding the files in what the user names, sizing them up, and getting at their bytes."""

# pathlib takes longer to make a path than the system takes to read a small file.
# ruff: noqa: PTH113, PTH116, PTH123

import contextlib
import gzip
import io
import lzma
import os
import random
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse
from pathlib import Path
from typing import IO, cast

from core.messages import Message, UserError, msg
from core.progress import Progress
from core.text.files import ENCRYPTED, NOT_TEXT, Unreadable, detect
from core.text.formats.read import BINARY, PACKED, WHOLE, format_of
from core.text.samples import SAMPLES
from core.text.sources import Origin

_PIECE = 64_000  # bytes; the unit of a random share
_PEEK_FROM = 4_000_000  # larger files are checked for being text before they are read or counted
_TEXT_IN_BINARY = 0.25  # a generous guess at how much of a PDF or an Office file is text
_BROKEN = (
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    NotImplementedError,
)


@dataclass(frozen=True)
class Item:
    origin: Origin
    size: int = 0  # of its text, as far as that can be told before it is read


def problem_of(error: Exception) -> Message:
    if isinstance(error, Unreadable):
        return error.message
    if isinstance(error, _BROKEN):
        return msg("It is a damaged or incomplete archive, or one of a kind that is not supported.")
    return msg("It cannot be opened: {reason}.", reason=getattr(error, "strerror", None) or error)


class Files(contextlib.ExitStack):
    """Keeps archives open while their members are read."""

    errors = (Unreadable, OSError, *_BROKEN)

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress
        self._archive: zipfile.ZipFile | None = None
        self.callback(self._close_archive)

    def find(self, given: str) -> list[Item]:
        """A file, the members of an archive, or all below a folder, in natural order."""
        path = Path(given)
        if given.startswith("sample:") and not path.exists():
            raise UserError(msg("The samples are {names}.", names=", ".join(SAMPLES)))
        if not given or not path.exists():
            raise UserError(msg("There is no file or folder called {path}.", path=given))
        if not path.is_dir():
            return self._items(Origin(printable(path.name), str(path.absolute())))
        items: list[Item] = []
        root = str(path.absolute()).rstrip(os.sep) + os.sep
        for name in sorted(self._walk(path, items), key=_natural_order):
            shown = printable(name)
            items += self._items(Origin(shown, root + name, label=_folder(shown)))
        return items

    def sized(self, origin: Origin) -> Item:
        self._progress.check()
        try:
            return Item(origin, self._size(origin))
        except self.errors as error:
            return Item(replace(origin, problem=problem_of(error)))

    def read(self, origin: Origin, limit: int, share: float) -> bytes | None:
        """Its unpacked bytes, cut off past the limit; or a random share, which may be None.

        A long file is shared out in runs of whole lines, and any other is taken or left whole.
        """
        with self.open(origin) as file:
            if share == 1:
                return self._read_up_to(file, limit)
            chance = random.Random(origin.name)
            if format_of(origin.name) in WHOLE or self._size(origin) <= 4 * _PIECE:
                return self._read_up_to(file, limit) if chance.random() < share else None
            data, quotes = bytearray(), 0
            while len(data) <= limit and (piece := file.read(_PIECE)):
                self._progress.check()
                keep = not data or chance.random() < share  # the first has any header
                piece += file.readline(_PIECE)
                quotes += piece.count(b'"') * (format_of(origin.name) == ".csv")
                while quotes % 2 and len(piece) < 100 * _PIECE and (line := file.readline(_PIECE)):
                    piece, quotes = piece + line, quotes + line.count(b'"')  # a cell runs on
                if (data or piece).startswith(b"\xff\xfe"):
                    piece += file.read(len(piece) % 2)  # the other half of a UTF-16 line feed
                data += piece if keep else b""
            return bytes(data)

    def _read_up_to(self, file: IO[bytes], limit: int) -> bytes:
        pieces: list[bytes] = []
        while limit >= 0 and (piece := file.read(16 * _PIECE)):
            self._progress.check()
            pieces.append(piece)
            limit -= len(piece)
        return b"".join(pieces)

    def _walk(self, folder: Path, unreadable: list[Item]) -> Iterator[str]:
        def note(error: OSError) -> None:
            name = printable(error.filename)
            unreadable.append(Item(Origin(Path(name).name, name, problem=problem_of(error))))

        for parent, folders, files in os.walk(folder, onerror=note):
            self._progress.check()
            folders[:] = [name for name in folders if not _is_hidden(name)]
            prefix = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
            shown = filterfalse(_is_hidden, files)
            yield from (prefix + name for name in shown if os.path.isfile(parent + os.sep + name))

    def _items(self, origin: Origin) -> list[Item]:
        if not origin.name.lower().endswith(".zip"):
            return [self.sized(origin)]
        try:
            members = [one for one in self._zip(origin.path).infolist() if not one.is_dir()]
        except self.errors as error:
            return [Item(replace(origin, problem=problem_of(error)))]
        named = [
            (name, member)
            for name, member in zip(_member_names(members), members, strict=True)
            if not any(map(_is_hidden, name.split("/")))
        ]
        named.sort(key=lambda pair: _natural_order(pair[0]))
        tops = {name.partition("/")[0] + "/" for name, _ in named}
        top = tops.pop() if len(tops) == 1 else ""  # a zipped folder is labelled as the folder is
        items = []
        for name, member in named:
            label = "/".join(filter(None, (origin.label, _folder(name.removeprefix(top)))))
            inside = Origin(f"{origin.name}/{name}", origin.path, member.filename, label)
            items.append(self.sized(inside))
        return items

    def _size(self, origin: Origin) -> int:
        suffix = format_of(origin.name)
        if suffix == ".zip":
            raise Unreadable(msg("It is an archive inside an archive. Unpack it first."))
        if origin.member:
            member = self._zip(origin.path).getinfo(origin.member)
            if member.flag_bits & 1:
                raise Unreadable(ENCRYPTED)
            size = member.file_size
        else:
            size = os.stat(origin.path).st_size
        if origin.name.lower().endswith(".gz") and size > 18 and not origin.member:
            with Path(origin.path).open("rb") as file:
                file.seek(-4, os.SEEK_END)  # the unpacked size, modulo 4 GB
                stated = int.from_bytes(file.read(), "little")
            size = stated if size <= stated <= 1100 * size else 3 * size
        if suffix in BINARY:
            return int(size * _TEXT_IN_BINARY)
        if size > _PEEK_FROM:
            with self.open(origin) as file:
                if detect(file.read(_PIECE)) is None:
                    raise Unreadable(NOT_TEXT)
        return size

    @contextlib.contextmanager
    def open(self, origin: Origin) -> Iterator[IO[bytes]]:
        with (
            self._zip(origin.path).open(origin.member) if origin.member else open(origin.path, "rb")
        ) as file:
            if origin.name.lower().endswith(".gz"):
                with gzip.open(file) as unpacked:
                    yield cast(IO[bytes], unpacked)
            else:
                yield file

    def _zip(self, path: str) -> zipfile.ZipFile:
        if self._archive is None or self._archive.filename != path:
            self._close_archive()
            self._archive = zipfile.ZipFile(path)
        return self._archive

    def _close_archive(self) -> None:
        if self._archive:
            self._archive.close()
            self._archive = None


def unpacked_size(origin: Origin, data: bytes) -> int:
    """What a reader must hold: for an Office file, the XML inside it."""
    if format_of(origin.name) in PACKED and zipfile.is_zipfile(io.BytesIO(data)):
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        return sum(member.file_size for member in members)
    return len(data)


def _member_names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Windows and macOS write names in their own encoding, without the flag for UTF-8."""
    raw = [None if one.flag_bits & 0x800 else one.filename.encode("cp437") for one in members]
    encoding = detect(b"\n".join(filter(None, raw))) or "cp437"
    return [
        name.decode(encoding, "replace") if name else member.filename
        for name, member in zip(raw, members, strict=True)
    ]


def printable(name: str) -> str:
    """A file's name, which may hold bytes that are no characters."""
    return name.encode(errors="replace").decode()


def _folder(name: str) -> str:
    return name.rpartition("/")[0]


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "desktop.ini", "thumbs.db")


def _natural_order(name: str) -> list[list[int | str]]:
    """2.txt before 10.txt."""
    return [
        [int(run) if i % 2 else run.casefold() for i, run in enumerate(re.split(r"(\d+)", part))]
        for part in name.split("/")
    ]

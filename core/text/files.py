"""Finding text files, and turning their bytes into text."""

import gzip
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from core.messages import Message, UserError, msg
from core.text.tokenizer import MAX_BYTES, too_large

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
              "gb18030", "big5hkscs", "cp1252")  # fmt: skip


class Text(NamedTuple):
    text: str
    encoding: str


class Unreadable(UserError):
    """A file that holds no text that we can read."""

    def __init__(self, path: Path, reason: Message) -> None:
        super().__init__(msg("{path}: {reason}", path=path, reason=reason))
        self.reason = reason


def files_in(folder: Path) -> list[Path]:
    """All files below a folder, hidden ones aside, in natural order: 2.txt before 10.txt."""
    files = [
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    ]
    return sorted(files, key=_natural_order)


def read_text(path: Path) -> Text:
    """The text of a plain or gzipped file, with its line ends as they are."""
    import chardet

    data = _read_bytes(path)
    encoding = chardet.detect(
        data, max_bytes=max(len(data), 1), include_encodings=_ENCODINGS, compat_names=False
    )["encoding"]
    if encoding is None:
        raise Unreadable(path, msg("It is not a plain text file."))
    try:
        return Text(data.decode(encoding), encoding)
    except UnicodeDecodeError:
        raise Unreadable(path, msg("Its encoding is not recognised. Save it as UTF-8.")) from None


def _read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise too_large()
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    try:
        with gzip.open(path) as file:
            data = file.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Unreadable(path, msg("It is a damaged or incomplete gzip file.")) from None
    if len(data) > MAX_BYTES:
        raise too_large()
    return data


def _natural_order(path: Path) -> list[list[int | str]]:
    return [
        [int(run) if i % 2 else run.casefold() for i, run in enumerate(re.split(r"(\d+)", part))]
        for part in path.parts
    ]

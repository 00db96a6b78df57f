"""Reading one file that is no corpus, such as a word list."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from core.messages import UserError, msg
from core.progress import Progress
from core.text.files import Unreadable, decode
from core.text.inputs import Files, problem_of
from core.text.sources import Origin

_LONGEST_PLAIN = 200_000_000


def read_bytes(path: Path, limit: int = _LONGEST_PLAIN) -> bytes:
    """One file, unpacked."""
    with naming(path), Files(Progress()) as files:
        data = files.read(Origin(path.name, str(path)), limit, 1) or b""
        if len(data) > limit:
            raise Unreadable(msg("It is over {size} MB.", size=limit // 10**6))
    return data


def read_plain(path: Path, encoding: str | None = None, limit: int = _LONGEST_PLAIN) -> str:
    """One text file as it is written, markup and line ends included."""
    with naming(path):
        return decode(read_bytes(path, limit), encoding).text


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn a failure to read a file into a message that names it."""
    try:
        yield
    except Files.errors as error:
        raise UserError(msg("{path}: {reason}", path=path, reason=problem_of(error))) from None


def words_in(text: str) -> tuple[str, ...]:
    """A word list: a word a line. What follows it, such as Jieba's frequency, is left out."""
    firsts = (re.split(r"[\s,;，]+", line.strip())[0] for line in text.splitlines())
    return tuple(dict.fromkeys(filter(None, firsts)))

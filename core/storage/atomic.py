"""Writing a file so that it is either whole or as it was."""

import contextlib
import os
import re
import secrets
from collections.abc import Iterator
from pathlib import Path

from core.messages import UserError, msg


def check_writable(path: Path) -> None:
    """Refuse a path that cannot be written, before any long work is spent on it."""
    if path.is_dir():
        raise UserError(msg("{path} is a folder. Give a file name.", path=path))
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise UserError(msg("{path} is read-only, or no ordinary file.", path=path))
    if not path.parent.is_dir():
        raise UserError(msg("The folder {path} does not exist.", path=path.parent))
    if not os.access(path.parent, os.W_OK):
        raise UserError(msg("The folder {path} cannot be written to.", path=path.parent))


def is_scratch(path: Path) -> bool:
    """Whether a write that was killed left it behind."""
    return bool(re.fullmatch(r"\.[0-9a-f]{12}\.part\.\w+", path.name))


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path to write, which takes the place of `path` if nothing fails."""
    check_writable(path)
    path = path.resolve()
    scratch = path.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    try:
        scratch.touch()
        mode = (path if path.exists() else scratch).stat().st_mode
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        scratch.chmod(mode)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)

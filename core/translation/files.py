"""Translating a whole file, line by line."""

from pathlib import Path
from typing import Any

from core.messages import UserError, msg
from core.progress import Progress
from core.storage.atomic import check_writable, write_bytes
from core.text.pairs import lines_in
from core.text.text_file import text_of


def lines_of(path: Path, encoding: str | None, progress: Progress) -> list[str]:
    """Those of a text file, or the paragraphs of a Word or PDF file."""
    return lines_in(text_of(path, encoding, progress))


def translate_file(model: Any, source: Path, target: Path, progress: Progress) -> None:
    check_writable(target)
    if target.exists() and target.samefile(source):
        raise UserError(msg("The translation would replace its source. Give another name."))
    lines = model.translate_lines(lines_of(source, None, progress.part(0, 0)), progress)
    write_bytes(target, "".join(f"{line}\n" for line in lines).encode())

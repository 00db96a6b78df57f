"""A word list or a Hunspell dictionary as text, so that a project can keep a copy."""

import re
import uuid
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from core.messages import UserError, msg
from core.storage.arrays import load_arrays, save_arrays
from core.text.single_file import read_plain, words_in

_DECLARED = re.compile(r"^\ufeff?(?:ï»¿)?SET\s+(?:microsoft-)?(TIS620|\S+)", re.MULTILINE)


@dataclass(frozen=True)
class WordList:
    name: str
    words: str = field(compare=False)  # one a line; or a Hunspell .dic file
    affixes: str | None = field(default=None, compare=False)  # its .aff file
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def save(self, path: Path) -> None:
        texts = {"words": self.words, "affixes": self.affixes}
        arrays = {k: np.frombuffer(v.encode(), np.uint8) for k, v in texts.items() if v is not None}
        save_arrays(path, {"name": self.name}, arrays)

    @classmethod
    def load(cls, path: Path) -> WordList:
        record, arrays = load_arrays(path)
        texts = {name: array.tobytes().decode() for name, array in arrays.items()}
        return cls(str(record["name"]), texts["words"], texts.get("affixes"), path.stem)


def read_word_list(path: Path) -> WordList:
    """Either file of a Hunspell pair brings both. A .dic file with no flags is a plain list."""
    beside = (
        {
            p.suffix.lower(): p
            for s in (".aff", ".AFF", ".dic", ".DIC")
            if (p := path.with_suffix(s)).is_file()
        }
        if path.name
        else {}
    )
    if path.suffix.lower() in (".aff", ".dic") and len(beside) == 2:
        declared = _DECLARED.search(read_plain(beside[".aff"], "latin-1"))
        encoding = declared[1] if declared else "latin-1"
        words, affixes = (read_plain(beside[suffix], encoding) for suffix in (".dic", ".aff"))
        return WordList(path.stem, words, affixes)
    text = read_plain(path)
    if path.suffix.lower() == ".aff" or (
        path.suffix.lower() == ".dic" and re.match(r"\d+\s.*/", text, re.DOTALL)
    ):
        raise UserError(
            msg(
                "A Hunspell dictionary needs both {name}.dic and {name}.aff in one folder.",
                name=path.stem,
            )
        )
    words = "\n".join(word for word in words_in(text) if not word.isdigit())
    if not words:
        raise UserError(msg("There are no words in {path}.", path=path))
    return WordList(path.stem, words)

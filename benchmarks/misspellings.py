"""The public sets of misspellings, as items in context."""

import difflib
import re
from pathlib import Path
from typing import NamedTuple

CONFUSIONS = [
    pair.split("/")
    for pair in """their/there then/than to/too its/it's your/you're form/from loose/lose
    affect/effect weather/whether were/where quiet/quite accept/except""".split()  # noqa: SIM905
]


class Item(NamedTuple):
    typed: str
    meant: str
    before: str = ""
    after: str = ""


def read_list(path: Path) -> list[Item]:
    """Roger Mitton's format: `$word`, then its misspellings."""
    items, meant = [], ""
    for line in path.read_text("latin-1").replace("_", " ").splitlines():
        if line.startswith("$"):
            meant = line[1:].strip()
        elif line.strip():
            items.append(Item(line.strip(), meant))
    return items


def read_holbrook(path: Path) -> list[Item]:
    """Each error in its line, with the line's other errors left as the child wrote them."""
    error = re.compile(r"<ERR targ=([^>]*)> (.*?) </ERR>")
    return [
        Item(
            found[2],
            found[1],
            error.sub(r"\2", line[: found.start()]),
            error.sub(r"\2", line[found.end() :]),
        )
        for line in path.read_text("latin-1").splitlines()
        for found in error.finditer(line)
    ]


def read_jfleg(folder: Path, part: str) -> list[Item]:
    """The changes of one word into one word on which at least three of four corrections agree."""
    names = ["src", "ref0", "ref1", "ref2", "ref3"]
    files = [(folder / f"{part}.{name}").read_text("utf-8").splitlines() for name in names]
    items = []
    for source, *references in zip(*files, strict=True):
        words, changes = source.split(), []
        for reference in map(str.split, references):
            for kind, a, b, c, d in difflib.SequenceMatcher(None, words, reference).get_opcodes():
                if kind == "replace" and b - a == d - c:
                    changes += zip(range(a, b), reference[c:d], strict=True)
        items += [
            Item(words[at], meant, " ".join([*words[:at], ""]), " ".join(["", *words[at + 1 :]]))
            for at, meant in sorted(set(changes))
            if changes.count((at, meant)) >= 3
        ]
    return items


def test_sets(data: Path) -> dict[str, list[Item]]:
    folder = data / "spelling"
    return {
        "Holbrook": read_holbrook(folder / "holbrook-tagged.dat"),
        "JFLEG test": read_jfleg(folder / "jfleg", "test"),
        "Aspell list": read_list(folder / "aspell.dat"),
        "Wikipedia list": read_list(folder / "wikipedia.dat"),
    }


def read_sighan(data: Path, name: str) -> list[tuple[str, str]]:
    """Each sentence as it was written, and corrected."""
    folder = data / "chinese" / "sighan-csc"
    sides = (
        (folder / f"{name}_{side}.txt").read_text("utf-8").splitlines()
        for side in ("error", "correct")
    )
    return list(zip(*sides, strict=True))


def sighan_training(data: Path) -> list[tuple[str, str]]:
    tested = {right for _, right in read_sighan(data, "test15")}
    pairs = (pair for year in (13, 14, 15) for pair in read_sighan(data, f"train{year}"))
    return [pair for pair in pairs if pair[1] not in tested and len(pair[0]) == len(pair[1])]

"""Bring the interface's catalogues up to date with the source, and compile them.

    python -m tools.translations

New strings appear in each `wordbench.po` with no translation. Fill them in, and run it again.
"""

import io
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from resources import FOLDER

_KEYWORDS = {"tr": (1,), "msg": (1,), "plural": (1, 2)}


def catalogues() -> list[Path]:
    return sorted(FOLDER.glob("translations/*/LC_MESSAGES/wordbench.po"))


def template() -> Catalog:
    """Every string of the source."""
    found = Catalog()
    for package in ("app", "core"):
        for name, _, text, _, _ in extract_from_dir(FOLDER.parent / package, keywords=_KEYWORDS):
            found.add(text, locations=[(f"{package}/{name}", None)])
    return found


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def compiled(catalogue: Catalog) -> bytes:
    write_mo(file := io.BytesIO(), catalogue)
    return file.getvalue()


def main() -> None:
    source = template()
    for path in catalogues():
        catalogue = read(path)
        catalogue.update(source, no_fuzzy_matching=True, update_creation_date=False)
        for message in catalogue:
            message.flags.clear()
        with path.open("wb") as file:
            write_po(file, catalogue, width=0, no_location=True, ignore_obsolete=True)
        path.with_suffix(".mo").write_bytes(compiled(read(path)))
        print(path, sum(not one.string for one in catalogue), "untranslated")


if __name__ == "__main__":
    main()

"""First suggestions beside Aspell's, Hunspell's and SymSpell's.

Items are one-word errors that Hunspell's en_US rejects, with a one-word target that it accepts.
Case is ignored. An error that is not marked, or has no suggestion, counts as wrong.
"""

import subprocess

from benchmarks.harness import Setting, table
from benchmarks.misspellings import Item, test_sets
from core.progress import Progress
from core.spelling.speller import Speller, english_speller
from core.text.samples import package_folder

HUNSPELL, ASPELL = ["hunspell", "-d", "en_US"], ["aspell", "-l", "en_US"]


def pipe(command: list[str], words: list[str]) -> str:
    lines = "".join(f"^{word}\n" for word in words)
    return subprocess.check_output(command, input=lines, text=True)


def first_suggestions(checker: list[str], words: list[str]) -> list[str]:
    """By Ispell's pipe protocol, where `& word count place: first, second` offers suggestions."""
    answers = pipe([*checker, "-a"], words).partition("\n")[2].split("\n\n")[:-1]
    return [answer.partition(": ")[2].partition(",")[0].partition("\n")[0] for answer in answers]


def usable(items: list[Item]) -> list[Item]:
    items = [one for one in items if (one.typed + one.meant).replace("'", "").isalpha()]
    rejected = set(pipe([*HUNSPELL, "-l"], [word for one in items for word in one[:2]]).split())
    return [one for one in items if one.typed in rejected and one.meant not in rejected]


def ours(speller: Speller, item: Item) -> str | None:
    """None if it is not marked."""
    for finding in speller.check(item.before + item.typed + item.after, Progress()):
        if finding.start == len(item.before):
            return next((one.text for one in speller.correct(finding).candidates), "")
    return None


def main(setting: Setting) -> None:
    from symspellpy import SymSpell, Verbosity

    speller, symspell = english_speller(setting.work, Progress()), SymSpell()
    listed = package_folder("symspellpy") / "frequency_dictionary_en_82_765.txt"
    symspell.load_dictionary(listed, 0, 1)
    rows = []
    for name, everything in test_sets(setting.data).items():
        items = usable(everything)
        words, mine = [one.typed for one in items], [ours(speller, one) for one in items]
        found = [symspell.lookup(word.lower(), Verbosity.TOP) for word in words]
        answers = (
            mine,
            first_suggestions(ASPELL, words),
            first_suggestions(HUNSPELL, words),
            [best[0].term if best else "" for best in found],
        )
        wrong = [
            sum((a or "").lower() != one.meant.lower() for a, one in zip(given, items, strict=True))
            for given in answers
        ]
        shares = [f"{1 - count / len(items):.1%}" for count in (*wrong, mine.count(None))]
        rows.append([name, f"{len(items):,}", *shares, f"{wrong[0] / min(wrong[1:]):.0%}"])
    peers = "Aspell", "Hunspell", "SymSpell"
    last = "Marked by us", "Our errors, of the best peer's"
    table(["First suggestion right", "Items", "Wordbench", *peers, *last], *rows)

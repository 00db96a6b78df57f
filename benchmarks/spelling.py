"""The English checker beside Aspell, Hunspell and SymSpell.

Items are one-word errors that Hunspell's en_US rejects, with a one-word target that it accepts.
Case is ignored. An error that is not marked, or has no suggestion, counts as wrong.
"""

import dataclasses
import gzip
import random
import re
import subprocess
import time
import timeit
from pathlib import Path

from benchmarks.harness import Setting, run, table, wordbench
from benchmarks.misspellings import CONFUSIONS, Item, test_sets
from core.ngram.settings import NgramSettings
from core.ngram.train import train
from core.progress import Progress
from core.spelling.english.general import load_english
from core.spelling.findings import Finding, Kind
from core.spelling.speller import Speller
from core.text.samples import package_folder
from core.text.tokenizer import corpus_of

HUNSPELL, ASPELL = ["hunspell", "-d", "en_US"], ["aspell", "-l", "en_US"]
CLEAN_WORDS, EACH_WAY = 400_000, 100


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


def marks(speller: Speller, items: list[Item]) -> list[Finding | None]:
    """The finding on exactly each item's word, if there is one. Each item is a paragraph."""
    texts = [one.before + one.typed + one.after for one in items]
    findings = speller.correct(speller.check("\n\n".join(texts), Progress()), Progress())
    by_span, at, found = {(one.start, one.end): one for one in findings}, 0, []
    for item, text in zip(items, texts, strict=True):
        start = at + len(item.before)
        found.append(by_span.get((start, start + len(item.typed))))
        at += len(text) + 2
    return found


def wrong(answers: list[str], items: list[Item]) -> int:
    return sum(a.lower() != one.meant.lower() for a, one in zip(answers, items, strict=True))


def peers(words: list[str]) -> list[list[str]]:
    """The first suggestions of Aspell, Hunspell and SymSpell."""
    from symspellpy import SymSpell, Verbosity

    symspell = SymSpell()
    symspell.load_dictionary(
        package_folder("symspellpy") / "frequency_dictionary_en_82_765.txt", 0, 1
    )
    found = (symspell.lookup(word.lower(), Verbosity.TOP) for word in words)
    by_pipe = (first_suggestions(checker, words) for checker in (ASPELL, HUNSPELL))
    return [*by_pipe, [best[0].term if best else "" for best in found]]


def suggestions(setting: Setting, speller: Speller) -> None:
    small = train(corpus_of(book(setting)[:30_000]), NgramSettings(), Progress())
    rows = []
    for name, everything in test_sets(setting.data).items():
        items = usable(everything)
        words, mine = [one.typed for one in items], marks(speller, items)
        mixed = marks(dataclasses.replace(speller, model=small), items)
        answers = (
            *([one.fix if one else "" for one in ours] for ours in (mine, mixed)),
            *peers(words),
        )
        errors = [wrong(given, items) for given in answers]
        shares = [f"{1 - count / len(items):.1%}" for count in (*errors, mine.count(None))]
        rows.append([name, f"{len(items):,}", *shares, f"{errors[0] / min(errors[2:]):.0%}"])
    checkers = "Wordbench", "With a 5,000-word model", "Aspell", "Hunspell", "SymSpell"
    last = "Marked by us", "Our errors, of the best peer's"
    table(["First suggestion right", "Items", *checkers, *last], *rows)


def paragraphs_of(path: Path) -> list[str]:
    """All of them, in a fixed random order."""
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    return random.Random(0).sample(lines, len(lines))


def confused(paragraphs: list[str]) -> list[Item]:
    """Each confusion put into the text, as often in one direction as in the other."""
    items = []
    for pair in CONFUSIONS:
        ways = []
        for meant, typed in (pair, pair[::-1]):
            pattern = re.compile(rf"(?<![\w'’-]){meant}(?![\w'’-])")
            places = (pattern.search(text) for text in paragraphs if meant in text)
            found = [one for one, _ in zip(filter(None, places), range(EACH_WAY), strict=False)]
            ways.append(
                [Item(typed, meant, m.string[: m.start()], m.string[m.end() :]) for m in found]
            )
        items += [item for both in zip(*ways, strict=False) for item in both]
    return items


def clean_text(speller: Speller, name: str, paragraphs: list[str]) -> list[object]:
    text = " ".join("\n\n".join(paragraphs).split(" ")[:CLEAN_WORDS])
    words = len(re.findall(r"\w[\w'’]*", text))
    findings = speller.check(text, Progress())
    blue = [one for one in findings if one.kind is not Kind.NON_WORD]
    theirs = subprocess.check_output([*HUNSPELL, "-i", "utf-8", "-l"], input=text.encode()).count(
        b"\n"
    )
    items = confused(paragraphs)
    found = marks(speller, items)
    rates = (
        1000 * n / words
        for n in (len(findings) - len(blue), theirs, len(blue), sum(f.safe for f in blue))
    )
    right = 1 - wrong([one.fix if one else "" for one in found], items) / len(items)
    marked = 1 - found.count(None) / len(items)
    return [
        name,
        *(f"{rate:.2f}" for rate in rates),
        f"{len(items):,}",
        f"{marked:.1%}",
        f"{right:.1%}",
    ]


def book(setting: Setting) -> str:
    """The first million characters of the Gutenberg selection: Austen's Emma, and a little more."""
    return gzip.decompress((setting.data / "gutenberg" / "gutenberg.txt.gz").read_bytes()).decode()[
        : 10**6
    ]


def speed(setting: Setting, speller: Speller) -> None:
    words = list({one.typed for one in usable(test_sets(setting.data)["Wikipedia list"])[::4]})
    findings = [
        Finding(0, len(word), word, Kind.NON_WORD, ("of", "the"), ("is",)) for word in words
    ]
    theirs, rows = timeit.timeit(lambda: first_suggestions(HUNSPELL, words), number=1), []
    for name, lists in (
        ("from a list", [findings]),
        ("one call each", [[one] for one in findings]),
    ):
        fresh = Speller(speller.english).warmed(Progress())  # it has met none of the words
        began = time.perf_counter()
        for some in lists:
            fresh.correct(some, Progress(threads=1))
        mine = time.perf_counter() - began
        each = (f"{1000 * seconds / len(words):.2f} ms" for seconds in (mine, theirs))
        rows.append([f"Suggestions for a word, {name}", *each, f"{theirs / mine:.0f}x"])

    library = gzip.decompress(
        (setting.data / "gutenberg" / "gutenberg.txt.gz").read_bytes()
    ).decode()
    whale = library[library.index("[Moby Dick") :][:1_200_000]
    for name, text in (("Emma", book(setting)), ("Moby Dick", whale)):
        (path := setting.work / "book.txt").write_text(text, "utf-8")
        (piped := setting.work / "piped.txt").write_text(re.sub("(?m)^", "^", text), "utf-8")
        ours, peer = wordbench("spell", path), run(*HUNSPELL, "-a", stdin=piped)
        rows.append(
            [
                f"{name}, whole process",
                f"{ours.seconds:.1f} s",
                f"{peer.seconds:.1f} s",
                f"{peer.seconds / ours.seconds:.1f}x",
            ]
        )
    table(["Speed", "Wordbench", "Hunspell", "Ratio"], *rows)


def main(setting: Setting) -> None:
    english = load_english(setting.work, Progress())
    suggestions(setting, Speller(english))
    texts = ("Brown", "brown/brown.txt.gz"), ("Wikipedia, part 04", "enwiki/enwiki-04.txt.gz")
    rows = [
        clean_text(Speller(english), name, paragraphs_of(setting.data / path))
        for name, path in texts
    ]
    per_thousand = "Red marks", "Hunspell's", "Blue marks", "Of those, applied by Fix all"
    table(
        ["Per 1,000 clean words", *per_thousand, "Confusions put in", "Marked", "Put right"], *rows
    )
    speed(setting, Speller(english))

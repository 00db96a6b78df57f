"""Learn the spelling checker's error model: `python -m tools.learn_errors DATA_FOLDER`.

It learns from the Birkbeck corpus and from the list in the `codespell` package, less every
misspelling that occurs in a benchmark's test set or in JFLEG's development set.
"""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rapidfuzz.distance import OSA, Levenshtein

from benchmarks.misspellings import read_jfleg, read_list, test_sets
from core.spelling.channel import COST_UNIT, LONGEST_PIECE, TABLE, piece_code
from core.storage.arrays import save_arrays
from core.text.samples import package_folder

CODESPELL_WEIGHT = 0.5
DISCOUNT = 0.9
PRIOR_COUNT = 10  # added to each piece's count, so that a rare piece's errors are not overrated
FEWEST = 3
FURTHER_EDIT = 0.4  # for each letter changed: Birkbeck's spellers stray further than most do


def training_pairs(data: Path) -> dict[tuple[str, str], float]:
    """The weight of each (typed, meant)."""
    listed = (package_folder("codespell_lib") / "data" / "dictionary.txt").read_text("utf-8")
    pairs = {
        (typed, meant): CODESPELL_WEIGHT
        for typed, _, meant in (line.partition("->") for line in listed.splitlines())
    }
    for item in read_list(data / "spelling" / "missp.dat"):
        pairs[item.typed.lower(), item.meant.lower()] = 1
    held_out = [*test_sets(data).values(), read_jfleg(data / "spelling" / "jfleg", "dev")]
    tested = {item.typed.lower() for items in held_out for item in items}
    return {
        (typed, meant): weight
        for (typed, meant), weight in pairs.items()
        if re.fullmatch("[a-z' ]+", typed + meant)
        and typed not in tested
        and 0 < OSA.distance(typed, meant) <= max(2, len(meant) // 2)
    }


def changed_pieces(meant: str, typed: str) -> Iterator[tuple[str, str]]:
    """Every short run of aligned characters that holds a change."""
    columns: list[tuple[str, str]] = []
    for kind, a, b, c, d in Levenshtein.opcodes(meant, typed):
        left = [""] * (d - c) if kind == "insert" else meant[a:b]
        right = [""] * (b - a) if kind == "delete" else typed[c:d]
        columns += zip(left, right, strict=True)
    for first in range(len(columns)):
        was = now = ""
        for left_character, right_character in columns[first:]:
            was, now = was + left_character, now + right_character
            if max(len(was), len(now)) > LONGEST_PIECE:
                break
            if was != now:
                yield was, now


def learn(pairs: dict[tuple[str, str], float], path: Path) -> None:
    variants = Counter(meant for _, meant in pairs)
    changes, seen, pieces = Counter(), Counter(), Counter()
    for (typed, meant), weight in pairs.items():
        weight /= math.sqrt(variants[meant])  # a word from a spelling test has hundreds of them
        meant, typed = f"^{meant}$", f"^{typed}$"
        for change in changed_pieces(meant, typed):
            changes[change] += weight
            seen[change] += 1
        for length in range(LONGEST_PIECE + 1):
            for at in range(len(meant) - length + 1):
                pieces[meant[at : at + length]] += weight
    rules = []
    for (was, now), weight in sorted(changes.items()):
        if seen[was, now] >= FEWEST:
            probability = weight * (1 - DISCOUNT / seen[was, now]) / (pieces[was] + PRIOR_COUNT)
            probability *= FURTHER_EDIT ** OSA.distance(was, now)
            cost = max(round(-math.log(probability) / COST_UNIT), 1)
            rules.append((piece_code(was), piece_code(now), cost))
    meant_codes, typed_codes, costs = np.array(rules, np.uint16).T
    save_arrays(path, {}, {"meant": meant_codes, "typed": typed_codes, "costs": np.uint8(costs)})
    print(f"{len(rules):,} edits from {len(pairs):,} misspellings")


if __name__ == "__main__":
    learn(training_pairs(Path(sys.argv[1])), TABLE)

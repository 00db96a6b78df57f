"""Minimum edit distance at unit costs, with its table and one cheapest path through it."""

import string
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.explanation import Explanation, Step, Table, working
from core.messages import Message, UserError, msg
from core.text.settings import TokenSettings
from core.text.tokenizer import tokenize

LONGEST = 500
_WIDEST_SHOWN = 16  # in an explanation


@dataclass(frozen=True, eq=False)
class Alignment:
    source: Sequence[str]
    target: Sequence[str]
    table: np.ndarray  # at [i, j]: the distance from the first i of source to the first j of target
    path: list[tuple[int, int]]

    @property
    def distance(self) -> int:
        return int(self.table[-1, -1])

    @property
    def edits(self) -> list[tuple[str, str]]:
        """What goes and what comes at each change; either may be empty."""
        moves = zip(self.path, self.path[1:], strict=False)
        pairs = (("".join(self.source[a:i]), "".join(self.target[b:j])) for (a, b), (i, j) in moves)
        return [(old, new) for old, new in pairs if old != new]

    def as_table(self) -> Table:
        rows = zip(("ε", *self.source), self.table.tolist(), strict=True)
        return Table(
            msg("Minimum edit distance, with a cheapest path"),
            ("", "ε", *self.target),
            tuple((name, *values) for name, values in rows),
            tuple((i, j + 1) for i, j in self.path),
        )

    def tables(self) -> tuple[Table, ...]:
        return (self.as_table(),) if len(self.target) <= _WIDEST_SHOWN else ()

    def explain(self, *tables: Table) -> Explanation:
        steps = [Step(_described(*edit), "", "", 1) for edit in self.edits]
        total = " + ".join("1" * len(steps))
        last = Step(msg("The fewest changes that will do"), "", total, self.distance)
        costs = msg("An insertion, a deletion and a substitution each cost 1.")
        return Explanation(msg("Edit distance"), self.distance, (*steps, last), tables, (costs,))

    def explain_cell(self, i: int, j: int) -> Explanation:
        ways = []
        if i:
            ways.append((_described(self.source[i - 1], ""), f"D[{i - 1}, {j}] + 1", i - 1, j, 1))
        if j:
            ways.append((_described("", self.target[j - 1]), f"D[{i}, {j - 1}] + 1", i, j - 1, 1))
        if i and j:
            old, new = self.source[i - 1], self.target[j - 1]
            formula = f"D[{i - 1}, {j - 1}] + {int(old != new)}"
            ways.append((_described(old, new), formula, i - 1, j - 1, int(old != new)))
        steps = [
            Step(
                label,
                formula,
                working("{} + {}", self.table[a, b], cost),
                int(self.table[a, b]) + cost,
            )
            for label, formula, a, b, cost in ways
        ]
        value = int(self.table[i, j])
        last = Step(msg("The cheapest way to get here"), f"D[{i}, {j}]", "", value)
        return Explanation(msg("One cell of the table"), value, (*steps, last))


def align(source: Sequence[str], target: Sequence[str]) -> Alignment:
    if max(len(source), len(target)) > LONGEST:
        raise UserError(msg("Each side may have up to {count} characters or words.", count=LONGEST))
    columns = np.arange(len(target) + 1)
    table = np.tile(columns, (len(source) + 1, 1))
    for i, old in enumerate(source, 1):
        changed = np.array([old != new for new in target], int)
        table[i] = [i, *np.minimum(table[i - 1, 1:] + 1, table[i - 1, :-1] + changed)]
        table[i] = np.minimum.accumulate(table[i] - columns) + columns  # the insertions
    path = [(len(source), len(target))]
    while path[-1] != (0, 0):
        i, j = path[-1]
        if i and j and table[i, j] == table[i - 1, j - 1] + (source[i - 1] != target[j - 1]):
            path.append((i - 1, j - 1))
        else:
            path.append((i - 1, j) if i and table[i, j] == table[i - 1, j] + 1 else (i, j - 1))
    return Alignment(source, target, table, path[::-1])


def align_texts(source: str, target: str, by_word: bool) -> Alignment:
    def units(text: str) -> Sequence[str]:
        return [t.text for s in tokenize(text, TokenSettings()) for t in s] if by_word else text

    return align(units(source), units(target))


def one_edit_away(word: str) -> set[str]:
    """By one deletion, insertion, substitution, or swap of neighbours."""
    letters = set(string.ascii_lowercase + word)
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    return {
        *(left + right[1:] for left, right in cuts),
        *(left + right[1::-1] + right[2:] for left, right in cuts),
        *(
            left + letter + right[skip:]
            for left, right in cuts
            for letter in letters
            for skip in (0, 1)
        ),
    } - {word}


def _described(old: str, new: str) -> Message:
    if old == new:
        return msg("Keep “{old}”", old=old)
    if old and new:
        return msg("Replace “{old}” with “{new}”", old=old, new=new)
    return msg("Delete “{old}”", old=old) if old else msg("Insert “{new}”", new=new)

"""Checking a text that is being edited: a line at a time, and only the lines that changed."""

from collections.abc import Sequence

from core.progress import Progress
from core.spelling.correction import Finding
from core.spelling.speller import Speller
from core.text.forms import plain

Findings = dict[str, list[Finding]]
"""By the text of the line, so that a result that comes late cannot mark the wrong text."""


def word_key(word: str) -> str:
    """What a personal dictionary knows a word by."""
    return plain(word).lower().removesuffix("'s")


def check_lines(
    speller: Speller, lines: Sequence[str], first: range, known: Findings, progress: Progress
) -> Findings:
    """The findings of all lines. Those of the lines in `first` are published before the rest.

    What is found is added to `known` at once, so a cancelled run is not wasted.
    """

    def check(some: Sequence[str]) -> Findings:
        for line in some:
            if line not in known:
                known[line] = speller.check(line, progress)
        return {line: known[line] for line in some}

    progress.publish(check(lines[first.start : first.stop]))
    return check(lines)

"""A misspelt word, its ranked corrections, and why they rank so."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from core.explanation import Explanation, Step, Table, working
from core.messages import msg
from core.spelling.channel import ERROR_RATE, Channel

CONTEXT_POWER = 0.7
"""The context's probability is raised to this power, since its models are rougher."""

_ROWS_SHOWN = 8


class Finding(NamedTuple):
    """A word as typed, its place in code points, and the tokens around it in its sentence."""

    start: int
    end: int
    word: str
    before: tuple[str, ...]
    after: tuple[str, ...]


class Candidate(NamedTuple):
    text: str  # in the writer's case, with the writer's apostrophe
    word: str  # in lower case
    log_channel: float
    log_context: float
    posterior: float

    @property
    def log_score(self) -> float:
        return self.log_channel + CONTEXT_POWER * self.log_context


@dataclass(frozen=True)
class Correction:
    finding: Finding
    typed: str  # in lower case
    candidates: list[Candidate]  # best first; their posteriors sum to one
    channel: Channel
    safe: bool = (
        False  # to apply unseen: it has a candidate, and is no known term that the list lacks
    )

    @property
    def suggestions(self) -> list[Candidate]:
        """The candidates that are worth offering."""
        return [c for c in self.candidates[:_ROWS_SHOWN] if c.posterior >= 1e-4]

    def explain(self, candidate: Candidate) -> Explanation:
        word, edits = candidate.word, self.channel.edits(self.typed, candidate.word)
        factors = [ERROR_RATE, *(edit.probability for edit in edits)]
        channel, context = math.exp(candidate.log_channel), math.exp(candidate.log_context)
        total = sum(math.exp(other.log_score) for other in self.candidates)
        before, after = " ".join(self.finding.before[-2:]), " ".join(self.finding.after).strip()
        steps = (
            *(
                Step(
                    msg("How often a misspelling makes this change"),
                    f"P({edit.meant or 'ε'} → {edit.typed or 'ε'})",
                    "",
                    edit.probability,
                )
                for edit in edits
            ),
            Step(
                msg("The chance of any misspelling, times that of each change"),
                f"T = P({self.typed} | {word})",
                working(" × ".join(["{}"] * len(factors)), *factors),
                channel,
            ),
            Step(
                msg("How well it fits here, with the words after it"),
                f"C = P({f'{word} {after}'.strip()} | {before or '<s>'})",
                "",
                context,
            ),
            Step(
                msg(
                    "Its share of the scores of all {count} candidates", count=len(self.candidates)
                ),
                f"T × C^{CONTEXT_POWER} / Σ",
                working("{} × ({})^{} / {}", channel, context, CONTEXT_POWER, total),
                candidate.posterior,
            ),
        )
        rows = tuple(
            (c.text, math.exp(c.log_channel), math.exp(c.log_context), c.posterior)
            for c in self.suggestions
        )
        return Explanation(
            msg("“{word}” for “{typed}”", word=candidate.text, typed=self.finding.word),
            candidate.posterior,
            steps,
            (Table(msg("The best candidates"), (msg("Word"), "T", "C", msg("Share")), rows),),
            (
                msg(
                    "This is a noisy channel: the writer meant a word, and an error changed it. "
                    "The changes were learned from real misspellings. In them, ^ and $ are the "
                    "ends of the word, and ε is nothing."
                ),
            ),
        )

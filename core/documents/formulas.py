"""The formulas for TF and IDF: each one's name, how it is written, and what it computes.

c is a term's count in a document of n words, and df of the N documents contain it.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from core.explanation import Step, working
from core.messages import Message, msg


class Base(NamedTuple):
    """Of the logarithm."""

    name: Message
    sign: str
    log: Callable[[Any], Any]
    divisor: str  # turns a natural logarithm into this one


BASES = {
    "e": Base(msg("e (natural)"), "ln", np.log, ""),
    "10": Base(msg("10"), "log₁₀", np.log10, " / ln(10)"),
    "2": Base(msg("2"), "log₂", np.log2, " / ln(2)"),
}
_LOG = re.compile(r"log\[(.*?)\]")
_SYMBOL = re.compile(r"\b(?:c|n|N|df|k₁|b|μ)\b")


class Formula(NamedTuple):
    name: Message
    text: str  # log[x] is the logarithm in the chosen base
    compute: Callable[..., Any]

    def written(self, base: Base) -> str:
        return _LOG.sub(rf"{base.sign}(\1)", self.text)

    def step(
        self, label: Message, symbol: str, base: Base, numbers: dict[str, Any], value: float
    ) -> Step:
        """The formula with these numbers in place of its symbols."""
        natural = _LOG.sub(rf"ln(\1){base.divisor}", self.text)
        filled = _SYMBOL.sub(lambda found: working("{}", numbers[found[0]]), natural)
        return Step(label, f"{symbol} = {self.written(base)}", filled * (len(natural) > 1), value)


TF = {
    "raw": Formula(msg("Raw count"), "c", lambda c, n, log: c),
    "relative": Formula(msg("Relative"), "c / n", lambda c, n, log: c / n),
    "log": Formula(msg("Logarithmic"), "1 + log[c]", lambda c, n, log: 1 + log(c)),
}
IDF = {
    "smooth": Formula(
        msg("Smooth"),
        "log[(1 + N) / (1 + df)] + 1",
        lambda N, df, log: log((1 + N) / (1 + df)) + 1,
    ),
    "plain": Formula(msg("Plain"), "log[N / df]", lambda N, df, log: log(N / df)),
    "textbook": Formula(msg("Textbook"), "log[N / (df + 1)]", lambda N, df, log: log(N / (df + 1))),
    "plus-one": Formula(
        msg("Plain, plus one"), "log[N / df] + 1", lambda N, df, log: log(N / df) + 1
    ),
    "none": Formula(msg("None"), "1", lambda N, df, log: np.ones(np.shape(df))),
}

# Lucene's form of BM25. μ is the documents' mean length.
BM25_TF = Formula(
    msg("Saturating"),
    "c / (c + k₁ × (1 − b + b × n / μ))",
    lambda c, n, mean, k1, b: c / (c + k1 * (1 - b + b * n / mean)),
)
BM25_IDF = Formula(
    msg("Probabilistic"),
    "log[1 + (N − df + 0.5) / (df + 0.5)]",
    lambda N, df, log: log(1 + (N - df + 0.5) / (df + 0.5)),
)
PRESENCE = Formula(msg("Presence"), "1", lambda c, n, log: np.ones(np.shape(c)))

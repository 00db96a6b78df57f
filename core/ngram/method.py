"""What a smoothing method provides. Each fills in the two terms of one recursion,

    P(w | h) = share(h w) + weight(h) × P(w | h without its first word),

which ends in the uniform 1 / V. An unseen n-gram has share 0, and an unseen context weight 1.
A method that backs off, as ARPA files do, takes the second term only where the share is 0.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from core.explanation import Step, working
from core.messages import Message, msg
from core.ngram.counts import Contexts

Parameters = Sequence[float]


class Query(NamedTuple):
    """One level of the recursion, to be explained."""

    context: str
    word: str
    ngram: str
    share: float
    weight: float
    lower: float
    probability: float

    @property
    def name(self) -> str:
        return f"P({self.word} | {self.context})" if self.context else f"P({self.word})"

    def step(self, label: Message, formula: str, template: str, *numbers: float) -> Step:
        """The step that ends this level. With no context, P′ is the uniform distribution."""
        formula = formula if self.context else formula.replace("P′", "(1 / V)")
        return Step(
            label, f"{self.name} = {formula}", working(template, *numbers), self.probability
        )

    def passed_on(self) -> list[Step]:
        label = msg("Nothing was seen after “{context}”: back off", context=self.context)
        return [Step(label, f"{self.name} = P′", "", self.probability)]


class Seen(NamedTuple):
    """The counts behind a query."""

    h: Contexts  # the one context; it has no n-grams if it was never seen
    place: int | None  # the word's place among them

    def pick(self, values: np.ndarray) -> int:
        return 0 if self.place is None else int(values[self.place])

    @property
    def c(self) -> int:
        return self.pick(self.h.counts)

    @property
    def times(self) -> int:
        return int(self.h.times.sum())


class Method:
    label: Message
    legend: Message  # what the letters in its steps stand for
    backs_off = False
    needs_lower = False  # whether `weigh` reads `Contexts.lower`
    normalised = True
    unseen_weight = 1.0  # of a context that was never seen
    against_arpa: Message | None = None  # why no ARPA file can hold it

    def fit(self, contexts: Iterable[Contexts], order: int, chosen: Parameters) -> list[float]:
        """The parameters for one order: from its contexts, or from what was set or tuned."""
        return list(chosen)

    def weigh(self, h: Contexts, parameters: Parameters) -> tuple[np.ndarray, np.ndarray]:
        """The share of each n-gram, and the weight of each context."""
        raise NotImplementedError

    def explain(self, query: Query, seen: Seen, parameters: Parameters) -> list[Step]:
        raise NotImplementedError

    def notes(self, parameters: Sequence[Parameters]) -> list[Message]:
        """What the user should know about the parameters of all orders."""
        return []


def ratio(above: np.ndarray, below: np.ndarray, otherwise: float = 1.0) -> np.ndarray:
    return np.divide(above, below, out=np.full(len(below), otherwise, float), where=below > 0)


def counts_of_counts(counts: Iterable[np.ndarray], highest: int) -> np.ndarray:
    """n[c]: how many n-grams have the count c, for c from 1 to `highest`."""
    n = np.zeros(highest + 1, np.int64)
    for some in counts:
        n[1:] += [np.count_nonzero(some == c) for c in range(1, highest + 1)]
    return n


def fallback_notes(
    parameters: Sequence[Parameters], fallback: Parameters, used: Message
) -> list[Message]:
    orders = [str(n) for n, found in enumerate(parameters, 1) if list(found) == list(fallback)]
    note = msg(
        "This text is too small or too regular to estimate discounts at order {orders}, so {used}.",
        orders=", ".join(orders),
        used=used,
    )
    return [note] if orders else []

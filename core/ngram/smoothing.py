"""Smoothing methods. Each fills in the two terms of one recursion,

    P(w | h) = share(h w) + weight(h) × P(w | h without its first word),

which ends in the uniform 1 / V. An unseen n-gram has share 0, and an unseen context weight 1.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from core.explanation import Step, working
from core.messages import Message, msg
from core.ngram.trie import Contexts


class Query(NamedTuple):
    """One level of the recursion, to be explained."""

    context: str
    word: str
    seen: Contexts  # the one context; it has no n-grams if it was never seen
    place: int | None  # the word's place among them
    share: float
    weight: float
    lower: float

    def pick(self, values: np.ndarray) -> int:
        return 0 if self.place is None else int(values[self.place])

    @property
    def ngram(self) -> str:
        return f"{self.context} {self.word}".lstrip()

    @property
    def name(self) -> str:
        return f"P({self.word} | {self.context})" if self.context else f"P({self.word})"

    @property
    def probability(self) -> float:
        return self.share + self.weight * self.lower


class Method(Protocol):
    label: Message
    legend: Message  # what the letters in its steps stand for

    def fit(self, contexts: Iterable[Contexts]) -> list[float]:
        """The parameters for one order, from all of its contexts."""
        ...

    def weigh(self, h: Contexts, parameters: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
        """The share of each n-gram, and the weight of each context."""
        ...

    def explain(self, query: Query, parameters: Sequence[float]) -> list[Step]: ...

    def notes(self, parameters: Sequence[Sequence[float]]) -> list[Message]:
        """What the user should know about the parameters of all orders."""
        ...


class AddOne:
    """Laplace: P(w | h) = (c(h w) + 1) / (c(h) + V). Shorter contexts play no part."""

    label = msg("Add-one (Laplace)")
    legend = msg("Add-one smoothing pretends that every token was seen once more than it was.")

    def fit(self, contexts: Iterable[Contexts]) -> list[float]:
        return []

    def weigh(self, h: Contexts, parameters: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
        counts = h.counts * h.longest
        denominator = h.total(counts) + h.symbols
        return counts / h.each(denominator), h.symbols / denominator

    def explain(self, query: Query, parameters: Sequence[float]) -> list[Step]:
        if not query.seen.longest:
            return []
        count, total = query.pick(query.seen.counts), int(query.seen.counts.sum())
        symbols = query.seen.symbols
        return [
            Step(msg("Times “{ngram}” was seen", ngram=query.ngram), "c", "", count),
            Step(msg("Times its context was seen"), "N", "", total),
            Step(msg("Tokens that could follow, with </s> and <unk>"), "V", "", symbols),
            Step(
                msg("Add one to every count"),
                f"{query.name} = (c + 1) / (N + V)",
                working("({} + 1) / ({} + {})", count, total, symbols),
                query.probability,
            ),
        ]

    def notes(self, parameters: Sequence[Sequence[float]]) -> list[Message]:
        return []


class KneserNey:
    """Modified Kneser-Ney (Chen and Goodman, 1998), with three discounts for each order.

    P(w | h) = (c − D(c)) / N + γ(h) × P(w | shorter h), where γ(h) is what the discounts took.
    Below the longest context, c counts the different words seen before `h w`.
    """

    label = msg("Modified Kneser-Ney")
    legend = msg(
        "Modified Kneser-Ney takes a discount D from each count c, and shares the total, γ, by "
        "P′, the probability under a shorter context. N is the sum of c over all tokens seen after "
        "the context; n₁, n₂ and n₃ of them have c = 1, 2, and 3 or more. V counts all tokens."
    )
    FALLBACK = (0.5, 1.0, 1.5)

    def fit(self, contexts: Iterable[Contexts]) -> list[float]:
        n = np.zeros(5, np.int64)  # n[c]: how many n-grams have count c
        for h in contexts:
            n += [np.count_nonzero(self._counts(h) == c) for c in range(5)]
        if n[1:4].all():
            y = n[1] / (n[1] + 2 * n[2])
            discounts = [float(c - (c + 1) * y * n[c + 1] / n[c]) for c in (1, 2, 3)]
            if min(discounts) > 0:
                return discounts
        return list(self.FALLBACK)

    def weigh(self, h: Contexts, parameters: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
        counts = self._counts(h)
        discounts = np.take([0, *parameters], counts, mode="clip")
        total = h.total(counts)
        gamma = np.divide(h.total(discounts), total, out=np.ones(len(total)), where=total > 0)
        return (counts - discounts) / h.each(total), gamma

    def explain(self, query: Query, parameters: Sequence[float]) -> list[Step]:
        counts = self._counts(query.seen)
        count, total = query.pick(counts), int(counts.sum())
        if not total:
            label = msg("Nothing was seen after “{context}”: back off", context=query.context)
            return [Step(label, query.name, "", query.probability)]
        kinds = np.bincount(np.minimum(counts, 3), minlength=4)[1:].tolist()
        taken = [number for pair in zip(parameters, kinds, strict=True) for number in pair]
        if query.seen.longest:
            label = msg("“{ngram}”: c is how often it was seen", ngram=query.ngram)
        else:
            label = msg("“{ngram}”: c is how many different words it followed", ngram=query.ngram)
        numbers = count, [0, *parameters][min(count, 3)], total, query.weight, query.lower
        return [
            Step(
                msg("Set aside after “{context}”", context=query.context)
                if query.context
                else msg("Set aside with no context"),
                "γ = (D₁n₁ + D₂n₂ + D₃n₃) / N",
                working("({} × {} + {} × {} + {} × {}) / {}", *taken, total),
                query.weight,
            ),
            Step(
                label,
                f"{query.name} = (c − D) / N + γ × {'P′' if query.context else '1 / V'}",
                working("({} − {}) / {} + {} × {}", *numbers),
                query.probability,
            ),
        ]

    def notes(self, parameters: Sequence[Sequence[float]]) -> list[Message]:
        orders = [str(n) for n, found in enumerate(parameters, 1) if tuple(found) == self.FALLBACK]
        if not orders:
            return []
        return [
            msg(
                "This text is too small or too regular to estimate discounts at order {orders}, "
                "so the fallback discounts 0.5, 1 and 1.5 are used there.",
                orders=", ".join(orders),
            )
        ]

    @staticmethod
    def _counts(h: Contexts) -> np.ndarray:
        return h.counts if h.longest else h.continuations


METHODS: dict[str, Method] = {"add-one": AddOne(), "kneser-ney": KneserNey()}

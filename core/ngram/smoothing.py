"""The smoothing methods. c(h w) counts an n-gram, and P′ is P(w | h without its first word)."""

from collections.abc import Iterable, Sequence

import numpy as np

from core.explanation import Step, working
from core.messages import Message, msg
from core.ngram.counts import Contexts
from core.ngram.method import (
    Method,
    Parameters,
    Query,
    Seen,
    counts_of_counts,
    fallback_notes,
    ratio,
)

Terms = tuple[np.ndarray, np.ndarray]


class AddK(Method):
    """Lidstone: P(w | h) = (c(h w) + k) / (c(h) + kV). Shorter contexts play no part."""

    label = msg("Add-k (Lidstone)")
    legend = msg("Add-k smoothing pretends that every token was seen k more times than it was.")

    def k(self, parameters: Parameters) -> float:
        return parameters[0]

    def weigh(self, h: Contexts, parameters: Parameters) -> Terms:
        added = np.full(len(h.times), self.k(parameters) * h.choices)
        denominator = h.times * h.longest + added
        return ratio(h.counts * h.longest, h.each(denominator), 0), ratio(added, denominator)

    def explain(self, query: Query, seen: Seen, parameters: Parameters) -> list[Step]:
        if not seen.h.longest:
            return []
        k, c, n, v = self.k(parameters), seen.c, seen.times, seen.h.choices
        steps = [
            Step(msg("Times “{ngram}” was seen", ngram=query.ngram), "c", "", c),
            Step(msg("Times its context was seen"), "N", "", n)
            if query.context
            else Step(msg("Tokens in the text"), "N", "", n),
        ]
        if not k and n:
            return [*steps, query.step(msg("The relative frequency"), "c / N", "{} / {}", c, n)]
        steps.append(Step(msg("Different tokens that could follow"), "V", "", v))
        if not k:
            label = msg("0 / 0 is undefined, so all tokens get the same")
            return [*steps, query.step(label, "1 / V", "1 / {}", v)]
        label = msg("Add {k:.3g} to every count", k=k)
        if k == 1:
            last = query.step(label, "(c + 1) / (N + V)", "({} + 1) / ({} + {})", c, n, v)
        else:
            last = query.step(
                label, "(c + k) / (N + kV)", "({} + {}) / ({} + {} × {})", c, k, n, k, v
            )
        return [*steps, last]


class AddOne(AddK):
    """Laplace: P(w | h) = (c(h w) + 1) / (c(h) + V)."""

    label = msg("Add-one (Laplace)")
    legend = msg("Add-one smoothing pretends that every token was seen once more than it was.")

    def k(self, parameters: Parameters) -> float:
        return 1


class MaximumLikelihood(AddK):
    """P(w | h) = c(h w) / c(h). After an unseen context it is 1 / V, the limit of add-k."""

    label = msg("None (MLE)")
    legend = msg("Without smoothing, an n-gram that was never seen has the probability 0.")
    against_arpa = msg("it gives unseen n-grams the probability 0, which has no logarithm")

    def k(self, parameters: Parameters) -> float:
        return 0


class Interpolation(Method):
    """Jelinek and Mercer: P(w | h) = λ₀ / V + λ₁ P(w) + λ₂ P(w | w′) + …, each P a plain MLE.

    Orders whose context is unseen drop out, and the other λ grow to sum to one again. As a
    recursion, order n keeps μ = λₙ / (λ₀ + … + λₙ), and passes the rest down.
    """

    label = msg("Linear interpolation")
    legend = msg(
        "Linear interpolation is a weighted mean of each order's relative frequency c / N, and of "
        "1 / V. Its weights λ sum to one. Step by step, an order keeps the part μ and passes the "
        "rest to P′, the mean of the lower orders. An order whose context is unseen drops out."
    )

    def fit(self, contexts: Iterable[Contexts], order: int, chosen: Parameters) -> list[float]:
        return list(chosen[: order + 1])

    def weigh(self, h: Contexts, parameters: Parameters) -> Terms:
        mu = self.mu(parameters) * (h.times > 0)
        return h.counts * h.each(ratio(mu, h.times)), 1 - mu

    def explain(self, query: Query, seen: Seen, parameters: Parameters) -> list[Step]:
        if not seen.times:
            return query.passed_on()
        mu, order = self.mu(parameters), len(parameters) - 1
        names = [f"λ{chr(ord('₀') + n)}" for n in range(order + 1)]
        numbers = working(
            f"{{}} / ({' + '.join(['{}'] * len(names))})", parameters[-1], *parameters
        )
        return [
            Step(
                msg("The part that order {order} keeps", order=order),
                f"μ = {names[-1]} / ({' + '.join(names)})",
                numbers if any(parameters) else "",
                mu,
            ),
            query.step(
                msg("“{ngram}”: c is how often it was seen", ngram=query.ngram),
                "μ × c / N + (1 − μ) × P′",
                "{} × {} / {} + {} × {}",
                *(mu, seen.c, seen.times, query.weight, query.lower),
            ),
        ]

    @staticmethod
    def mu(weights: Parameters) -> float:
        """With no weight up to here, the longest context that was seen decides alone."""
        return weights[-1] / sum(weights) if any(weights) else 1.0


class WittenBell(Method):
    """P(w | h) = (c(h w) + T × P′) / (N + T): T different words followed h, N times in all."""

    label = msg("Witten-Bell")
    legend = msg(
        "Witten-Bell smoothing expects new tokens as often as it has met them: T different tokens "
        "followed the context, N times in all. P′ is the probability under a shorter context."
    )

    def weigh(self, h: Contexts, parameters: Parameters) -> Terms:
        denominator = h.total(h.counts) + h.kinds
        return h.counts / h.each(denominator), ratio(h.kinds, denominator)

    def explain(self, query: Query, seen: Seen, parameters: Parameters) -> list[Step]:
        if not (n := int(seen.h.counts.sum())):
            return query.passed_on()
        t = int(seen.h.kinds[0])
        return [
            Step(
                _set_aside(query),
                "γ = T / (N + T)",
                working("{} / ({} + {})", t, n, t),
                query.weight,
            ),
            query.step(
                msg("“{ngram}”: c is how often it was seen", ngram=query.ngram),
                "c / (N + T) + γ × P′",
                "{} / ({} + {}) + {} × {}",
                *(seen.c, n, t, query.weight, query.lower),
            ),
        ]


class AbsoluteDiscounting(Method):
    """Ney, Essen and Kneser: P(w | h) = (c − D) / N + γ(h) × P′, where γ is what D took.

    The parameters are the discounts for the counts 1, 2 and so on; the last serves all higher ones.
    """

    label = msg("Absolute discounting")
    legend = msg(
        "Absolute discounting takes D from the count c of each of the n₁ different tokens seen "
        "after the context, N times in all. It shares the total, γ, by P′, the probability under "
        "a shorter context. Unless you set D, it is estimated from each order's counts."
    )

    def counts(self, h: Contexts) -> np.ndarray:
        return h.counts

    def fit(self, contexts: Iterable[Contexts], order: int, chosen: Parameters) -> list[float]:
        n = counts_of_counts(map(self.counts, contexts), 2)
        return list(chosen) or [float(n[1] / (n[1] + 2 * n[2])) if n[1:].all() else 0.75]

    def weigh(self, h: Contexts, parameters: Parameters) -> Terms:
        counts = self.counts(h)
        discounts = np.take([0, *parameters], counts, mode="clip")
        total = h.total(counts)
        return ratio(counts - discounts, h.each(total), 0), ratio(h.total(discounts), total)

    def explain(self, query: Query, seen: Seen, parameters: Parameters) -> list[Step]:
        counts, most = self.counts(seen.h), len(parameters)
        if not (n := int(counts.sum())):
            return query.passed_on()
        c, kinds = seen.pick(counts), np.bincount(np.minimum(counts, most), minlength=most + 1)
        taken = [x for pair in zip(parameters, kinds[1:].tolist(), strict=True) for x in pair]
        label = msg("“{ngram}”: c is how often it was seen", ngram=query.ngram)
        if counts is not seen.h.counts:
            label = msg("“{ngram}”: c is how many different tokens it followed", ngram=query.ngram)
        return [
            Step(
                _set_aside(query),
                "γ = D × n₁ / N" if most == 1 else "γ = (D₁n₁ + D₂n₂ + D₃n₃) / N",
                working(f"({' + '.join(['{} × {}'] * most)}) / {{}}", *taken, n),
                query.weight,
            ),
            query.step(
                label,
                "(c − D) / N + γ × P′",
                "({} − {}) / {} + {} × {}",
                *(c, [0, *parameters][min(c, most)], n, query.weight, query.lower),
            ),
        ]


class KneserNey(AbsoluteDiscounting):
    """Modified Kneser-Ney (Chen and Goodman, 1998): absolute discounting with three discounts.

    Below the longest context, c counts the different words seen before `h w`.
    """

    label = msg("Modified Kneser-Ney")
    legend = msg(
        "Modified Kneser-Ney takes a discount D from each count c, and shares the total, γ, by "
        "P′, the probability under a shorter context. N is the sum of c over all tokens seen after "
        "the context; n₁, n₂ and n₃ of them have c = 1, 2, and 3 or more. V counts all tokens."
    )
    FALLBACK = (0.5, 1.0, 1.5)

    def counts(self, h: Contexts) -> np.ndarray:
        return h.counts if h.longest else h.continuations

    def fit(self, contexts: Iterable[Contexts], order: int, chosen: Parameters) -> list[float]:
        n = counts_of_counts(map(self.counts, contexts), 4)
        if n[1:4].all():
            y = n[1] / (n[1] + 2 * n[2])
            discounts = [float(c - (c + 1) * y * n[c + 1] / n[c]) for c in (1, 2, 3)]
            if min(discounts) > 0:
                return discounts
        return list(self.FALLBACK)

    def notes(self, parameters: Sequence[Parameters]) -> list[Message]:
        used = msg("the fallback discounts 0.5, 1 and 1.5 are used there")
        return fallback_notes(parameters, self.FALLBACK, used)


class Katz(Method):
    """Katz (1987): P(w | h) = d(c) × c / N if `h w` was seen, and else α(h) × P′.

    The ratios d, for counts up to 5, follow from Good and Turing's c* = (c + 1) n[c + 1] / n[c].
    """

    label = msg("Katz (Good-Turing)")
    legend = msg(
        "Katz's back-off multiplies each count c up to 5 by a ratio d, from Good-Turing's "
        "estimate. That leaves β for the tokens never seen after the context. They share it by "
        "P′, the probability under a shorter context, of which the seen tokens hold S. N is the "
        "sum of the counts, or one more where no count is low enough to be discounted."
    )
    backs_off = needs_lower = True
    FALLBACK = tuple((c - 0.5) / c for c in range(1, 6))

    def fit(self, contexts: Iterable[Contexts], order: int, chosen: Parameters) -> list[float]:
        n = counts_of_counts((h.counts for h in contexts), 6).tolist()
        for k in (5, 4, 3, 2):  # the highest count to be discounted
            if all(n[1 : k + 2]) and (cut := (k + 1) * n[k + 1] / n[1]) < 1:
                stars = [(c + 1) * n[c + 1] / n[c] / c for c in range(1, k + 1)]
                ratios = [(star - cut) / (1 - cut) for star in stars]
                if all(0 < d < 1 for d in ratios):
                    return ratios
        return list(self.FALLBACK)

    def weigh(self, h: Contexts, parameters: Parameters) -> Terms:
        kept, total = self._kept(h, parameters)
        shares, left = kept / h.each(total), 1 - h.total(kept) / total
        if h.empty:  # as the other methods do, all tokens share what the unigrams leave
            return (shares + left / h.choices) * (shares > 0), left
        return shares, ratio(left, (1 - h.total(h.lower)) * (h.kinds < h.choices))

    def explain(self, query: Query, seen: Seen, parameters: Parameters) -> list[Step]:
        if not seen.h.counts.any():
            return query.passed_on()
        kept, totals = self._kept(seen.h, parameters)
        n, c = int(totals[0]), seen.c
        d = float(kept[seen.place or 0]) / c if c else 1
        label = msg("“{ngram}”: c is how often it was seen", ngram=query.ngram)
        if c and query.context:
            return [query.step(label, "d × c / N", "{} × {} / {}", d, c, n)]
        taken = float((seen.h.counts - kept).sum()) + n - int(seen.h.counts.sum())
        left = Step(
            _set_aside(query), "β = (N − Σ d × c) / N", working("{} / {}", taken, n), taken / n
        )
        if not query.context:
            numbers = d, c, n, left.value, query.lower
            return [
                left,
                query.step(label, "d × c / N + β × P′", "{} × {} / {} + {} × {}", *numbers),
            ]
        alpha = working("{} / {}", left.value, left.value / query.weight)
        return [
            left,
            Step(msg("The back-off weight"), "α = β / (1 − S)", alpha, query.weight),
            _backed_off(query),
        ]

    def notes(self, parameters: Sequence[Parameters]) -> list[Message]:
        return fallback_notes(parameters, self.FALLBACK, msg("0.5 is taken from low counts there"))

    @staticmethod
    def _kept(h: Contexts, ratios: Parameters) -> Terms:
        """d × c for each n-gram, and N for each context."""
        room = h.kinds < h.choices  # where every word was seen, none needs a share
        kept = h.counts * np.take([1, *ratios, 1], h.counts * h.each(room), mode="clip")
        total = h.total(h.counts)
        return kept, total + (room & (h.total(kept) == total))


class StupidBackoff(Method):
    """Brants and others (2007): S(w | h) = c(h w) / c(h) if `h w` was seen, and else 0.4 × S′."""

    label = msg("Stupid backoff")
    legend = msg(
        "Stupid backoff takes the relative frequency of the longest n-gram that was seen, times "
        "α = 0.4 for each step back. Its scores do not sum to one, so it has no perplexity. An "
        "unknown word scores 0.4 of a word seen once."
    )
    against_arpa = msg("its scores are no probabilities, and they penalise unseen contexts too")
    backs_off, normalised, unseen_weight = True, False, 0.4

    def weigh(self, h: Contexts, parameters: Parameters) -> Terms:
        weights = h.choices / h.times if h.empty else np.ones(len(h.times))
        return h.counts / h.each(h.times), self.unseen_weight * weights

    def explain(self, query: Query, seen: Seen, parameters: Parameters) -> list[Step]:
        label = msg("“{ngram}”: c is how often it was seen", ngram=query.ngram)
        if seen.c:
            return [query.step(label, "c / N", "{} / {}", seen.c, seen.times)]
        if not query.context:
            label = msg("The word was never seen")
            return [query.step(label, "α / N", "{} / {}", self.unseen_weight, seen.times)]
        return [_backed_off(query)]


def _set_aside(query: Query) -> Message:
    if query.context:
        return msg("Set aside after “{context}”", context=query.context)
    return msg("Set aside with no context")


def _backed_off(query: Query) -> Step:
    label = msg("“{ngram}” was never seen: back off", ngram=query.ngram)
    return query.step(label, "α × P′", "{} × {}", query.weight, query.lower)


METHODS: dict[str, Method] = {
    "mle": MaximumLikelihood(),
    "add-one": AddOne(),
    "add-k": AddK(),
    "interpolation": Interpolation(),
    "witten-bell": WittenBell(),
    "absolute": AbsoluteDiscounting(),
    "katz": Katz(),
    "kneser-ney": KneserNey(),
    "stupid-backoff": StupidBackoff(),
}

"""The sentences on which two models differ most, word by word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.comparison.costs import Costs
from core.comparison.measures import Result
from core.comparison.text import Text
from core.explanation import Explanation, Step, working
from core.lm.alignment import aligned
from core.messages import UserError, msg

_LISTED = 100


@dataclass(frozen=True, eq=False)
class Part:
    """A sentence or a word, with its places among each model's tokens."""

    text: str
    results: Sequence[Result]
    places: Sequence[slice]

    @property
    def bits(self) -> list[float]:
        return [sum(self._terms(side)) for side in range(len(self.results))]

    def words(self) -> list[Part]:
        """The smallest parts at whose edges both models cut it."""
        cuts = [
            [corpus.types[i] for i in corpus.ids[span].tolist()]
            for corpus, span in zip(
                (_costs(one).corpus for one in self.results), self.places, strict=True
            )
        ]
        return [
            Part(text, self.results, [
                slice(span.start + own.start, span.start + own.stop)
                for span, own in zip(self.places, places, strict=True)
            ])
            for text, places in aligned(*cuts)
        ]  # fmt: skip

    def explain(self) -> Explanation:
        steps = [
            Step(
                msg(
                    "Bits for {name}: its surprise, spelling, and what it leaves out", name=one.name
                ),
                "AB"[side],
                working("{} + {} + {}", *self._terms(side)),
                self.bits[side],
            )
            for side, one in enumerate(self.results)
        ]
        gap = self.bits[0] - self.bits[1]
        steps.append(Step(msg("Their difference"), "A − B", working("{} − {}", *self.bits), gap))
        note = msg(
            "Bits are −log₂ P, so the model with fewer expected it more. A sentence's last word "
            "pays for its end too."
        )
        return Explanation(msg("“{text}”", text=self.text[:200]), gap, tuple(steps), (), (note,))

    def _terms(self, side: int) -> list[float]:
        costs, span = _costs(self.results[side]), self.places[side]
        return [float(one[span].sum()) for one in (costs.surprise, costs.spelling, costs.restoring)]


def disagreements(text: Text, first: Result, second: Result) -> list[Part]:
    """The largest gap in bits for each character first, though a short sentence needs a larger."""
    both = _costs(first), _costs(second)
    ours, theirs = (np.minimum(one.by_sentence(one.bits), 1e9) for one in both)
    order = np.argsort(-np.abs(ours - theirs) / (text.characters + 20), kind="stable")[:_LISTED]
    return [
        Part(text.sentences[at], (first, second), [one.places_of(at) for one in both])
        for at in order.tolist()
    ]


def _costs(result: Result) -> Costs:
    if result.costs is None:
        raise UserError(msg("“{name}” gives scores, not probabilities.", name=result.name))
    return result.costs

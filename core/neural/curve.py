"""The losses of a training run, as its trainer publishes them."""

import math
from typing import NamedTuple

from core.explanation import Explanation, Step, working
from core.messages import msg


class Point(NamedTuple):
    epoch: float
    loss: float  # the mean of −ln P(token | context)


class Curve(NamedTuple):
    training: tuple[Point, ...] = ()
    validation: tuple[Point, ...] = ()

    @property
    def best(self) -> Point:
        return min(self.validation, key=lambda point: point.loss)

    def explain_best(self) -> Explanation:
        best = self.best
        return Explanation(
            msg("Best validation loss"),
            best.loss,
            (
                Step(msg("Passes over the training text by then"), "", "", best.epoch),
                Step(
                    msg("As a perplexity"), "exp(L)", working("exp({})", best.loss),
                    math.exp(best.loss),
                ),
                Step(
                    msg("The mean surprise at each token of the validation sample"),
                    "L = −Σ ln P(w | h) / N",
                    "",
                    best.loss,
                ),
            ),
            notes=(
                msg(
                    "The network is checked on text that it does not train on, and the weights "
                    "with the lowest loss there are kept. Logarithms are natural."
                ),
            ),
        )  # fmt: skip

"""The story of a training run, as the loop publishes it and a model keeps it."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from core.explanation import Explanation, Step, working
from core.messages import Message, msg

FINISHED, STOPPED, DIVERGED, OUT_OF_MEMORY = "finished", "stopped", "diverged", "out of memory"
FAILURES = {
    DIVERGED: msg("Training diverged: the loss grew out of bounds. Lower the learning rate."),
    OUT_OF_MEMORY: msg(
        "Training ran out of memory. Lower the hidden size, the batch size or the vocabulary limit."
    ),
}


class Point(NamedTuple):
    epoch: float
    loss: float  # the mean of −ln P(token | context)


class Example(NamedTuple):
    epoch: float
    text: str  # what the network made of its task by then


class Curve(NamedTuple):
    training: tuple[Point, ...] = ()
    validation: tuple[Point, ...] = ()
    examples: tuple[Example, ...] = ()
    rival: float | None = None  # the validation loss of a simpler model
    ending: str = FINISHED

    @property
    def best(self) -> Point:
        return min(self.validation, key=lambda point: point.loss)

    @property
    def epochs(self) -> float:
        return self.training[-1].epoch if self.training else 0.0

    @property
    def failure(self) -> Message | None:
        if self.ending not in FAILURES:
            return None
        return msg("{reason} The last good weights were kept.", reason=FAILURES[self.ending])

    def facts(self) -> dict[str, Any]:
        """For a model's record."""
        lines = {"curve": [self.training, self.validation], "examples": self.examples}
        return lines | {"rival": self.rival, "ending": self.ending}

    @classmethod
    def from_facts(cls, facts: Mapping[str, Any]) -> Self:
        training, validation = (
            tuple(Point(*map(float, point)) for point in line) for line in facts["curve"]
        )
        examples = tuple(Example(float(at), str(text)) for at, text in facts.get("examples", ()))
        rival = None if facts.get("rival") is None else float(facts["rival"])
        return cls(training, validation, examples, rival, str(facts.get("ending", FINISHED)))

    def explain_best(self) -> Explanation:
        best = self.best
        mean = msg("The mean surprise at each token of the validation sample")
        value = math.exp(best.loss)
        return Explanation(
            msg("Best validation perplexity"),
            value,
            (
                Step(msg("Passes over the training text by then"), "", "", best.epoch),
                Step(mean, "L = −Σ ln P(w | h) / N", "", best.loss),
                Step(msg("As a perplexity"), "exp(L)", working("exp({})", best.loss), value),
            ),
            notes=(
                msg(
                    "The network is checked on text that it does not train on, and the weights "
                    "with the lowest loss there are kept. Logarithms are natural."
                ),
            ),
        )

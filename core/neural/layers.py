"""A network's stages with their real shapes, as data to be shown."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from core.explanation import Explanation, Step, Table, working
from core.messages import Message, msg


class Layer(NamedTuple):
    name: Message
    formula: str
    weights: tuple[tuple[str, tuple[int, ...]], ...]  # the letter and shape of each array
    width: int  # how many numbers come out for each token

    @property
    def shapes(self) -> str:
        return "   ".join(f"{name}: {_text(shape)}" for name, shape in self.weights)

    def explain(self) -> Explanation:
        steps = (
            Step(
                msg("The weights in {name}", name=name),
                "",
                _text(shape) if len(shape) > 1 else "",
                math.prod(shape),
            )
            for name, shape in self.weights
        )
        out = Step(msg("The numbers that come out for each token"), "", "", self.width)
        return Explanation(self.name, self.width, (*steps, out))


def layer(name: Message, formula: str, width: int, **weights: Any) -> Layer:
    return Layer(name, formula, tuple((k, tuple(w.shape)) for k, w in weights.items()), width)


def explain_size(layers: Sequence[Layer], total: int) -> Explanation:
    counts = [
        (one.name, sum(math.prod(shape) for _, shape in one.weights))
        for one in layers
        if one.weights
    ]
    if rest := total - sum(count for _, count in counts):
        counts.append((msg("Other biases and gains"), rest))
    numbers = working(" + ".join(["{}"] * len(counts)), *(count for _, count in counts))
    shapes = tuple((name, _text(shape)) for one in layers for name, shape in one.weights)
    return Explanation(
        msg("Weights"),
        total,
        (
            *(Step(name, "", "", count) for name, count in counts),
            Step(msg("All together"), "", numbers, total),
        ),
        (Table(msg("Their shapes, from input to output"), (msg("Array"), msg("Shape")), shapes),),
    )


def _text(shape: Sequence[int]) -> str:
    return " × ".join(f"{side:,}" for side in shape)

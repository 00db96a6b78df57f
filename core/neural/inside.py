"""Views into a trained network: which tokens mattered, its attention, and its gradients."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from core.explanation import Explanation, Step, Table, working
from core.lm.completion import words_of
from core.messages import UserError, msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.ranking import best

if TYPE_CHECKING:
    from core.neural.model import NeuralModel

_MOST_TOKENS = 64
_DISTANCE, _RUNS = 40, 96


def _read(model: NeuralModel, text: str) -> tuple[list[int], list[str]]:
    """The ids and names of a text's last tokens, after the boundary that starts it."""
    symbols = model.symbols
    ids = [i for word in words_of(model, text) for i in symbols.encode(word)[0]][-_MOST_TOKENS:]
    return [symbols.boundary, *ids], ["<s>", *map(symbols.name, ids)]


@dataclass(frozen=True)
class Influence:
    """How much each token of a text adds to the probability of one next token."""

    target: str
    probability: float
    tokens: Sequence[str]
    without: np.ndarray  # the probability with each token in turn made the unknown word

    @property
    def bits(self) -> np.ndarray:
        return np.log2(max(self.probability, 1e-300) / np.maximum(self.without, 1e-300))

    def explain(self, at: int) -> Explanation:
        token, without, bits = self.tokens[at], float(self.without[at]), float(self.bits[at])
        steps = (
            Step(msg("After the text as it is"), f"P({self.target} | …)", "", self.probability),
            Step(msg("With “{token}” made the unknown word", token=token), "P′", "", without),
            Step(
                msg("The difference, in bits"),
                "log₂(P / P′)",
                working("ln({} / {}) / ln(2)", self.probability, without),
                bits,
            ),
        )
        note = msg("One bit doubles the probability. Below zero, the token speaks against it.")
        title = msg("What “{token}” adds to “{target}”", token=token, target=self.target)
        return Explanation(title, bits, steps, notes=(note,))


def influence(model: NeuralModel, text: str, word: str = "") -> Influence:
    """On the first token of `word`, or else on the likeliest next token."""
    from core.neural.probes import without_each

    symbols, (ids, names) = model.symbols, _read(model, text)
    if len(ids) == 1:
        raise UserError(msg("Type some words, to see which of them matter for the next."))
    wanted = [i for token in words_of(model, word) for i in symbols.encode(token)[0]]
    if not wanted:
        after = model.distribution(model.advance_ids(model.start(), ids[1:]))
        wanted = [int(after[: symbols.unknown].argmax())]
    found = without_each(model.network, ids, range(1, len(ids)), symbols.unknown, wanted[0])
    return Influence(symbols.name(wanted[0]), float(found[0]), names[1:], found[1:])


@dataclass(frozen=True)
class Attention:
    tokens: Sequence[str]
    weights: np.ndarray  # layers × heads × the token that attends × the token attended to

    def matrix(self, layer: int, head: int | None) -> np.ndarray:
        """With no head, the mean of all."""
        return self.weights[layer].mean(0) if head is None else self.weights[layer, head]

    def explain(self, layer: int, head: int | None, row: int, column: int) -> Explanation:
        heads = range(self.weights.shape[1]) if head is None else [head]
        values = self.weights[layer, heads, row, column].tolist()
        steps = [
            Step(msg("Head {number}", number=at + 1), "softmax(q · k / √d − m × distance)", "", one)
            for at, one in zip(heads, values, strict=True)
        ]
        if len(values) > 1:
            mean = working(f"({' + '.join(['{}'] * len(values))}) / {len(values)}", *values)
            steps.append(Step(msg("Their mean"), "", mean, sum(values) / len(values)))
        line = self.matrix(layer, head)[row]
        rows = tuple((self.tokens[at], float(line[at])) for at in best(line, 5) if line[at])
        note = msg(
            "A token's query q is matched with the key k of itself and of each earlier token. Each "
            "head has its own penalty m for distance. A row sums to one."
        )
        return Explanation(
            msg("How much “{a}” attends to “{b}”", a=self.tokens[row], b=self.tokens[column]),
            steps[-1].value,
            tuple(steps),
            (Table(msg("What it attends to most"), (msg("Token"), msg("Weight")), rows),),
            (note,),
        )


def attention(model: NeuralModel, text: str) -> Attention:
    from core.neural.probes import attention_weights

    ids, names = _read(model, text)
    if (weights := attention_weights(model.network, ids)) is None:
        raise UserError(msg("Only a Transformer has attention. Train one to see it here."))
    if len(ids) == 1:
        raise UserError(msg("Type some words, to see what each of them attends to."))
    return Attention(names, weights)


@dataclass(frozen=True)
class Reach:
    """How hard a prediction's loss pulls at the tokens 1, 2, … places before it."""

    name: str
    lengths: np.ndarray
    runs: int

    @property
    def shares(self) -> np.ndarray:
        return self.lengths / (self.lengths[0] or math.inf)

    def explain(self, distance: int) -> Explanation:
        far, near = float(self.lengths[distance - 1]), float(self.lengths[0])
        share = float(self.shares[distance - 1])
        steps = (
            Step(msg("Predictions measured"), "", "", self.runs),
            Step(msg("The gradient's mean length at the last token"), "|∂L / ∂x₋₁|", "", near),
            Step(msg("At {count} tokens back", count=distance), "|∂L / ∂x₋ₖ|", "", far),
            Step(msg("What is left of it"), "", working("{} / {}", far, near), share),
        )
        note = msg(
            "A network learns from a token only as far as the gradient reaches it. In a plain RNN "
            "each step back multiplies it by the same matrix, so it vanishes. The LSTM's cell "
            "carries it further, and attention goes straight to it."
        )
        return Explanation(msg("Gradient of “{name}”", name=self.name), share, steps, notes=(note,))


def reach(name: str, model: NeuralModel, text: Corpus, progress: Progress) -> Reach:
    from core.neural.probes import gradient_lengths
    from core.neural.running_text import validation_sample

    ids = model.symbols.encode_stream(model.reading.read(text, progress))
    runs = validation_sample(ids, _DISTANCE, _RUNS)
    return Reach(name, gradient_lengths(model.network, runs), len(runs))

"""One training example, followed through the network and through one gradient step."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.embeddings.paths import Paths, paths_for
from core.embeddings.sampling import noise_probabilities
from core.embeddings.usage import Sighting
from core.embeddings.vectors import EmbeddingModel
from core.explanation import Explanation, Step, Table, working
from core.messages import Message, msg
from core.text.ranking import best

_SHOWN = 6  # outputs of the full softmax


class Example(NamedTuple):
    inputs: tuple[int, ...]
    target: int


def examples_of(sighting: Sighting, method: str) -> list[Example]:
    """With the whole window, and no word skipped."""
    context = tuple(sighting.before + sighting.after * (method != "preceding"))
    if method == "skipgram":
        return [Example((sighting.row,), word) for word in context]
    return [Example(context, sighting.row)] * bool(context)


def traces_of(model: EmbeddingModel, examples: list[Example]) -> list[Trace]:
    """Each has its own negative samples, which are the same each time."""
    settings, counts = model.record.settings, model.vectors.vocabulary.counts
    paths, chances = paths_for(settings.objective, counts), noise_probabilities(counts)
    negatives = settings.negatives * (settings.objective == "negative")

    def noise(example: Example) -> np.ndarray:
        random = np.random.default_rng([*example.inputs, example.target])
        return random.choice(len(counts), negatives, p=chances)

    return [trace(model, example, paths, noise(example)) for example in examples]


def trace(model: EmbeddingModel, example: Example, paths: Paths, noise: np.ndarray) -> Trace:
    if not len(paths.turns):
        rows = np.arange(len(model.vectors))
        return Trace(model, example, rows, (rows == example.target).astype(float))
    (rows, answers), noise = paths.of(example.target), noise[noise != example.target]
    return Trace(model, example, np.append(rows, noise), np.append(answers, np.zeros(len(noise))))


class Pass(NamedTuple):
    hidden: np.ndarray
    scores: np.ndarray
    probabilities: np.ndarray
    loss: float


@dataclass(frozen=True, eq=False)
class Trace:
    model: EmbeddingModel
    example: Example
    rows: np.ndarray  # of the second matrix
    labels: np.ndarray  # what each of their probabilities should be

    @property
    def title(self) -> Message:
        name = self.model.vectors.name
        inputs = " ".join(map(name, self.example.inputs))
        return msg("{inputs} → {target}", inputs=inputs, target=name(self.example.target))

    @property
    def _softmax(self) -> bool:
        return self.model.record.settings.objective == "softmax"

    @property
    def inputs(self) -> np.ndarray:
        return self.model.vectors.matrix[list(self.example.inputs)].astype(float)

    @property
    def outputs(self) -> np.ndarray:
        return self.model.contexts[self.rows].astype(float)

    @functools.cached_property
    def forward(self) -> Pass:
        return self._pass(self.inputs, self.outputs)

    @property
    def errors(self) -> np.ndarray:
        return self.labels - self.forward.probabilities

    @property
    def stepped(self) -> tuple[np.ndarray, np.ndarray]:
        """`inputs` and `outputs` after the step. A row that is there twice takes both its steps."""
        steps, words = self.model.record.settings.rate * self.errors, np.array(self.example.inputs)
        repeats = (words[:, None] == words).sum(axis=1, keepdims=True)
        each = np.bincount(self.rows, steps)[self.rows]
        moved = self.inputs + repeats * (steps @ self.outputs)
        return moved, self.outputs + np.outer(each, self.forward.hidden)

    @functools.cached_property
    def again(self) -> Pass:
        return self._pass(*self.stepped)

    @property
    def shown(self) -> list[int]:
        """The outputs worth showing, by their places in `rows`."""
        if not self._softmax:
            return list(range(len(self.rows)))
        likeliest = best(self.forward.scores, _SHOWN).tolist()
        return list(dict.fromkeys([self.example.target, *likeliest]))[:_SHOWN]

    def output_name(self, place: int) -> Message | str:
        if self.model.record.settings.objective == "hierarchical":
            return msg("fork {number}", number=int(self.rows[place]))
        return self.model.vectors.name(self.rows[place])

    def explain_pass(self) -> Explanation:
        forward, first, count = self.forward, self.shown[0], len(self.example.inputs)
        score, chance = float(forward.scores[first]), float(forward.probabilities[first])
        steps = [
            Step(
                msg("A one-hot input times the first matrix picks out the word's row. The hidden "
                    "vector h is the mean of the rows; its first number is"),
                "h₁ = Σ W[word]₁ / n",
                working(f"({_sum(count)}) / {count}", *self.inputs[:, 0]) * (count > 1),
                float(forward.hidden[0]),
            ),
            Step(
                msg("Times the second matrix, it gives a score for “{name}”",
                    name=self.output_name(first)),
                "s = h · W′[output]", "", score,
            ),
        ]  # fmt: skip
        if self._softmax:
            whole = float(np.logaddexp.reduce(forward.scores))
            label = msg("The scores of all {count:,} words together", count=len(self.rows))
            steps += (
                Step(label, "L = ln Σ exp(s)", "", whole),
                Step(
                    msg("The softmax"),
                    "P = exp(s − L)",
                    working("exp({} − {})", score, whole),
                    chance,
                ),
            )
        else:
            arithmetic = working("1 / (1 + exp(−{}))", score)
            steps.append(Step(msg("The probability of yes"), "P = σ(s)", arithmetic, chance))
        table = self._outputs_table(msg("Score"), forward.scores, msg("P"), forward.probabilities)
        note = msg("Logarithms are natural. The matrices are as training left them.")
        title = msg("Loss of {example}", example=self.title)
        return Explanation(title, forward.loss, (*steps, self._loss(forward)), (table,), (note,))

    def explain_step(self) -> Explanation:
        rate, first, errors = self.model.record.settings.rate, self.shown[0], self.errors
        (inputs, outputs), pull = self.stepped, float(errors @ self.outputs[:, 0])
        word, error = self.example.inputs[0], float(errors[first])
        before = float(self.outputs[first, 0]), float(self.inputs[0, 0])
        summed = float(errors[self.rows == self.rows[first]].sum())
        steps = (
            Step(msg("The error at “{name}”", name=self.output_name(first)), "e = right − P",
                 working("{} − {}", self.labels[first], self.forward.probabilities[first]), error),
            Step(msg("Its row of the second matrix moves along h. Its first number becomes"),
                 "W′₁ + rate × e × h₁",
                 working("{} + {} × {} × {}", before[0], rate, summed, self.forward.hidden[0]),
                 float(outputs[first, 0])),
            Step(msg("All errors flow back through the second matrix"),
                 "g₁ = Σ e × W′[output]₁", "", pull),
            Step(msg("The row of “{word}” moves along that", word=self.model.vectors.name(word)),
                 "W₁ + rate × g₁",
                 working("{} + {} × {}", before[1], rate, pull * self.example.inputs.count(word)),
                 float(inputs[0, 0])),
            self._loss(self.again),
        )  # fmt: skip
        table = self._outputs_table(
            msg("P before"), self.forward.probabilities, msg("P after"), self.again.probabilities
        )
        note = msg(
            "Before the step the loss was {loss:.4g}. The rate is that of the start of training, "
            "and the model itself is not changed.",
            loss=self.forward.loss,
        )
        title = msg("Loss of {example} after one step", example=self.title)
        whole = msg(
            "h is the mean of n rows, so the gradient gives each g / n. As in the word2vec "
            "program, each takes the whole of g, which trains faster."
        )
        notes = (note, whole) if len(self.example.inputs) > 1 else (note,)
        return Explanation(title, self.again.loss, steps, (table,), notes)

    def _pass(self, inputs: np.ndarray, outputs: np.ndarray) -> Pass:
        hidden = inputs.mean(axis=0)
        scores = outputs @ hidden
        if self._softmax:
            logs = scores - np.logaddexp.reduce(scores)
            return Pass(hidden, scores, np.exp(logs), float(-logs @ self.labels))
        loss = np.logaddexp(0, np.where(self.labels, -scores, scores)).sum()
        return Pass(hidden, scores, np.exp(-np.logaddexp(0, -scores)), float(loss))

    def _loss(self, done: Pass) -> Step:
        if self._softmax:
            terms = [done.loss]
        else:
            terms = np.logaddexp(0, np.where(self.labels, -done.scores, done.scores)).tolist()
        arithmetic = working(f"−ln({' × '.join(['{}'] * len(terms))})", *np.exp(np.negative(terms)))
        return Step(msg("The loss"), "−ln Π P(right answer)", arithmetic, done.loss)

    def _outputs_table(
        self, first: Message, a: np.ndarray, second: Message, b: np.ndarray
    ) -> Table:
        rows = tuple(
            (self.output_name(i), int(self.labels[i]), float(a[i]), float(b[i])) for i in self.shown
        )
        return Table(msg("The outputs"), (msg("Output"), msg("Correct"), first, second), rows)


def _sum(count: int) -> str:
    return " + ".join(["{}"] * count)

"""What one asks of word vectors, and how each answer comes about."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.embeddings.projection import Layout, pca
from core.embeddings.vectors import EmbeddingModel, Neighbour, WordVectors, unit
from core.explanation import Explanation, Step, Table, working
from core.messages import Message, UserError, msg

MOST_COMPARED = 100


def cosines(vectors: WordVectors, rows: Sequence[int]) -> np.ndarray:
    """Of each word with each."""
    return vectors.units(rows) @ vectors.units(rows).T


def explain_cosine(vectors: WordVectors, first: int, second: int, *tables: Table) -> Explanation:
    a, b = vectors.name(first), vectors.name(second)
    dot = float(vectors.matrix[first] @ vectors.matrix[second])
    lengths = vectors.lengths[[first, second]].tolist()
    cosine, dim = dot / (lengths[0] * lengths[1]), vectors.matrix.shape[1]
    steps = (
        Step(msg("Multiply the vectors place by place, and add the {dim} products up", dim=dim),
             "a · b = Σ aᵢ × bᵢ", "", dot),
        Step(msg("Length of the vector of “{word}”", word=a), "|a|", "", lengths[0]),
        Step(msg("Length of the vector of “{word}”", word=b), "|b|", "", lengths[1]),
        Step(msg("The cosine of the angle between them"),
             "a · b / (|a| × |b|)", working("{} / ({} × {})", dot, *lengths), cosine),
    )  # fmt: skip
    beside = Table(
        msg("Beside one-hot vectors, which have a 1 at the word's own place and else 0"),
        (msg("Vectors"), msg("Dimensions"), msg("Cosine")),
        ((msg("One-hot"), len(vectors), int(first == second)), (msg("Learned"), dim, cosine)),
    )
    note = msg(
        "Words that stand in like contexts get vectors that point the same way: 1 is the same "
        "direction, and 0 is a right angle."
    )
    title = msg("Similarity of “{a}” and “{b}”", a=a, b=b)
    return Explanation(title, cosine, steps, (beside, *tables), (note,))


@dataclass(frozen=True, eq=False)
class Analogy:
    """a is to b as c is to what? The answers lie nearest to b − a + c, all scaled to length 1."""

    vectors: WordVectors
    rows: tuple[int, int, int]

    @property
    def target(self) -> np.ndarray:
        a, b, c = self.vectors.units(self.rows)
        return b - a + c

    def answers(self, top: int) -> list[Neighbour]:
        return self.vectors.nearest(self.target, top, self.rows)

    def answer(self, row: int) -> Neighbour:
        """Any word, as an answer."""
        cosine = float(self.vectors.units([row])[0] @ unit(self.target))
        return Neighbour(row, self.vectors.name(row), cosine)

    def layout(self, answer: Neighbour, others: Sequence[Neighbour]) -> Layout:
        """The plane that shows the four words best, with other answers as they fall on it."""
        four = pca(self.vectors, np.unique([*self.rows, answer.id]))
        return four.including([one.id for one in others])

    def explain(self, answer: Neighbour) -> Explanation:
        names = dict(zip("abcd", map(self.vectors.name, (*self.rows, answer.id)), strict=True))
        a, b, c = cosines(self.vectors, (*self.rows, answer.id))[3, :3].tolist()
        length = max(float(np.linalg.norm(self.target)), 1e-12)
        steps = (
            *(
                Step(msg("Cosine of “{a}” and “{b}”", a=answer.word, b=names[k]), f"d · {k}", "", v)
                for k, v in (("b", b), ("a", a), ("c", c))
            ),
            Step(msg("Length of {b} − {a} + {c}", **names), "|b − a + c|", "", length),
            Step(
                msg("The cosine of the answer with that sum"),
                "(d · b − d · a + d · c) / |b − a + c|",
                working("({} − {} + {}) / {}", b, a, c, length),
                answer.similarity,
            ),
        )
        nearest = self.vectors.nearest(self.target, 1, ())[0].word
        note = msg(
            "The three words of the question are left out of the answers. With them, the nearest "
            "is “{word}”.",
            word=nearest,
        )
        title = msg("“{a}” is to “{b}” as “{c}” is to “{d}”", **names)
        return Explanation(title, answer.similarity, steps, (), (note,))


@dataclass(frozen=True, eq=False)
class Company:
    """Some words together. The odd one out has the lowest mean cosine with the others."""

    vectors: WordVectors
    rows: Sequence[int]

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", list(dict.fromkeys(self.rows)))
        if not 2 <= len(self.rows) <= MOST_COMPARED:
            raise UserError(msg("Give from 2 to {most} different words.", most=MOST_COMPARED))

    def layout(self) -> Layout:
        return pca(self.vectors, np.array(self.rows))

    @property
    def cosines(self) -> np.ndarray:
        return cosines(self.vectors, self.rows)

    @property
    def fits(self) -> np.ndarray:
        return (self.cosines.sum(axis=1) - self.cosines.diagonal()) / (len(self.rows) - 1)

    @property
    def odd(self) -> int:
        """Its place among the words."""
        return int(self.fits.argmin())

    def explain(self, place: int) -> Explanation:
        names, fit = list(map(self.vectors.name, self.rows)), float(self.fits[place])
        others = np.delete(self.cosines[place], place).tolist()
        arithmetic = working(f"({' + '.join(['{}'] * len(others))}) / {len(others)}", *others)
        order = np.argsort(self.fits, kind="stable").tolist()
        table = Table(
            msg("The odd one out has the lowest"),
            (msg("Word"), msg("Mean cosine")),
            tuple((names[i], float(self.fits[i])) for i in order),
            ((order.index(place), 1),),
        )
        step = Step(msg("Its mean cosine with the other words"), "Σ cos / n", arithmetic, fit)
        return Explanation(msg("How well “{word}” fits", word=names[place]), fit, (step,), (table,))


class Side(NamedTuple):
    """A word's neighbours in one of several models."""

    row: int
    neighbours: list[Neighbour]
    shared: frozenset[int] = frozenset()  # the places of those that all the models list
    problem: Message | None = None


def side_by_side(models: Sequence[EmbeddingModel], word: str, top: int) -> list[Side]:
    sides = []
    for model in models:
        try:
            row = model.find(word)
            sides.append(Side(row, model.vectors.neighbours(row, top)))
        except UserError as error:
            sides.append(Side(0, [], problem=error.message))
    lists = [[one.word.lower() for one in side.neighbours] for side in sides]
    common = set(lists[0]).intersection(*lists) if len(lists) > 1 else set()
    return [
        side._replace(shared=frozenset(i for i, word in enumerate(words) if word in common))
        for side, words in zip(sides, lists, strict=True)
    ]

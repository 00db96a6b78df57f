"""Scoring word vectors against people's judgements: on word pairs, and on analogies."""

import functools
import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.embeddings.judgements import Judgements
from core.embeddings.vectors import EmbeddingModel, WordVectors
from core.explanation import Explanation, Step, Table, working
from core.messages import Message, msg
from core.progress import Progress

ANSWERS_AMONG = 300_000  # the commonest words
_SCORES_AT_ONCE = 8_000_000
_LISTED = 8


@dataclass(frozen=True, eq=False)
class Score:
    """Over the items whose words all have vectors."""

    judgements: Judgements
    vectors: WordVectors
    covered: np.ndarray  # those items' places in the file
    rows: np.ndarray  # of their words
    missing: Counter[str]
    results: np.ndarray  # each pair's cosine, or the row of each analogy's answer

    @functools.cached_property
    def value(self) -> float:
        """NaN if there is too little to tell."""
        if self.judgements.questions:
            return float(self.right.mean()) if len(self.covered) else math.nan
        if min(len(set(self.results)), len(set(self.human))) < 2:
            return math.nan
        return float(np.corrcoef(ranks(self.results), ranks(self.human))[0, 1])

    @property
    def measure(self) -> Message:
        return msg("Spearman's ρ") if self.judgements.pairs else msg("Accuracy")

    @property
    def total(self) -> int:
        return len(self.judgements.pairs or self.judgements.questions)

    @property
    def coverage(self) -> float:
        return len(self.covered) / self.total

    @property
    def human(self) -> np.ndarray:
        """The scores of the covered pairs."""
        return np.array([self.judgements.pairs[i].score for i in self.covered.tolist()])

    @functools.cached_property
    def right(self) -> np.ndarray:
        """For each covered analogy. Another case of the right word is right."""
        words = self.vectors.vocabulary.words
        pairs = zip(self.results.tolist(), self.rows[:, 3].tolist(), strict=True)
        return np.array([words[a].lower() == words[b].lower() for a, b in pairs], bool)

    @property
    def points(self) -> np.ndarray:
        """People's score and the cosine, for each covered pair."""
        return np.column_stack([self.human, self.results])

    def pair_name(self, place: int) -> str:
        return " – ".join(map(self.vectors.name, self.rows[place]))

    def sections(self) -> list[tuple[str, int, int]]:
        """Of the analogies: each name, with how many are right and how many are covered."""
        names = [self.judgements.questions[i].section for i in self.covered.tolist()]
        right = Counter(name for name, ok in zip(names, self.right, strict=True) if ok)
        return [(name, right[name], count) for name, count in Counter(names).items()]

    def explain(self) -> Explanation:
        title = msg("{measure} on {name}", measure=self.measure, name=self.judgements.name)
        note = msg(
            "Only the items whose words all have vectors count: {covered:,} of {total:,}. Compare "
            "scores only at a like coverage.",
            covered=len(self.covered),
            total=self.total,
        )
        if math.isnan(self.value):
            step = Step(msg("Too few items are covered, or they do not vary"), "", "", self.value)
            return Explanation(title, self.value, (step,), (), (note,))
        steps, table = self._correlation() if self.judgements.pairs else self._accuracy()
        return Explanation(title, self.value, steps, (table,), (note,))

    def explain_coverage(self) -> Explanation:
        arithmetic = working("{} / {}", len(self.covered), self.total)
        step = Step(msg("Items whose words all have vectors"), "", arithmetic, self.coverage)
        missing = tuple(self.missing.most_common(2 * _LISTED))
        table = Table(msg("Words without a vector"), (msg("Word"), msg("Items")), missing)
        title = msg("Coverage of {name}", name=self.judgements.name)
        return Explanation(title, self.coverage, (step,), (table,) * bool(missing))

    def _correlation(self) -> tuple[tuple[Step, ...], Table]:
        ours, theirs = ranks(-self.results), ranks(-self.human)
        a, b = ours - ours.mean(), theirs - theirs.mean()
        sums = float(a @ b), float(a @ a), float(b @ b)
        steps = (
            Step(msg("Rank the pairs by cosine (a) and by people's score (b), each less its mean "
                     "rank, and multiply"), "Σ a × b", "", sums[0]),
            Step(msg("The correlation of the two rankings"), "Σ a × b / sqrt(Σ a² × Σ b²)",
                 working("{} / sqrt({} × {})", *sums), self.value),
        )  # fmt: skip
        worst = np.argsort(-np.abs(ours - theirs), kind="stable")[:_LISTED].tolist()
        rows = tuple((self.pair_name(i), round(theirs[i]), round(ours[i])) for i in worst)
        headers = msg("Pair"), msg("People"), msg("Vectors")
        return steps, Table(msg("The ranks that differ most"), headers, rows)

    def _accuracy(self) -> tuple[tuple[Step, ...], Table]:
        label = msg("Analogies in which the word nearest to b − a + c, other than those, is d")
        arithmetic = working("{} / {}", int(self.right.sum()), len(self.covered))
        headers = msg("Section"), msg("Correct"), msg("Of")
        table = Table(msg("By section"), headers, tuple(self.sections()[:40]))
        return (Step(label, "", arithmetic, self.value),), table


def ranks(values: np.ndarray) -> np.ndarray:
    """From 1. Equal values share the mean of their ranks."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[which]


def evaluate(model: EmbeddingModel, judgements: Judgements, progress: Progress) -> Score:
    vectors, reading = model.vectors, model.reading
    items = [one.words for one in judgements.questions] or [pair[:2] for pair in judgements.pairs]
    found = {word: vectors.look_up(word, reading) for word in set().union(*items)}
    missing = Counter(word for item in items for word in dict.fromkeys(item) if found[word] is None)
    rows = np.array([[-1 if (row := found[w]) is None else row for w in item] for item in items])
    covered = np.flatnonzero(rows.min(axis=1) >= 0)
    rows = rows[covered]
    if judgements.pairs:
        results = np.einsum("ij,ij->i", vectors.units(rows[:, 0]), vectors.units(rows[:, 1]))
    else:
        results = _answers(vectors, rows, progress)
    return Score(judgements, vectors, covered, rows, missing, results)


def _answers(vectors: WordVectors, rows: np.ndarray, progress: Progress) -> np.ndarray:
    """A question's own words, in any case, are no answers."""
    units, words = vectors.units(slice(ANSWERS_AMONG)), vectors.vocabulary.words
    cases: dict[str, list[int]] = {words[row].lower(): [] for row in np.unique(rows[:, :3])}
    for row, word in enumerate(words[:ANSWERS_AMONG]):
        cases.get(word.lower(), []).append(row)
    answers, step = np.zeros(len(rows), np.int64), max(_SCORES_AT_ONCE // len(units), 1)
    for first in range(0, len(rows), step):
        progress.update(first / len(rows), msg("Solving analogies"))
        asked = rows[first : first + step, :3]
        a, b, c = map(vectors.units, asked.T)
        scores = (b - a + c) @ units.T
        for line, question in zip(scores, asked.tolist(), strict=True):
            line[[other for row in question for other in cases[words[row].lower()]]] = -np.inf
        answers[first : first + step] = scores.argmax(axis=1)
    return answers

"""Flat maps of word vectors: by principal components, or along axes that pairs of words define."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.embeddings.vectors import Rows, WordVectors, unit
from core.explanation import Explanation, Step, Table, working
from core.messages import Message, UserError, msg
from core.text.variance import component_captions, explain_variance

_ROWS_AT_ONCE = 10_000

Ends = tuple[Sequence[int], Sequence[int]]  # the words at the low and the high end of an axis


@dataclass(frozen=True, eq=False)
class Layout:
    rows: np.ndarray  # the words on the map, commonest first
    points: np.ndarray  # their x and y
    captions: tuple[Message, Message]  # of the axes
    place: Callable[[Rows], np.ndarray]  # where any other words would lie
    explain: Callable[[], Explanation]
    explain_word: Callable[[int], Explanation] | None = None

    def including(self, rows: Rows) -> Layout:
        """With those of these words that it lacks, at its end."""
        new = np.setdiff1d(np.array(rows, np.int64), self.rows)
        if not len(new):
            return self
        points = np.vstack([self.points, self.place(new)])
        rest = self.captions, self.place, self.explain, self.explain_word
        return Layout(np.append(self.rows, new), points, *rest)

    def table(self, vectors: WordVectors) -> Iterator[tuple[str, float, float]]:
        """Each word, with its x and y."""
        for row, (x, y) in zip(self.rows.tolist(), self.points.tolist(), strict=True):
            yield vectors.name(row), x, y

    def places_of(self, rows: Rows) -> list[int]:
        """Where words that are on it stand in `rows` and `points`."""
        return [int(np.argmax(self.rows == row)) for row in rows]


def pca(vectors: WordVectors, rows: np.ndarray, like: Layout | None = None) -> Layout:
    """Each axis points the way that it does in `like`, a map of the same words' earlier vectors."""
    parts = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
    mean = np.sum([vectors.units(part).sum(axis=0, dtype=float) for part in parts], 0) / len(rows)
    if len(rows) < len(mean):
        _, spreads, directions = np.linalg.svd(vectors.units(rows) - mean, full_matrices=False)
        variances, axes = np.append(spreads**2, 0), np.vstack([directions, 0 * mean])[:2].T
    else:
        centred = (vectors.units(part) - mean for part in parts)
        variances, directions = np.linalg.eigh(sum(part.T @ part for part in centred))
        variances, axes = np.maximum(variances[::-1], 0), directions[:, :-3:-1]
    variances = variances / max(len(rows) - 1, 1)
    axes = axes * _signs(axes[np.abs(axes).argmax(axis=0), [0, 1]])  # a fixed choice of sign

    def place(rows: Rows) -> np.ndarray:
        return vectors.units(rows) @ axes.astype(np.float32) - mean @ axes

    if like:
        axes = axes * _signs((place(like.rows) * like.points).sum(axis=0))
    first, second, total = variances[0], variances[1], max(variances.sum(), 1e-30)
    note = msg(
        "The vectors of these {count:,} words are scaled to length 1. The axes are the two "
        "directions in which they vary most. Neighbours are found in all dimensions, so they can "
        "lie apart on the map.",
        count=len(rows),
    )
    captions = component_captions(first / total, second / total)
    points = np.vstack([place(part) for part in parts])
    return Layout(
        rows, points, captions, place, lambda: explain_variance(first, second, total, note)
    )


def _signs(values: np.ndarray) -> np.ndarray:
    return np.where(values < 0, -1, 1)


def along(vectors: WordVectors, rows: np.ndarray, across: Ends, up: Ends) -> Layout:
    """A word's coordinate is its cosine with the step from one end of the axis to the other."""
    ends = np.array([vectors.units(end).mean(axis=0) for end in (*across, *up)])
    steps = ends[1::2] - ends[::2]
    lengths = np.linalg.norm(steps, axis=1).tolist()
    if min(lengths) < 1e-6:
        raise UserError(msg("The two ends of an axis must be different words."))
    names = [", ".join(map(vectors.name, end)) for end in (*across, *up)]
    first, second = (msg("{low}  ←→  {high}", low=names[i], high=names[i + 1]) for i in (0, 2))

    def place(rows: Rows) -> np.ndarray:
        return vectors.units(rows) @ unit(steps).T

    def explain_word(row: int) -> Explanation:
        cosines, (x, y) = (ends @ vectors.units([row])[0]).tolist(), place([row])[0].tolist()
        steps = (
            Step(
                msg("Along {axis}", axis=caption),
                "(w · high − w · low) / |high − low|",
                working("({} − {}) / {}", cosines[2 * i + 1], cosines[2 * i], lengths[i]),
                value,
            )
            for i, caption, value in ((1, second, y), (0, first, x))
        )
        table = Table(
            msg("The word beside each end"),
            (msg("End"), "w · end"),
            tuple(zip(names, cosines, strict=True)),
        )
        title = msg("How far to the right “{word}” lies", word=vectors.name(row))
        note = msg("All vectors are scaled to length 1. An end of several words is their mean.")
        return Explanation(title, x, tuple(steps), (table,), (note,))

    def explain() -> Explanation:
        dot = float(steps[0] @ steps[1])
        cosine = dot / (lengths[0] * lengths[1])
        step = Step(
            msg("The cosine of the angle between the two axes"),
            "x · y / (|x| × |y|)",
            working("{} / ({} × {})", dot, *lengths),
            cosine,
        )
        note = msg(
            "Near 0, the axes tell different things. Click a word to see its place worked out."
        )
        return Explanation(msg("How alike the axes are"), cosine, (step,), (), (note,))

    parts = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
    points = np.vstack([place(part) for part in parts])
    layout = Layout(rows, points, (first, second), place, explain, explain_word)
    return layout.including([row for end in (*across, *up) for row in end])

"""Collocations and keywords: words that occur in some part of a corpus more often than by chance.

Both count a word in a part (the windows around a word, the places after it, or a group of
documents) and in the whole. Every measure follows from those counts.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.explanation import Explanation, Step, Table, working
from core.messages import Message, UserError, msg
from core.progress import Progress
from core.settings import Settings, setting
from core.text.corpus import count_ids
from core.text.reading import Stream

MEASURES = {
    "log-likelihood": msg("Log-likelihood"),
    "pmi": msg("PMI"),
    "t-score": msg("t-score"),
}


@dataclass(frozen=True)
class CollocationSettings(Settings):
    measure: str = setting(
        "log-likelihood",
        msg("Rank by"),
        msg("PMI favours rare, tight pairs; the t-score common ones; log-likelihood is between."),
        choices=MEASURES,
    )
    span: int = setting(
        4, msg("Span"), msg("How many tokens on each side of the word count."), range=(1, 20)
    )
    min_count: int = setting(
        2, msg("At least"), msg("Pairs seen less often are left out."), range=(1, 1_000_000)
    )


@dataclass(frozen=True, eq=False)
class Associations:
    """A row for each word: `observed` times among the part's `places`, of `overall` in `total`."""

    name: Callable[[int], str]
    part: Message  # what the part is, as “Times it occurs …” goes on
    observed: np.ndarray
    places: np.ndarray
    overall: np.ndarray
    total: int

    def __len__(self) -> int:
        return len(self.observed)

    @functools.cached_property
    def expected(self) -> np.ndarray:
        return self.places * (self.overall / self.total)

    @functools.cached_property
    def scores(self) -> dict[str, np.ndarray]:
        """Log-likelihood is negative for a word that is rarer in the part than expected."""
        seen, expected = self._cells(slice(None))
        ratios = np.divide(seen, expected, out=np.ones_like(expected), where=seen > 0)
        fit = 2 * (seen * np.log(ratios)).sum(axis=0)
        return {
            "log-likelihood": np.copysign(fit, self.observed - self.expected),
            "pmi": np.log2(ratios[0]),
            "t-score": (self.observed - self.expected) / np.sqrt(np.maximum(self.observed, 1)),
        }

    @property
    def elsewhere(self) -> np.ndarray:
        return self.overall - self.observed

    def ranked(self, measure: str) -> Associations:
        order = np.argsort(-self.scores[measure], kind="stable")
        columns = self.observed[order], self.places[order], self.overall[order]
        ranked = Associations(lambda row: self.name(order[row]), self.part, *columns, self.total)
        _ = ranked.scores  # not left to the window's thread
        return ranked

    def explain(self, row: int, measure: str) -> Explanation:
        observed, expected, score = (
            self.observed[row],
            self.expected[row],
            self.scores[measure][row],
        )
        seen, chance = (cells.tolist() for cells in self._cells(row))
        terms = [o * math.log(o / e) if o else 0.0 for o, e in zip(seen, chance, strict=True)]
        if measure == "pmi":
            label = msg("How many times the chance count was doubled")
            last = "log₂(O / E)", working("ln({} / {}) / ln(2)", observed, expected)
        elif measure == "t-score":
            label = msg("The surplus, in standard deviations")
            last = "(O − E) / √O", working("({} − {}) / sqrt({})", observed, expected, observed)
        else:
            label = msg("Over the four cells below; negative if it is rarer than expected")
            sign = "−" * (math.copysign(1, score) < 0)
            added = " + ".join(f"{term:,.6f}".rstrip("0").rstrip(".") for term in terms)
            last = (
                "G² = 2 Σ O ln(O / E)",
                f"{sign}2 × ({added})".replace("+ -", "− ").replace("-", "−"),
            )
        cells = msg("It, here"), msg("Others, here"), msg("It, elsewhere"), msg("Others, elsewhere")
        rows = tuple(zip(cells, map(round, seen), chance, strict=True))
        return Explanation(
            msg("{measure} of “{name}”", measure=MEASURES[measure], name=self.name(row)),
            score,
            (
                Step(msg("Times it occurs {here}", here=self.part), "O", "", observed),
                Step(
                    msg("By chance: the R places here, times its share C / N of all places"),
                    "E = R × C / N",
                    working("{} × {} / {}", self.places[row], self.overall[row], self.total),
                    expected,
                ),
                Step(label, *last, score),
            ),
            (Table(msg("Observed and expected"), ("", "O", "E"), rows),),
        )

    def _cells(self, rows: int | slice) -> tuple[np.ndarray, np.ndarray]:
        """The two-by-two table, observed and expected."""
        o, r, c, n = self.observed[rows], self.places[rows], self.overall[rows], float(self.total)
        seen = np.array([o, r - o, c - o, n - r - c + o])
        return seen, np.array([r / n * c, r / n * (n - c), (n - r) / n * c, (n - r) / n * (n - c)])


def collocations(
    stream: Stream, words: list[str], settings: CollocationSettings, progress: Progress
) -> Associations:
    """The words around a word or phrase, given in viewed forms; with none, all adjacent pairs."""
    found = (
        _around(stream, words, settings, progress) if words else _pairs(stream, settings, progress)
    )
    return found.ranked(settings.measure)


def keywords(stream: Stream, group: np.ndarray, other: np.ndarray) -> Associations:
    """The words of one group of documents against another. Both are masks."""
    lengths, size = np.diff(stream.document_offsets), len(stream.vocabulary)
    here, there = (
        count_ids(stream.ids[np.repeat(m, lengths)], size) for m in (group, other & ~group)
    )
    if not here.any() or not there.any():
        raise UserError(msg("Keywords need two different groups of documents, both with words."))
    part = msg("in this group")
    return _of_words(stream, part, here, here + there, np.flatnonzero(here + there)).ranked(
        "log-likelihood"
    )


def _of_words(
    stream: Stream, part: Message, here: np.ndarray, overall: np.ndarray, ids: np.ndarray
) -> Associations:
    usual, places = stream.vocabulary.usual, np.full(len(ids), here.sum())
    return Associations(
        lambda row: usual[ids[row]], part, here[ids], places, overall[ids], int(overall.sum())
    )


def _around(
    stream: Stream, words: list[str], settings: CollocationSettings, progress: Progress
) -> Associations:
    ids, index = stream.ids, stream.vocabulary.index
    firsts = np.flatnonzero(ids[: max(len(ids) - len(words) + 1, 0)] == index.get(words[0], -1))
    for step, word in enumerate(words[1:], 1):
        firsts = firsts[ids[firsts + step] == index.get(word, -1)]
    sentences = np.searchsorted(stream.sentence_offsets, firsts, "right")
    whole = firsts + len(words) <= stream.sentence_offsets[sentences]
    firsts, sentences = firsts[whole], sentences[whole]
    if not len(firsts):
        raise UserError(msg("“{word}” does not occur in this corpus.", word=" ".join(words)))
    low, high = stream.sentence_offsets[sentences - 1], stream.sentence_offsets[sentences]
    near = np.zeros(len(ids), bool)  # a token in two windows counts once
    for step in (*range(-settings.span, 0), *range(len(words), len(words) + settings.span)):
        progress.check()
        at = firsts + step
        near[at[(low <= at) & (at < high)]] = True
    here = count_ids(ids[near], len(stream.vocabulary))
    part = msg("near “{word}”, in its sentence", word=" ".join(words))
    return _of_words(
        stream, part, here, stream.vocabulary.counts, np.flatnonzero(here >= settings.min_count)
    )


def _pairs(stream: Stream, settings: CollocationSettings, progress: Progress) -> Associations:
    size, usual = len(stream.vocabulary), stream.vocabulary.usual
    inside = np.ones(len(stream.ids) - 1, bool)
    inside[stream.sentence_offsets[1:-1] - 1] = False
    lefts, rights = stream.ids[:-1][inside], stream.ids[1:][inside]
    progress.check()
    pairs, counts = np.unique(lefts.astype(np.int64) * size + rights, return_counts=True)
    progress.check()
    common = counts >= settings.min_count
    first, second = np.divmod(pairs[common], size)
    return Associations(
        lambda row: f"{usual[first[row]]} {usual[second[row]]}",
        msg("as a pair"),
        counts[common],
        count_ids(lefts, size)[first],
        count_ids(rights, size)[second],
        len(lefts),
    )

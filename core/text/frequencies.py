"""How often words occur: the frequency list, Zipf's law and the growth of the vocabulary."""

from typing import NamedTuple

import numpy as np

from core.explanation import Explanation, Step, working
from core.kernel import kernel
from core.messages import Message, msg
from core.text.reading import Stream
from core.text.vocabulary import Vocabulary

_POINTS = 300


class Law(NamedTuple):
    """Points of a curve, and the power law y = scale × x^exponent that fits them best."""

    x: np.ndarray
    y: np.ndarray
    scale: float
    exponent: float
    title: Message
    note: Message

    def explain(self) -> Explanation:
        logs = np.log(self.x), np.log(self.y)
        spread = float(np.var(logs[0])) or 1.0
        together = self.exponent * spread
        return Explanation(
            self.title,
            self.exponent,
            (
                Step(
                    msg("How the logarithms of the two axes vary together"),
                    "cov(ln x, ln y)",
                    "",
                    together,
                ),
                Step(msg("How that of the horizontal axis varies"), "var(ln x)", "", spread),
                Step(
                    msg("The slope of the best straight line through the logarithms"),
                    "cov / var",
                    working("{} / {}", together, spread),
                    self.exponent,
                ),
            ),
            notes=(self.note, msg("The fit uses points evenly spaced on the logarithmic axis.")),
        )


def containing(vocabulary: Vocabulary, text: str) -> np.ndarray:
    """The ids of the words that contain a string, in either case."""
    wanted = text.strip().casefold()
    if not wanted:
        return np.arange(len(vocabulary))
    return np.flatnonzero([wanted in word.casefold() for word in vocabulary.words])


def per_million(counts: np.ndarray, tokens: np.ndarray | int) -> np.ndarray:
    return counts * (1_000_000 / tokens)


def explain_frequency(stream: Stream, word: int) -> Explanation:
    count, tokens = stream.vocabulary.counts[word], len(stream.ids)
    rate = float(per_million(count, tokens))
    return Explanation(
        msg("“{word}” in a million tokens", word=stream.vocabulary.usual[word]),
        rate,
        (
            Step(msg("Times it occurs"), "c", "", count),
            Step(msg("Tokens that the view keeps"), "N", "", tokens),
            Step(
                msg("Scaled, so that corpora of any size compare"),
                "c / N × 10⁶",
                working("{} / {} × {}", count, tokens, 1_000_000),
                rate,
            ),
        ),
    )


def zipf(stream: Stream) -> Law:
    ranks = _spaced(len(stream.vocabulary))
    note = msg("Zipf's law: a word's count is about 1 / rank of the top word's, a slope of −1.")
    return _fitted(ranks, stream.vocabulary.counts[ranks - 1], msg("Zipf exponent"), note)


def growth(stream: Stream) -> Law:
    lengths = _spaced(len(stream.ids))
    sizes = np.searchsorted(_first_uses(stream.ids, len(stream.vocabulary)), lengths)
    note = msg("Heaps' law: the vocabulary grows as a power of the text's length, and never stops.")
    return _fitted(lengths, sizes, msg("Heaps exponent"), note)


def _spaced(last: int) -> np.ndarray:
    return np.unique(np.geomspace(1, last, _POINTS).round().astype(np.int64))


def _fitted(x: np.ndarray, y: np.ndarray, title: Message, note: Message) -> Law:
    exponent, offset = np.polyfit(np.log(x), np.log(y), 1) if len(x) > 1 else (0.0, np.log(y[0]))
    return Law(x, y, float(np.exp(offset)), float(exponent), title, note)


@kernel
def _first_uses(ids: np.ndarray, size: int) -> np.ndarray:
    seen, places, found = np.zeros(size, np.bool_), np.empty(size, np.int64), 0
    for place, word in enumerate(ids):
        if not seen[word]:
            seen[word], places[found] = True, place
            found += 1
    return places[:found]

"""A model that reads both ways: its vectors for words in context, and what it puts in a gap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.pretrained.pieces import UNREADABLE, Pieces
from core.pretrained.reference import Pretrained
from core.progress import Progress
from core.text.concordance import Line
from core.text.ranking import best

_LAYERS = 4  # the last layer alone is bent towards the task of pretraining
_REACH = 64  # pieces on each side of a word
_PROBES = {"english": (" because", " people", " would"), "chinese": tuple("我们学习")}

Ids = tuple[int, ...]


def languages_of(pieces: Pieces) -> list[str]:
    """Those whose commonest words, or each of whose characters, are pieces of their own."""

    def whole(probes: Sequence[str]) -> bool:
        ids = pieces.encode("".join(probes))
        return len(ids) == len(probes) and pieces.knows(ids)

    return [language for language, probes in _PROBES.items() if whole(probes)]


class Sides(NamedTuple):
    """The pieces around a place in a text, with the encoder's markers."""

    left: Ids
    space: str  # what belongs before a word there
    right: Ids


@dataclass(frozen=True, eq=False)
class Gap:
    """What a masked model expects at one place."""

    pieces: Pieces
    sides: Sides
    log_probabilities: np.ndarray  # of each piece

    def ids(self, text: str) -> Ids:
        return self.pieces.encode(self.sides.space + text)

    def score(self, text: str) -> float | None:
        """ln P, if the text is one piece."""
        (piece,) = self.pieces.whole([self.sides.space + text])
        return float(self.log_probabilities[piece]) if piece >= 0 else None

    def likeliest(self, count: int) -> list[str]:
        """Whole words and signs. Parts of words and markers are passed over."""
        texts = (
            (piece, self.pieces.texts[piece].strip())
            for piece in best(self.log_probabilities, 2 * count + 20).tolist()
        )
        return [
            text for piece, text in texts if self.ids(text) == (piece,) and UNREADABLE not in text
        ][:count]


class Encoder(Pretrained):
    """Only one whose role is MASKED has gaps."""

    @property
    def languages(self) -> Sequence[str]:
        """Those whose corrections it can rerank."""
        return self.record.facts.get("languages", ())

    def contextual_vectors(self, lines: Sequence[Line], progress: Progress) -> np.ndarray:
        """For the hit of each line, the mean of its pieces in the last four layers."""
        network, rows, spans = self.network, [], []
        for before, word, after in lines:
            left, space, right = self._sides(before, after)
            ids = network.pieces.encode(space + word)[: network.longest // 4]
            rows.append((*left, *ids, *right))
            spans.append(slice(len(left), len(left) + max(len(ids), 1)))
        found: dict[int, np.ndarray] = {}
        for batch in network.batches(rows, progress):
            states = network.hidden_states([rows[row] for row in batch], _LAYERS)
            found |= {row: one[spans[row]].mean(0) for row, one in zip(batch, states, strict=True)}
        return np.array([found[row] for row in range(len(rows))])

    def gaps(self, places: Sequence[Sequence[str]], progress: Progress) -> list[Gap]:
        """Each place is the text before it and the text after it."""
        return self.gaps_between([self._sides(*place) for place in places], progress)

    def gaps_between(self, sides: Sequence[Sides], progress: Progress) -> list[Gap]:
        rows = [(*left, self.mask, *right) for left, _, right in sides]
        found = self._predict(rows, [[len(one.left)] for one in sides], progress)
        return [Gap(self.network.pieces, s, p[0]) for s, p in zip(sides, found, strict=True)]

    def as_read(self, texts: Sequence[str], reach: int, progress: Progress) -> list[dict[int, Gap]]:
        """What it expects at each piece of short texts that it sees whole, by the piece's start.

        In training some pieces were swapped for others, so it doubts one that does not fit.
        The sides of each gap have so many pieces as `reach`, for masking it later.
        """
        pieces = self.network.pieces
        opening, closing = pieces.frame
        room = self.network.longest - len(opening) - len(closing)
        cuts = [(ids[:room], spans[:room]) for ids, spans in map(pieces.cut, texts)]
        rows = [(*opening, *ids, *closing) for ids, _ in cuts]
        places = [range(len(opening), len(row) - len(closing)) for row in rows]
        return [
            {
                start: Gap(pieces, self.framed(ids[:at], "", ids[at + 1 :], reach), found[at])
                for at, (start, _) in enumerate(spans)
            }
            for (ids, spans), found in zip(cuts, self._predict(rows, places, progress), strict=True)
        ]

    def score(self, fillings: Sequence[tuple[Gap, str]], progress: Progress) -> list[float]:
        """ln P of each text in its gap.

        One of several pieces gets as many masks, which are filled from the left by the chain rule.
        """
        asked: dict[tuple[Ids, int], int] = {}
        chains = []
        for gap, text in fillings:
            (left, _, right), ids = gap.sides, gap.ids(text)[: self.network.longest // 4]
            rows = (
                ((*left, *ids[:at], *[self.mask] * (len(ids) - at), *right), len(left) + at)
                for at in range(len(ids) if len(ids) > 1 else 0)
            )
            chains.append([asked.setdefault(row, len(asked)) for row in rows])
        found = self._predict([row for row, _ in asked], [[at] for _, at in asked], progress)
        return [
            float(
                sum(found[row][0, piece] for row, piece in zip(chain, gap.ids(text), strict=False))
            )
            if chain
            else float(gap.log_probabilities[list(gap.ids(text))].sum())
            for (gap, text), chain in zip(fillings, chains, strict=True)
        ]

    @property
    def mask(self) -> int:
        return self.network.pieces.tokenizer.mask_token_id

    def framed(
        self, left: Sequence[int], space: str, right: Sequence[int], reach: int = _REACH
    ) -> Sides:
        opening, closing = self.network.pieces.frame
        reach = min(reach, self.network.longest // 3)
        return Sides((*opening, *left[-reach:]), space, (*right[:reach], *closing))

    def _sides(self, before: str, after: str) -> Sides:
        pieces, text = self.network.pieces, before.strip()
        space = " " * bool(text and before[-1].isspace())
        return self.framed(pieces.cut(text)[0], space, pieces.encode(after.rstrip()))

    def _predict(
        self, rows: Sequence[Ids], places: Sequence[Sequence[int]], progress: Progress
    ) -> list[np.ndarray]:
        """For each row, ln P of every piece at each of its places."""
        network, found = self.network, dict[int, np.ndarray]()
        for batch in network.batches(rows, progress):
            wanted = np.zeros((len(batch), len(rows[batch[0]])), bool)
            for line, row in zip(wanted, batch, strict=True):
                line[list(places[row])] = True
            scores = network.predict([rows[row] for row in batch], wanted).numpy()
            found |= dict(zip(batch, np.split(scores, np.cumsum(wanted.sum(1))[:-1]), strict=True))
        return [found[row] for row in range(len(rows))]

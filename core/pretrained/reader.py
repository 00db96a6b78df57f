"""Running a causal network, with the attention cache of the text that it read last."""

import copy
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from transformers import DynamicCache

from core.messages import UserError, msg
from core.pretrained.network import Network
from core.pretrained.words import SORTS, Ids, Run, Words
from core.progress import Progress


class Factors(NamedTuple):
    """The natural logarithms that make up one prediction."""

    pieces: np.ndarray  # of each piece; for the end of a sentence, of that end
    going_on: float  # that the sentence has not ended before the first piece
    ended_after: float  # that the word ends after its pieces
    ended_before: float  # that what came before it had ended
    cost: float

    @property
    def total(self) -> float:
        """Without the cost of an unknown word's spelling."""
        return float(self.pieces.sum()) + self.going_on + self.ended_after - self.ended_before


class Reader:
    def __init__(self, network: Network) -> None:
        self.network, self.words = network, Words(network.pieces, network.longest)
        self._one_hot = torch.eye(len(SORTS))[self.words.sorts]  # V × 4
        self._cache: DynamicCache | None = None
        self._cached: Ids = ()
        self.next_piece(self.words.start.ids)  # so that a model that cannot serve says so at once

    def next_piece(self, ids: Ids) -> np.ndarray:
        """P of every piece after these. Only what is new since the last call is read."""
        with self.network.lock:
            kept = min(_shared([ids, self._cached]), len(ids) - 1)
            cache = self._cache if kept and self._cache is not None else DynamicCache()
            if kept and kept < len(self._cached):
                cache.crop(kept - len(self._cached))
            self._cache, self._cached = None, ()  # a failure would leave it half changed
            last = np.arange(kept, len(ids))[None] == len(ids) - 1
            scores = self.network.predict([ids[kept:]], last, cache)
            if cache.get_seq_length() != len(ids):
                raise UserError(msg("This model has no attention cache. Use one such as GPT-2."))
            self._cache, self._cached = cache, ids
            return scores[0].double().exp().numpy()

    def predictions(
        self, rows: Sequence[Ids], firsts: Sequence[int], progress: Progress
    ) -> Iterator[tuple[int, Tensor]]:
        """Each row's number, and ln P of every piece after each of its own from `firsts` on."""
        shared = min(_shared(rows), *firsts) if rows else 0
        with self.network.lock:
            if shared:
                self.next_piece(rows[0][:shared])
            cache = copy.deepcopy(self._cache) if shared else None
        rests = [row[shared:] for row in rows]
        for batch in self.network.batches(rests, progress, shared):
            if (past := copy.deepcopy(cache)) is not None:
                past.batch_repeat_interleave(len(batch))
            spans = np.array([(firsts[row], len(rows[row])) for row in batch]) - shared
            places = np.arange(spans.max())
            wanted = (places >= spans[:, :1]) & (places < spans[:, 1:])
            scores = self.network.predict([rests[row] for row in batch], wanted, past)
            yield from zip(batch, scores.split(wanted.sum(1).tolist()), strict=True)

    def factors(self, runs: Sequence[Run], progress: Progress) -> list[list[Factors]]:
        """Those of each move of each run."""
        rows, found = [run.ids for run in runs], {}
        firsts = [len(run.context) - 1 for run in runs]
        for row, scores in self.predictions(rows, firsts, progress):
            following = list(rows[row][firsts[row] + 1 :])
            chosen = scores[range(len(following)), following].double().numpy()
            masses = (scores.exp() @ self._one_hot).double().numpy()
            found[row] = list(self._of_moves(runs[row], chosen, masses))
        return [found[row] for row in range(len(runs))]

    def _of_moves(self, run: Run, chosen: np.ndarray, masses: np.ndarray) -> Iterator[Factors]:
        """`masses` has the probability of each sort of piece, before each piece and at the end."""
        at = 0
        for move in run.moves:
            end, before = at + len(move.ids), _ln(move.before.allowed @ masses[at])
            if move.ends and move.before is move.after:  # there is no sentence to end
                yield Factors(np.zeros(1), 0, 0, 0, 0)
            elif move.ends:
                yield Factors(np.array([_ln(move.before.ending @ masses[at])]), 0, 0, before, 0)
            else:
                going_on = _ln(move.before.going_on[self.words.sorts[move.ids[0]]])
                after = _ln(move.after.allowed @ masses[end])
                yield Factors(chosen[at:end], going_on, after, before, move.cost)
            at = end


def _ln(probability: float) -> float:
    return float(np.log(max(probability, 1e-38)))  # below this, single precision has only 0


def _shared(rows: Sequence[Ids]) -> int:
    """How many pieces all begin with."""
    columns = enumerate(zip(*rows, strict=False))
    return next((at for at, column in columns if len(set(column)) > 1), min(map(len, rows)))

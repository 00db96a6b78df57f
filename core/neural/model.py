"""A trained network as a language model."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pkgutil import resolve_name
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from core.explanation import Explanation
from core.lm.symbol_model import SymbolModel
from core.lm.symbols import Symbols
from core.model import Record
from core.neural.architectures import ARCHITECTURES
from core.neural.explain import explain_prediction
from core.neural.layers import explain_size
from core.neural.networks.base import Memory, Network
from core.neural.settings import NeuralSettings
from core.neural.softmax import log_probabilities
from core.neural.threads import torch_threads
from core.neural.training.curve import Curve
from core.neural.weights import load_weights, weights_of
from core.progress import Progress
from core.text.reading import Reading
from core.text.vocabulary import Vocabulary

_STEPS_AT_ONCE = 256
_TOKENS_PER_BATCH = 4096
_RECALLED = 32


class Context(NamedTuple):
    summary: Tensor
    memory: Memory
    recent: tuple[int, ...]  # the last ids, only to explain a prediction with


def build_network(symbols: int, settings: NeuralSettings) -> Network:
    return resolve_name(ARCHITECTURES[settings.arch].network)(symbols, settings)


@dataclass(frozen=True, eq=False)
class NeuralModel(SymbolModel):
    """Its network is frozen, and on the processor."""

    record: Record[NeuralSettings]
    symbols: Symbols
    network: Network

    @functools.cached_property
    def curve(self) -> Curve:
        return Curve.from_facts(self.record.facts)

    @property
    def weight_count(self) -> int:
        return sum(weight.numel() for weight in self.network.parameters())

    def start(self) -> Context:
        return self._start

    @torch_threads(1)
    def advance_ids(self, state: Context, ids: Sequence[int]) -> Context:
        *_, (summaries, memory) = self._read(torch.tensor(ids)[:, None], state.memory)
        return Context(summaries[-1, 0], memory, (*state.recent, *ids)[-_RECALLED:])

    @torch_threads(1)
    def distribution(self, state: Context) -> np.ndarray:
        return self.network.logits(state.summary).double().softmax(0).numpy()

    @torch_threads(1)
    def score_ids(self, state: Context, continuations: Sequence[Sequence[int]]) -> np.ndarray:
        first = self.network.logits(state.summary).double().log_softmax(0).numpy()
        scores = np.array([first[ids[0]] if ids else 0.0 for ids in continuations])
        longer = [at for at, ids in enumerate(continuations) if len(ids) > 1]
        for places, ids, real in _batches([continuations[at] for at in longer]):
            found = self._score(ids, real[1:], state.memory)
            scores[np.array(longer)[places]] += found.sum(0)
        return scores

    @torch_threads(1)
    def score_stream(self, ids: np.ndarray, progress: Progress) -> np.ndarray:
        """This thread reads on, while others take the softmax of what it has read."""

        @torch_threads(1)
        def score(piece: tuple[tuple[Tensor, Memory], Tensor]) -> Tensor:
            (summaries, _), targets = piece
            return log_probabilities(self.network, summaries[:, 0], targets, progress)

        text, scores, done = torch.from_numpy(ids).long(), np.empty(len(ids) - 1), 0
        pieces = zip(self._read(text[:-1, None]), text[1:].split(_STEPS_AT_ONCE), strict=True)
        for part in (
            progress.pipe(score, pieces) if len(ids) > _STEPS_AT_ONCE else map(score, pieces)
        ):
            # Small tensors, if kept, would each pin the freed logits around them in the heap.
            scores[done : done + len(part)], done = part.numpy(), done + len(part)
            progress.update(done / len(ids))
        return scores

    @torch_threads(1)
    def score_runs(self, ids: np.ndarray, offsets: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        boundary, flat, ends = self.symbols.boundary, ids.tolist(), offsets.tolist()
        runs = [[boundary, *flat[a:b]] for a, b in pairwise(ends)]
        scores = np.zeros(len(ids))
        for places, batch, real in _batches(runs):
            spots = (offsets[places] + np.arange(len(batch) - 1)[:, None])[real[1:]]
            chosen = real[1:].copy()
            chosen[real[1:]] = wanted[spots]
            scores[spots] = self._score(batch, chosen)[real[1:]]
        return scores[wanted]

    @torch_threads(1)
    def hidden_states(
        self, sentences: Sequence[Sequence[str]], progress: Progress
    ) -> list[np.ndarray]:
        """For each sentence, read afresh, the top hidden vector after each token: tokens × H.

        A character model's is that after the token's last character. A token that the view leaves
        out has the vector of the one before it.
        """
        encoded = [[self.symbols.encode(word)[0] for word in words] for words in sentences]
        runs = [[self.symbols.boundary, *(i for ids in run for i in ids)] for run in encoded]
        found: dict[int, np.ndarray] = {}
        for places, ids, _ in _batches(runs):
            progress.update(len(found) / len(runs))
            states = torch.cat([part for part, _ in self._read(ids)]).numpy()
            for row, at in enumerate(places):
                ends = np.cumsum(list(map(len, encoded[at])), dtype=int)
                found[at] = states[ends, row, : self.network.size]
        return [found[at] for at in range(len(runs))]

    @torch_threads(1)
    def explain_id(self, state: Context, symbol: int) -> Explanation:
        return explain_prediction(self.network, self.symbols, state.summary, state.recent, symbol)

    def explain_size(self) -> Explanation:
        return explain_size(self.network.layers(), self.weight_count)

    def arrays(self) -> dict[str, np.ndarray]:
        weights = weights_of(self.network)
        return weights | self.symbols.vocabulary.arrays()

    @classmethod
    def from_arrays(cls, record: Record[NeuralSettings], arrays: Mapping[str, np.ndarray]) -> Self:
        settings = record.settings
        reading = Reading(record.tokens, settings.view, settings.unit)
        symbols = Symbols(reading, Vocabulary.from_arrays(arrays))
        if arrays["embeddings"].shape != (len(symbols), settings.size):
            raise ValueError("the table does not fit the vocabulary")
        network = build_network(len(symbols), settings).requires_grad_(False)
        load_weights(network, arrays)
        model = cls(record, symbols, network)
        if not model.curve.training:
            raise ValueError("the curve is missing")
        return model

    @functools.cached_property
    def _start(self) -> Context:
        return self.advance_ids(Context(torch.zeros(0), (), ()), [self.symbols.boundary])

    @torch.no_grad()
    def _read(self, ids: Tensor, memory: Memory = ()) -> Iterator[tuple[Tensor, Memory]]:
        """T × B ids, some steps at a time: attention over them all at once would be T × T."""
        for part in ids.split(_STEPS_AT_ONCE):
            summaries, memory = self.network.read(part, memory)
            yield summaries, memory

    def _score(self, ids: Tensor, chosen: np.ndarray, memory: Memory = ()) -> np.ndarray:
        """ln P of the chosen ones of ids[1:], and 0 for the others. All rows share one memory.

        Rows that differ only in their last token, as candidates do, are read once.
        """
        scores = np.zeros(chosen.shape)
        if chosen.any():
            needed = np.maximum.accumulate(chosen[::-1])[::-1]
            inputs, twin = np.unique(ids[:-1].numpy() * needed, axis=1, return_inverse=True)
            memory = tuple(part.repeat(1, inputs.shape[1], 1) for part in memory)
            read = self._read(torch.from_numpy(inputs), memory)
            summaries = torch.cat([part for part, _ in read]).flatten(0, 1)
            steps, rows = chosen.nonzero()
            places = torch.from_numpy(steps * inputs.shape[1] + twin.ravel()[rows])
            used, after = places.unique(return_inverse=True)
            targets = ids[1:][steps, rows]
            found = log_probabilities(self.network, summaries[used], targets, Progress(), after)
            scores[chosen] = found.numpy()
        return scores


def _batches(runs: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], Tensor, np.ndarray]]:
    """Runs of like length together: their places, their ids as T × B, and which ids are real."""
    order = sorted(range(len(runs)), key=lambda at: -len(runs[at]))
    while order:
        steps = len(runs[order[0]])
        rows = max(_TOKENS_PER_BATCH // max(steps, 8), 1)
        places, order = order[:rows], order[rows:]
        ids = torch.tensor([[*runs[at], *[0] * (steps - len(runs[at]))] for at in places]).T
        yield places, ids, np.arange(steps)[:, None] < [len(runs[at]) for at in places]

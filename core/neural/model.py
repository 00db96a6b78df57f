"""A trained network as a language model."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from core.explanation import Explanation, Step, Table, working
from core.lm.symbol_model import SymbolModel
from core.lm.symbols import Symbols
from core.messages import msg
from core.model import Record
from core.neural.curve import Curve, Point
from core.neural.lstm import Lstm, Memory
from core.neural.settings import NeuralSettings
from core.progress import Progress
from core.text.ranking import best
from core.text.reading import Reading
from core.text.vocabulary import Vocabulary

_LOGITS_PER_BATCH = 4_000_000
_RUNS_PER_BATCH = 512
_RIVALS = 5


class Context(NamedTuple):
    summary: Tensor  # H
    memory: Memory


@torch.no_grad()
def log_probabilities(
    network: Lstm, summaries: Tensor, targets: Tensor, progress: Progress
) -> Tensor:
    """ln P of each target after its summary, by the full softmax, a few rows at a time."""
    rows = max(_LOGITS_PER_BATCH // len(network.bias), 1)
    parts = [torch.zeros(0)]
    for first in range(0, len(targets), rows):
        progress.check()
        logits = network.logits(summaries[first : first + rows])
        chosen = logits.gather(1, targets[first : first + rows, None])[:, 0]
        top = logits.amax(1, keepdim=True)
        parts.append(chosen - top[:, 0] - logits.sub_(top).exp_().sum(1).log_())
    return torch.cat(parts)


@dataclass(frozen=True, eq=False)
class NeuralModel(SymbolModel):
    record: Record[NeuralSettings]
    symbols: Symbols
    network: Lstm

    @property
    def curve(self) -> Curve:
        lines = self.record.facts["curve"]
        return Curve(*(tuple(Point(*point) for point in line) for line in lines))

    def start(self) -> Context:
        return self._read([self.symbols.boundary], None)

    def advance_ids(self, state: Context, ids: Sequence[int]) -> Context:
        return self._read(ids, state.memory)

    def distribution(self, state: Context) -> np.ndarray:
        return self._logits(state).softmax(0).numpy()

    @torch.no_grad()
    def score_ids(self, state: Context, continuations: Sequence[Sequence[int]]) -> np.ndarray:
        lengths = torch.tensor([len(ids) for ids in continuations])
        steps = max(int(lengths.max()), 1)
        ids = torch.tensor([[*ids, *[0] * (steps - len(ids))] for ids in continuations]).T  # T × B
        real = torch.arange(steps)[:, None] < lengths
        scores = torch.zeros(ids.shape, dtype=torch.float64)
        scores[0] = self._logits(state).log_softmax(0)[ids[0]] * real[0]
        if steps > 1:
            memory = tuple(part.repeat(1, len(lengths), 1) for part in state.memory)
            summaries, _ = self.network(self.network.embeddings[ids[:-1]], memory)
            later = real[1:]
            scores[1:][later] = log_probabilities(
                self.network, summaries[later], ids[1:][later], Progress()
            ).double()
        return scores.sum(0).numpy()

    @torch.no_grad()
    def score_stream(self, ids: np.ndarray, progress: Progress) -> np.ndarray:
        torch.set_num_threads(progress.threads)
        text, memory, parts = torch.from_numpy(ids).long(), None, []
        for first in range(0, len(text) - 1, 1024):
            progress.update(first / len(text))
            run = text[first : first + 1025]
            summaries, memory = self.network(self.network.embeddings[run[:-1, None]], memory)
            parts.append(log_probabilities(self.network, summaries[:, 0], run[1:], progress))
        return torch.cat(parts).double().numpy()

    @torch.no_grad()
    def score_runs(self, ids: np.ndarray, offsets: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        lengths = np.diff(offsets)
        real = np.arange(lengths.max(initial=0)) < lengths[:, None]  # B × T
        text, scored = np.full((len(real), real.shape[1] + 1), self.symbols.boundary), real.copy()
        text[:, 1:][real], scored[real] = ids, wanted
        parts = [torch.zeros(0)]
        for at in range(0, len(text) if len(ids) else 0, _RUNS_PER_BATCH):
            batch, mask = (torch.from_numpy(a[at : at + _RUNS_PER_BATCH]) for a in (text, scored))
            summaries = self.network(self.network.embeddings[batch[:, :-1].T], None)[0]
            chosen = summaries.transpose(0, 1)[mask], batch[:, 1:][mask]
            parts.append(log_probabilities(self.network, *chosen, Progress()))
        return torch.cat(parts).double().numpy()

    @torch.no_grad()
    def hidden_states(
        self, sentences: Sequence[Sequence[str]], progress: Progress
    ) -> list[np.ndarray]:
        """For each sentence, read afresh, the top hidden vector after each token: tokens × H."""
        found = []
        for done, words in enumerate(sentences):
            progress.update(done / len(sentences))
            encoded = [self.symbols.encode(word)[0] for word in words]
            ids = torch.tensor([self.symbols.boundary, *(i for ids in encoded for i in ids)])
            summaries = self.network(self.network.embeddings[ids[:, None]], None)[0][:, 0]
            found.append(summaries.numpy()[np.cumsum(list(map(len, encoded)), dtype=int)])
        return found

    def explain_id(self, state: Context, symbol: int) -> Explanation:
        logits, probabilities = self._logits(state), self.distribution(state)
        word, logit = self.symbols.name(symbol), float(logits[symbol])
        bias = float(self.network.bias[symbol].detach())
        total = float(logits.logsumexp(0))
        rivals = tuple(
            (self.symbols.name(i), float(logits[i]), float(probabilities[i]))
            for i in best(probabilities, _RIVALS).tolist()
        )
        size = len(state.summary)
        return Explanation(
            msg("Probability of “{word}”", word=word),
            float(probabilities[symbol]),
            (
                Step(
                    msg(
                        "The LSTM sums up the text so far as h, {size} numbers. "
                        "How well h matches e, the vector of “{word}”",
                        size=size,
                        word=word,
                    ),
                    "h · e",
                    "",
                    logit - bias,
                ),
                Step(
                    msg("Add its bias b, which is higher for commoner words"),
                    "z = h · e + b",
                    working("{} + {}", logit - bias, bias),
                    logit,
                ),
                Step(
                    msg("The same for all {count:,} tokens, summed", count=len(self.symbols)),
                    "S = ln Σ exp(z)",
                    "",
                    total,
                ),
                Step(
                    msg("The softmax: its share of that sum"),
                    f"P({word} | …) = exp(z − S)",
                    working("exp({} − {})", logit, total),
                    math.exp(logit - total),
                ),
            ),
            (Table(msg("The likeliest tokens here"), (msg("Token"), "z", "P"), rivals),),
            (msg("Logarithms are natural. The context runs on across sentences."),),
        )

    def arrays(self) -> dict[str, np.ndarray]:
        weights = {name: tensor.numpy() for name, tensor in self.network.state_dict().items()}
        return weights | self.symbols.vocabulary.arrays()

    @classmethod
    def from_arrays(cls, record: Record[NeuralSettings], arrays: Mapping[str, np.ndarray]) -> Self:
        reading = Reading(record.tokens, record.settings.view, record.settings.unit)
        symbols = Symbols(reading, Vocabulary.from_arrays(arrays))
        network = Lstm(len(symbols), arrays["embeddings"].shape[1])
        try:
            network.load_state_dict({k: torch.from_numpy(arrays[k]) for k in network.state_dict()})
        except RuntimeError as error:
            raise ValueError("the weights do not fit the network") from error
        model = cls(record, symbols, network)
        if not model.curve.training:
            raise ValueError("the curve is missing")
        return model

    @torch.no_grad()
    def _read(self, ids: Sequence[int], memory: Memory | None) -> Context:
        summaries, after = self.network(self.network.embeddings[torch.tensor(ids)[:, None]], memory)
        return Context(summaries[-1, 0], after)

    @torch.no_grad()
    def _logits(self, state: Context) -> Tensor:
        return self.network.logits(state.summary).double()

"""The softmax over a vocabulary: in full for every figure, and sampled for training."""

import numpy as np
import torch
from torch import Tensor, nn

from core.neural.networks.base import Network
from core.neural.settings import SAMPLED_WORDS
from core.progress import Progress

_LOGITS_PER_BATCH = 4_000_000


@torch.no_grad()
def log_probabilities(
    network: Network,
    summaries: Tensor,
    targets: Tensor,
    progress: Progress,
    after: Tensor | None = None,
) -> Tensor:
    """ln P of each target after its summary, a few rows at a time.

    Where targets share summaries, `after` has the number of each one's.
    """
    after = torch.arange(len(targets), device=targets.device) if after is None else after
    rows = max(_LOGITS_PER_BATCH // len(network.bias), 1)
    scores = summaries.new_empty(len(targets))
    for first in range(0, len(summaries), rows):
        progress.check()
        logits = network.logits(summaries[first : first + rows])
        (ours,) = torch.where((after >= first) & (after < first + rows))
        row = after[ours] - first
        chosen = logits.sub_(logits.amax(1, keepdim=True))[row, targets[ours]]
        scores[ours] = chosen - logits.exp_().sum(1).log_()[row]
    return scores


def rows_of(table: Tensor, ids: Tensor, shared: bool) -> Tensor:
    """table[ids]. Their gradient goes straight into the table's, with no V × H array between.

    DistributedDataParallel would not notice that, so a `shared` table takes the usual way.
    """
    if shared or (gradient := table.grad) is None:
        return table.index_select(0, ids)

    def add(part: Tensor) -> None:
        gradient.index_add_(0, ids, part)

    rows = table.detach().index_select(0, ids).requires_grad_()
    rows.register_hook(add)
    return rows


class SampledSoftmax:
    """Tells each target from a random sample of words, which favours the common ones.

    Each logit is corrected by the chance that its word is drawn (Jean et al., 2015), so the best
    weights are those of the full softmax. A small vocabulary is taken whole.
    """

    def __init__(self, counts: np.ndarray, sampled: int = SAMPLED_WORDS) -> None:
        self._chances = np.ones(len(counts))
        if len(counts) > 2 * sampled:
            noise = counts**0.6
            scale = sampled / noise.sum()
            for _ in range(20):  # what the sure words cannot use goes to the others
                self._chances = np.minimum(noise * scale, 1)
                scale *= sampled / self._chances.sum()
        self._corrections = -np.log(self._chances).astype(np.float32)

    def loss(
        self,
        network: Network,
        summaries: Tensor,
        targets: np.ndarray,
        random: np.random.Generator,
        shared: bool,
    ) -> Tensor:
        """Its gradient is the sampled loss's, and its value an estimate of the full one."""

        def put(values: np.ndarray) -> Tensor:
            return torch.from_numpy(values).to(summaries.device)

        def rows(words: np.ndarray) -> tuple[Tensor, Tensor]:
            ids = put(words)
            tables = [rows_of(table, ids, shared) for table in network.output_tables()]
            bias = rows_of(network.bias, ids, shared) + put(self._corrections[words])
            return torch.cat(tables, 1), bias

        drawn = random.random(len(self._chances)) < self._chances
        others = nn.functional.linear(summaries, *rows(np.flatnonzero(drawn)))  # N × K
        hits = np.flatnonzero(drawn[targets])  # a target is no rival of itself
        others[put(hits), put((drawn.cumsum() - 1)[targets[hits]])] = -1e4
        vectors, bias = rows(targets)
        right = (summaries * vectors).sum(1) + bias
        loss = nn.functional.softplus(others.logsumexp(1) - right).mean()
        return loss + float(self._corrections[targets].mean())

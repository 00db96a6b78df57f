"""Beam search, for many sources at once. Each gets the result that it would get alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from core.progress import Progress
from core.translation.networks.base import EncoderDecoder, padded
from core.translation.units import END, UNKNOWN


class Path(NamedTuple):
    ids: tuple[int, ...]
    log_probability: float

    @property
    def score(self) -> float:
        """For each piece, or the shortest would always win."""
        return self.log_probability / len(self.ids)


class Round(NamedTuple):
    kept: list[Path]
    dropped: list[Path]  # the best of the rest


@torch.no_grad()
def search(
    network: EncoderDecoder,
    sources: Sequence[Sequence[int]],
    width: int,
    progress: Progress,
    stretch: float = 2.0,
    rounds: list[Round] | None = None,
) -> list[list[Path]]:
    """Each source's finished paths, best first. With one source, `rounds` gets every step.

    Each round extends every live path by every piece, and keeps the likeliest. A path that ends
    keeps its place, so the beam narrows until all have ended. `stretch` is the most pieces that a
    source piece may become.
    """
    state = network.encode(*padded(sources))
    limits = np.array([stretch * len(source) + 8 for source in sources])
    room = np.full(len(sources), width)
    finished: list[list[Path]] = [[] for _ in sources]
    owners, totals = np.arange(len(sources)), np.zeros(len(sources))
    paths = np.full((len(sources), 1), END)
    while len(paths):
        progress.check()
        summaries, _, state = network.decode(torch.from_numpy(paths[:, -1:]), state)
        scores = network.logits(summaries[:, 0]).log_softmax(1)  # paths × V
        scores[:, UNKNOWN] = -torch.inf
        scores[torch.from_numpy(paths.shape[1] >= limits[owners]), END + 1 :] = -torch.inf
        if paths.shape[1] == 1:
            scores[:, END] = -torch.inf
        values, pieces = (part.numpy() for part in scores.topk(min(width + 1, scores.shape[1])))

        parents, columns = np.nonzero(np.isfinite(values))
        sums = totals[parents] + values[parents, columns]
        order = np.lexsort((-sums, owners[parents]))
        parents, sums, pieces = parents[order], sums[order], pieces[parents, columns][order]
        owners, paths = owners[parents], np.column_stack([paths[parents], pieces])
        kept = np.arange(len(owners)) - np.searchsorted(owners, owners) < room[owners]
        if rounds is not None:
            rounds.append(Round(_paths(paths, sums, kept), _paths(paths, sums, ~kept)[:2]))

        ended, live = kept & (pieces == END), kept & (pieces != END)
        for owner, path in zip(owners[ended].tolist(), _paths(paths, sums, ended), strict=True):
            finished[owner].append(path)
            room[owner] -= 1
        owners, paths, totals = owners[live], paths[live], sums[live]
        state = tuple(part.index_select(0, torch.from_numpy(parents[live])) for part in state)
    return [sorted(found, key=lambda path: -path.score) for found in finished]


def _paths(paths: np.ndarray, sums: np.ndarray, chosen: np.ndarray) -> list[Path]:
    return list(
        map(Path, map(tuple, paths[chosen, 1:].tolist()), sums[chosen].tolist(), strict=True)
    )

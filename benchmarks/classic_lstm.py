"""The classic small LSTM recipe for Penn Treebank, in plain torch, as a peer.

Two layers of 200, SGD at 20 (quartered when validation does not improve), batches of 20 × 35,
dropout 0.2, clipping at 0.25, 6 epochs and the full softmax.
"""

import copy
import json
import math
import time
from pathlib import Path

from benchmarks.harness import THREADS

SIZE, ROWS, STEPS = 200, 20, 35


def train_and_test(train: str, valid: str, test: str, epochs: str = "6") -> None:
    """Prints the seconds of training and validation alone, and the test perplexity."""
    import torch
    from torch import nn

    torch.set_num_threads(THREADS)
    torch.manual_seed(1)
    index: dict[str, int] = {}

    def columns(path: str, rows: int):
        words = Path(path).read_text().replace("\n", " <eos> ").split()
        ids = torch.tensor([index.setdefault(word, len(index)) for word in words])
        return ids[: len(ids) // rows * rows].view(rows, -1).T.contiguous()

    texts = columns(train, ROWS), columns(valid, 10), columns(test, 1)
    table, output = nn.Embedding(len(index), SIZE), nn.Linear(SIZE, len(index))
    lstm, drop = nn.LSTM(SIZE, SIZE, 2, dropout=0.2), nn.Dropout(0.2)
    network = nn.ModuleList([table, lstm, output, drop])
    for weight in (table.weight, output.weight):
        nn.init.uniform_(weight, -0.1, 0.1)
    nn.init.zeros_(output.bias)

    def go_through(text, rate: float = 0.0) -> float:
        network.train(bool(rate))
        optimiser, memory, total = torch.optim.SGD(network.parameters(), rate), None, 0.0
        for first in range(0, len(text) - 1, STEPS):
            batch = text[first : first + STEPS + 1]
            with torch.set_grad_enabled(bool(rate)):
                states, memory = lstm(drop(table(batch[:-1])), memory)
                logits = output(drop(states)).flatten(0, 1)
                loss = nn.functional.cross_entropy(logits, batch[1:].flatten())
            memory = tuple(part.detach() for part in memory)
            total += loss.item() * (len(batch) - 1)
            if rate:
                optimiser.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(network.parameters(), 0.25)
                optimiser.step()
        return total / (len(text) - 1)

    began, rate, lowest = time.perf_counter(), 20.0, math.inf
    for _ in range(int(epochs)):
        go_through(texts[0], rate)
        if (loss := go_through(texts[1])) < lowest:
            lowest, best = loss, copy.deepcopy(network.state_dict())
        else:
            rate /= 4
    seconds = time.perf_counter() - began
    network.load_state_dict(best)
    print(json.dumps({"seconds": seconds, "perplexity": math.exp(go_through(texts[2]))}))

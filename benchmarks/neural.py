"""The neural models on Penn Treebank, in shares of the classic recipe's time T; and on the sample.

It takes about 3 T. Our times are of the whole process, and T is of the peer's training alone.
Perplexities are by the full softmax, and context crosses sentences in all but the n-gram model.
"""

import json
import math
import time

from benchmarks.classic_lstm import train_and_test
from benchmarks.harness import THREADS, Setting, in_new_process, table, wordbench

TRIALS = (  # the architecture, the share of T that it is given, and its target within T
    ("lstm", 0.1, "the peer's"),
    ("lstm", 1, 85),
    ("nnlm", 0.15, 140),
    ("rnn", 0.15, 125),
    ("transformer", 0.4, 100),
)
_START_UP = 1.5  # seconds before the command's own clock starts, and after it ends


def penn_treebank(setting: Setting, peer: dict[str, float]) -> None:
    train, valid, test = map(setting.ptb, ("train", "valid", "test"))
    rows = [
        [
            "Classic 2 × 200 LSTM",
            f"{peer['seconds']:.0f} s",
            "1.00",
            f"{peer['perplexity']:.1f}",
            "",
        ]
    ]

    def add(name: str, model: str, seconds: float, target: object) -> None:
        value = wordbench("perplexity", setting.work / model, test).json["perplexity"]
        rows.append(
            [name, f"{seconds:.0f} s", f"{seconds / peer['seconds']:.3f}", f"{value:.1f}", target]
        )

    def make(command: str, model: str, *options: object) -> float:
        return wordbench(
            command, train, "--pretokenized", "-o", setting.work / model, *options
        ).seconds

    add("Kneser-Ney 5-gram", "ngram", make("ngram", "ngram", "--order", 5), "")
    for arch, share, target in TRIALS:
        options = "--arch", arch, "--minutes", (share * peer["seconds"] - _START_UP) / 60
        add(f"{arch}, {share} T", arch, make("neural", arch, "--valid", valid, *options), target)
    members = setting.work / "lstm", setting.work / "ngram"
    mixing = wordbench("mix", *members, "--valid", valid, "-o", setting.work / "mixture")
    add("That LSTM, the 5-gram and the cache (tuning alone)", "mixture", mixing.seconds, 75)
    table(["Penn Treebank", "Time", "Share of T", "Test perplexity", "Target"], *rows)


def race_on_sample() -> None:
    """As the window does it, with every default."""
    from core.hybrid.race import race
    from core.neural.settings import NeuralSettings
    from core.progress import Progress
    from core.text.load import load_corpus
    from core.text.settings import CorpusSettings
    from core.text.split import HeldOut, split

    progress = Progress(threads=THREADS)
    corpus, began = load_corpus(["sample:english"], CorpusSettings(), progress), time.monotonic()
    model, _, rival = race(corpus, HeldOut(), NeuralSettings(), [], progress)
    results = {"seconds": time.monotonic() - began}
    for name, one in (("LSTM", model), ("Kneser-Ney trigram", rival)):
        score = one.score_corpus(split(corpus, HeldOut(), progress).test, progress)
        logs = score.log_probabilities
        results[name] = [math.exp(-part.mean()) for part in (logs, logs[~score.unknown])]
    print(json.dumps(results))


def english_sample() -> None:
    results = in_new_process(race_on_sample).json
    header = f"English sample, {results.pop('seconds'):.0f} s for both"
    rows = ([name, *(f"{value:.1f}" for value in values)] for name, values in results.items())
    table([header, "Test perplexity", "On known words alone"], *rows)


def main(setting: Setting) -> None:
    english_sample()
    peer = in_new_process(train_and_test, *map(setting.ptb, ("train", "valid", "test")))
    penn_treebank(setting, peer.json)

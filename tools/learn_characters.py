"""Learn the Chinese error model: `python -m tools.learn_characters DATA_FOLDER`.

It counts the confused characters in the SIGHAN training sets, less any sentence of the test set.
"""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.misspellings import sighan_training
from core.spelling.chinese.confusions import TABLE
from core.storage.arrays import save_arrays
from core.text.chinese import HAN


def learn(sentences: Iterable[tuple[str, str]]) -> dict[str, np.ndarray]:
    times, pairs = Counter(), Counter()
    for wrong, right in sentences:
        for typed, meant in zip(wrong, right, strict=True):
            if HAN.match(typed) and HAN.match(meant):
                times[ord(meant)] += 1
                pairs[ord(typed), ord(meant)] += typed != meant
    characters, counts = np.array(sorted(times.items()), np.uint32).T
    confused = np.array(sorted((*pair, count) for pair, count in pairs.items() if count), np.uint32)
    return {"characters": characters, "times": counts, "pairs": confused}


if __name__ == "__main__":
    save_arrays(TABLE, {}, learn(sighan_training(Path(sys.argv[1]))))

"""Learn the spelling model that prices unknown words: `python -m tools.learn_unknown_words`.

Unknown words are rare words, so it counts each word of wordfreq's English and Chinese lists once.
"""

import numpy as np
import wordfreq

from core.lm.unknown import EDGE, FIRST_HAN, HAN, PAST_HAN, TABLE, symbol_of
from core.storage.arrays import save_arrays


def witten_bell(counts: np.ndarray, lower: np.ndarray) -> np.ndarray:
    kinds = np.count_nonzero(counts, axis=-1, keepdims=True) + 1
    return (counts + kinds * lower) / (counts.sum(axis=-1, keepdims=True) + kinds)


def main() -> None:
    size = EDGE + 1
    counts = np.zeros((size, size, size))
    chinese = np.full(PAST_HAN - FIRST_HAN, 0.5)
    for language in ("en", "zh"):
        for word in wordfreq.iter_wordlist(language, "large"):
            symbols = [EDGE, EDGE, *map(symbol_of, word), EDGE]
            for i in range(len(symbols) - 2):
                counts[tuple(symbols[i : i + 3])] += 1
            for character in word:
                if symbol_of(character) == HAN:
                    chinese[ord(character) - FIRST_HAN] += 1
    unigrams = witten_bell(counts.sum(axis=(0, 1)), np.full(size, 1 / size))
    trigrams = witten_bell(counts, witten_bell(counts.sum(axis=0), unigrams))
    tables = {"trigrams": trigrams, "chinese": chinese / chinese.sum()}
    save_arrays(TABLE, {}, {name: np.log(p).astype(np.float16) for name, p in tables.items()})


if __name__ == "__main__":
    main()

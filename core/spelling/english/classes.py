"""A model of word classes, which knows that “their” wants a noun even before one it has never met.

Common words and signs are classes of their own. The others are clustered by the common words that
stand beside them, and by their endings. P(w | h) = P(w's class | h's classes) × P(w | its class).
"""

import functools
import warnings
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.lm.symbols import Symbols
from core.ngram.backoff import BackoffModel, InterpolatedModel
from core.ngram.count import count
from core.ngram.smooth import smooth
from core.ngram.smoothing import METHODS
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.forms import is_word
from core.text.reading import Reading
from core.text.vocabulary import Vocabulary, pack, unpack

_WITNESSES = 300  # the words whose company describes the others
_CLUSTERED = 8000  # the commonest words place the clusters, and the others join the nearest
_ENDINGS = (
    "s",
    "ed",
    "ing",
    "ly",
    "er",
    "est",
    "'s",
    "ion",
    "al",
    "ity",
    "ous",
    "ive",
    "ble",
    "ent",
)
_ORDER = 4


@dataclass(frozen=True, eq=False)
class ClassSymbols(Symbols):
    """Its ids are classes. What a word costs within its class is paid as spelling would be."""

    members: Vocabulary
    classes: np.ndarray
    costs: np.ndarray

    @functools.cached_property
    def _encoded(self) -> dict[str, tuple[int, float]]:
        return dict(
            zip(
                self.members.words,
                zip(self.classes.tolist(), self.costs.tolist(), strict=True),
                strict=True,
            )
        )

    def encode(self, word: str) -> tuple[list[int], float]:
        found = self._encoded.get(self.reading.form(word))
        return ([found[0]], found[1]) if found else super().encode(word)


def class_model(
    neighbours: BackoffModel,
    text: Corpus,
    reading: Reading,
    own: int,
    clusters: int,
    progress: Progress,
) -> dict[str, np.ndarray]:
    """The arrays for `class_model_from`. `neighbours` has the bigrams, and `text` is counted.

    The `own` commonest words have classes of their own.
    """
    stream = reading.read(text, progress.part(0, 0.1))
    signs = [word for word in stream.vocabulary.words if not is_word(word)][:20]
    words = [*signs, *neighbours.symbols.vocabulary.words]
    classes = np.append(np.arange(len(signs)), len(signs) + _classes(neighbours, own, clusters))
    shares = np.append(np.ones(len(signs)), neighbours.shares[1 : len(words) - len(signs) + 1])
    names = [f"\0{n}" for n in range(classes.max() + 1)]
    symbols = Symbols(reading, Vocabulary.uncounted(names))
    of_word = dict(zip(words, classes.tolist(), strict=True))
    table = np.array(
        [of_word.get(word, symbols.unknown) for word in stream.vocabulary.words], np.int32
    )
    counts = count(
        symbols.encode_stream(stream, table), len(symbols), _ORDER, True, progress.part(0.7, 0.9)
    )
    smoothed = smooth(counts, METHODS["kneser-ney"], (), progress.part(0.9, 1))
    model = InterpolatedModel.of(BackoffModel(symbols, counts, *smoothed[:2]))
    costs = np.log(shares / np.bincount(classes, shares)[classes])
    return model.arrays() | {"members": pack(words), "classes": classes, "costs": costs}


def class_model_from(reading: Reading, arrays: Mapping[str, np.ndarray]) -> BackoffModel:
    """It serves only to score."""
    plain, trie, shares, weights = BackoffModel.parts(reading, arrays)
    words = unpack(arrays["members"])
    members = Vocabulary.uncounted(words)
    symbols = ClassSymbols(reading, plain.vocabulary, members, arrays["classes"], arrays["costs"])
    return InterpolatedModel(symbols, trie, shares, weights)


def _classes(model: BackoffModel, own: int, clusters: int) -> np.ndarray:
    from scipy.cluster.vq import kmeans2, vq

    trie, words = model.trie, model.symbols.vocabulary.words
    firsts = trie.spread(np.arange(trie.symbols), trie.level(1))
    seconds = trie.words[trie.level(2)]
    joint = model.shares[1 + firsts] * model.shares[trie.level(2)]
    sides = []
    for ours, theirs in ((firsts, seconds), (seconds, firsts)):
        side, common = np.zeros((trie.symbols, _WITNESSES), np.float32), theirs < _WITNESSES
        side[ours[common], theirs[common]] = np.sqrt(joint[common])
        sides.append(
            side[: len(words)] / (np.linalg.norm(side[: len(words)], axis=1, keepdims=True) + 1e-12)
        )
    endings = np.array(
        [[word.endswith(ending) for ending in _ENDINGS] for word in words], np.float32
    )
    features = np.hstack([*sides, 0.5 * endings])[own:]
    with warnings.catch_warnings(action="ignore"):  # a cluster may stay empty
        centres = kmeans2(features[:_CLUSTERED], clusters, 12, minit="points", seed=0)[0]
    return np.append(np.arange(own), own + vq(features, centres)[0])

"""Finding a model's n-grams by the words in them."""

import re
from dataclasses import dataclass

import numpy as np

from core.explanation import Explanation
from core.ngram.backoff import BackoffModel
from core.progress import Progress
from core.text.forms import is_spaced
from core.text.ranking import best
from core.text.reading import WORD_END
from core.text.tokenizer import tokenize

MOST_ROWS = 50_000
ANY = "*"
_PARTS = re.compile(r"[^\s*]+\*?|\*")

Ids = int | slice | np.ndarray


@dataclass(frozen=True, eq=False)
class Matches:
    """The commonest of the n-grams that match."""

    model: BackoffModel
    total: int
    ids: np.ndarray  # a row for each
    counts: np.ndarray  # of a model without counts, the probabilities
    probabilities: np.ndarray

    def text(self, row: int) -> str:
        ids, symbols = self.ids[row].tolist(), self.model.symbols
        return symbols.context_name(ids) if len(ids) > 1 else symbols.name(ids[0])

    def explain(self, row: int) -> Explanation:
        *context, symbol = self.ids[row].tolist()
        return self.model.explain_id(tuple(context), symbol)


def find_ngrams(model: BackoffModel, order: int, query: str, progress: Progress) -> Matches:
    """Those that hold the query's words in a row. * is any word, and `un*` any that begins so."""
    trie, pattern = model.trie, _pattern(model, query)
    listed = model.listed(trie.level(order))
    matched = listed > 0
    if len(pattern) > order:
        matched[:] = False
    elif pattern:
        # Bit i of a node's state: its n-gram ends in the pattern's first i + 1 places.
        fits = np.zeros(trie.symbols, np.uint32)
        for place, ids in enumerate(pattern):
            fits[ids] |= 1 << place
        whole, states = np.uint32(1 << len(pattern) - 1), np.zeros(1, np.uint32)
        for n in range(1, order + 1):
            progress.check()
            before = trie.spread(states, trie.level(n - 1))
            states = (before << 1 | 1) & fits[trie.words[trie.level(n)]] | before & whole
        matched &= states & whole > 0
    rows = np.flatnonzero(matched)
    chosen = rows[best(listed[rows].astype(float), MOST_ROWS)]
    ids = trie.ngrams(trie.levels[order] + chosen, order)
    return Matches(model, len(rows), ids, listed[chosen], np.exp(model.score_ngrams(ids)))


def _pattern(model: BackoffModel, query: str) -> list[Ids]:
    """For each place, the ids that may stand there."""
    symbols, reading, pattern = model.symbols, model.reading, list[Ids]()
    markers = {"<s>": symbols.boundary, "</s>": symbols.boundary, "<unk>": symbols.unknown}
    index: dict[str, Ids] = {**markers, ANY: slice(None)}
    for part in _PARTS.findall(query):
        if part == ANY or (part in index and part not in symbols.vocabulary):
            pattern.append(index[part])
            continue
        tokens = (token.text for one in tokenize(part.rstrip(ANY), reading.tokens) for token in one)
        words = [word for token in tokens for word in reading.symbols(token)]
        if words and words[-1] == WORD_END and query.endswith(part):
            words.pop()  # the word that is being typed may go on
        pattern += [symbols.vocabulary.index.get(word, slice(0)) for word in words]
        if part.endswith(ANY) and words and reading.unit == "word" and is_spaced(words[-1]):
            pattern[-1] = symbols.vocabulary.starting_with(words[-1])
        elif part.endswith(ANY):
            pattern.append(index[ANY])
    return pattern

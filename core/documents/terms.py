"""What a term is: a word after stop words and stems, or two such words in a row."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from core.documents.settings import TermSettings
from core.documents.stop_words import STOP_WORDS
from core.messages import UserError, msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.pieces import Pieces
from core.text.reading import Reading
from core.text.vocabulary import Vocabulary

_STEMS_PER_CALL = 20_000  # the stemmer holds the interpreter lock
_PAIRS_AT_ONCE = 200_000
_BETWEEN_ENTRIES = re.compile(r"(?:[\s;，；、\[\]\"“”]|(?<!\d),|,(?!\d))+")


def dictionary_in(text: str) -> tuple[str, ...]:
    """Words in the order given: a word a line, on one line, or as a list in brackets."""
    return tuple(
        dict.fromkeys(filter(None, (w.strip("'‘’") for w in _BETWEEN_ENTRIES.split(text))))
    )


def reduced(forms: list[str], settings: TermSettings) -> list[str]:
    """Each viewed form as a word: its stem if those are on, and empty for a stop word."""
    if settings.stop_words:
        forms = ["" if form.lower() in STOP_WORDS else form for form in forms]
    if settings.stemming:
        import Stemmer

        return Stemmer.Stemmer("english", 0).stemWords(forms)  # one is not safe to share
    return forms


@dataclass(frozen=True, eq=False)
class Words:
    """The words of a corpus, before any limit or dictionary picks among them."""

    settings: TermSettings
    reading: Reading
    forms: Vocabulary  # before stop words and stems
    vocabulary: Vocabulary
    of_type: np.ndarray  # the word of each surface type, or -1


def read_words(corpus: Corpus, settings: TermSettings, progress: Progress) -> Words:
    reading = Reading(corpus.token_settings, settings.view)
    forms, pieces = reading.vocabulary(corpus, progress.part(0, 0.7))
    if not (settings.stop_words or settings.stemming):
        return Words(settings, reading, forms, forms, pieces.single_ids)

    names: list[str] = []
    for first in range(0, len(forms), _STEMS_PER_CALL):
        progress.update(0.7 + 0.3 * first / len(forms))
        names += reduced(forms.words[first : first + _STEMS_PER_CALL], settings)
    merged = Pieces.of_words(names)
    if not merged.types:
        raise UserError(msg("The text has only stop words. Keep them, or use other text."))
    merged, counts = merged.by_count(forms.counts)
    commonest = np.unique(merged.ids, return_index=True)[1]  # the forms are commonest first
    usual = list(compress(forms.usual, names))
    vocabulary = Vocabulary(merged.types, counts, [usual[i] for i in commonest.tolist()])
    of_type = np.append(merged.single_ids, np.int32(-1))[pieces.single_ids]
    return Words(settings, reading, forms, vocabulary, of_type)


def pair_keys(ids: np.ndarray) -> np.ndarray:
    """One number for each word and the next. It is negative if either is -1."""
    return ids[:-1].astype(np.int64) << 32 | ids[1:]


@dataclass(frozen=True, eq=False)
class Terms:
    """The columns of the matrix: single words, and then pairs."""

    words: Words
    singles: np.ndarray  # the word of each
    pairs: np.ndarray  # their keys, rising

    def __len__(self) -> int:
        return len(self.singles) + len(self.pairs)

    @functools.cached_property
    def of_word(self) -> np.ndarray:
        """The column of each word, or -1. The word -1 has none either."""
        columns = np.full(len(self.words.vocabulary) + 1, -1, np.int32)
        columns[self.singles] = np.arange(len(self.singles))
        return columns

    def of_pairs(self, ids: np.ndarray) -> np.ndarray:
        """The column, or -1, of each word of a run together with the next."""
        if not len(self.pairs):
            return np.full(max(len(ids) - 1, 0), -1)
        keys = pair_keys(ids)
        places = np.minimum(np.searchsorted(self.pairs, keys), len(self.pairs) - 1)
        return np.where(self.pairs[places] == keys, places + len(self.singles), -1)

    def ids(self, words: Sequence[str]) -> np.ndarray:
        index = self.words.vocabulary.index
        return np.array([index.get(word, -1) for word in words], np.int32)

    def name(self, column: int) -> str:
        """As it is most often written."""
        usual = self.words.vocabulary.usual
        if column < len(self.singles):
            return usual[self.singles[column]]
        first, second = divmod(int(self.pairs[column - len(self.singles)]), 1 << 32)
        return f"{usual[first]} {usual[second]}"

    def forms(self) -> Iterator[list[str]]:
        """All the terms as they are counted, folded and stemmed, some at a time."""
        words = self.words.vocabulary.words
        yield list(map(words.__getitem__, self.singles.tolist()))
        for at in range(0, len(self.pairs), _PAIRS_AT_ONCE):
            firsts, seconds = (
                half.tolist() for half in divmod(self.pairs[at : at + _PAIRS_AT_ONCE], 1 << 32)
            )
            yield [f"{words[a]} {words[b]}" for a, b in zip(firsts, seconds, strict=True)]

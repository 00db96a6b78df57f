"""How a model reads tokens: what each becomes under a view, as a word or as characters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from core.messages import UserError, msg
from core.progress import Progress
from core.text.chinese import HAN, simplified
from core.text.corpus import Corpus
from core.text.forms import is_spaced, is_word, plain
from core.text.pieces import Pieces
from core.text.settings import CorpusSettings, TokenSettings, View
from core.text.tokenizer import corpus_of, tokenize
from core.text.vocabulary import Vocabulary

WORD_END = " "
"""The character that follows each word of a spaced script, so that words have a probability."""

_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_TYPES_PER_UPDATE = 50_000


class Character(str):
    """One character of a word, for a character model. Unlike a token, it is read as it stands."""


class Fragment(Character):
    """A piece of a pretrained model's text. It brings its own space, if it has one."""


@dataclass(frozen=True, eq=False)
class Stream:
    """A corpus as a model reads it: vocabulary ids, in sentences and documents."""

    vocabulary: Vocabulary
    ids: np.ndarray
    sentence_offsets: np.ndarray  # into `ids`; sentences that the view empties are gone
    document_offsets: np.ndarray  # into `ids`; every document of the corpus is here


@dataclass(frozen=True)
class Reading:
    """All that a model needs to read new text as it read its training text."""

    tokens: TokenSettings
    view: View
    unit: str = "word"  # or "character"

    def form(self, token: str) -> str:
        """A token under the view; empty if the view leaves it out."""
        if self.tokens.pretokenized:
            return token
        if not token.isascii():
            token = self._plain(token)
        if not is_word(token):
            return token if self.view.punctuation else ""
        if self.view.numbers != "keep" and _NUMBER.fullmatch(token):
            return "0" if self.view.numbers == "merge" else ""
        return token.lower() if self.view.fold_case else token

    def has_words(self, corpus: Corpus) -> bool:
        """Whether the view leaves anything of it."""
        return any(map(self.form, corpus.used_types()))

    def symbols(self, token: str) -> Sequence[str]:
        """What the model predicts for a token: its form, its characters, or nothing."""
        if isinstance(token, Character):
            return (str(token),)
        form = self.form(token)
        if self.unit == "word":
            return (form,) if form else ()
        return form + WORD_END if is_spaced(form) else form

    def sentences(self, text: str) -> list[list[str]]:
        """The viewed words of each sentence of a short text."""
        return [
            [form for token in sentence if (form := self.form(token.text))]
            for sentence in tokenize(text, self.tokens)
        ]

    def forms(self, text: str) -> list[str]:
        """The viewed words of a short text, such as a query."""
        return [form for sentence in self.sentences(text) for form in sentence]

    def forms_of_each(self, texts: Sequence[str]) -> list[list[str]]:
        """As `forms`, in one pass. Chinese goes alone: its neighbours could change its cuts."""
        found = [self.forms(text) if HAN.search(text) else [] for text in texts]
        others = ("" if HAN.search(text) else text for text in texts)
        corpus = corpus_of(*others, settings=CorpusSettings(tokens=self.tokens))
        forms, ids = list(map(self.form, corpus.types)), corpus.ids.tolist()
        spans = pairwise(corpus.document_tokens.tolist())
        for source, (first, end) in zip(corpus.document_sources.tolist(), spans, strict=True):
            found[source] = [forms[i] for i in ids[first:end] if forms[i]]
        return found

    def vocabulary(self, corpus: Corpus, progress: Progress) -> tuple[Vocabulary, Pieces]:
        """All that occurs in the corpus under this view, and what each surface type becomes."""
        return self.vocabulary_of(corpus.types, corpus.type_counts, corpus.opening_counts, progress)

    def vocabulary_of(
        self, types: list[str], used: np.ndarray, openings: np.ndarray, progress: Progress
    ) -> tuple[Vocabulary, Pieces]:
        """The same, from how often each type occurs, and how often it begins a sentence."""
        symbols: list[Any] = []
        convert = self.form if self.unit == "word" else self.symbols
        for first in range(0, len(used), _TYPES_PER_UPDATE):
            progress.update(0.8 * first / len(used))
            part = slice(first, first + _TYPES_PER_UPDATE)
            counted = zip(types[part], used[part].tolist(), strict=True)
            symbols += [convert(text) if count else "" for text, count in counted]
        pieces = Pieces.of_words(symbols) if self.unit == "word" else Pieces.of(symbols)
        if not pieces.types:
            raise UserError(msg("The text has no words, or the settings leave all of them out."))
        progress.update(0.9)
        pieces, counts = pieces.by_count(used)
        usual = self._usual_forms(types, used - 0.999 * openings, pieces)
        return Vocabulary(pieces.types, counts, usual), pieces

    def read(self, corpus: Corpus, progress: Progress) -> Stream:
        """The corpus under this view, with a vocabulary of all that occurs in it."""
        vocabulary, pieces = self.vocabulary(corpus, progress.part(0, 0.8))
        progress.update(0.8)
        offsets = pieces.regroup(corpus.ids, corpus.sentence_offsets)
        return Stream(
            vocabulary=vocabulary,
            ids=pieces.expand(corpus.ids),
            sentence_offsets=offsets[np.diff(offsets, prepend=-1) > 0],
            document_offsets=offsets[corpus.document_offsets],
        )

    def _plain(self, token: str) -> str:
        token = plain(token, self.view.fold_width)
        return simplified(token) if self.view.fold_traditional else token

    def _usual_forms(self, types: list[str], weights: np.ndarray, pieces: Pieces) -> list[str]:
        """Each word's commonest spelling. The first word of a sentence only breaks ties."""
        if self.unit != "word" or self.tokens.pretokenized:
            return pieces.types
        kept = np.flatnonzero(pieces.lengths)
        best = np.lexsort((weights[kept], pieces.ids))
        last_of_word = np.diff(pieces.ids[best], append=-1) != 0
        written = map(types.__getitem__, kept[best[last_of_word]].tolist())
        usual = [text if text.isascii() else self._plain(text) for text in written]
        if self.view.numbers == "merge" and "0" in pieces.types:
            usual[pieces.types.index("0")] = "0"  # merged numbers have no usual form
        return usual

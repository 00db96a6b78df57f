"""The one tokenised form of a text, as flat arrays."""

import copy
import dataclasses
import functools
import hashlib
import uuid
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.kernel import kernel
from core.text.chinese import HAN
from core.text.forms import is_word, plain
from core.text.ranges import offsets_of, sum_groups
from core.text.settings import CorpusSettings, TokenSettings
from core.text.sources import Origin, Sources


class Token(NamedTuple):
    """A token as written, and its place in code points."""

    text: str
    start: int
    end: int


@kernel
def _hash_groups(ids: np.ndarray, hashes: np.ndarray, offsets: np.ndarray, seed: int) -> np.ndarray:
    result = np.empty(len(offsets) - 1, np.uint64)
    for group in range(len(result)):
        mixed = np.uint64(seed + 1) * np.uint64(0x9E3779B97F4A7C15)
        for at in range(offsets[group], offsets[group + 1]):
            mixed = (mixed ^ hashes[ids[at]]) * np.uint64(0xBF58476D1CE4E5B9)
            mixed ^= mixed >> np.uint64(29)
        result[group] = mixed
    return result


@kernel
def _spread(mask: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """As `np.repeat`, without holding the interpreter lock."""
    result = np.empty(offsets[-1], np.bool_)
    for group in range(len(mask)):
        result[offsets[group] : offsets[group + 1]] = mask[group]
    return result


@kernel
def count_ids(ids: np.ndarray, size: int) -> np.ndarray:
    """As `np.bincount`, without its 64-bit copy of the ids."""
    counts = np.zeros(size, np.int64)
    for value in ids:
        counts[value] += 1
    return counts


@dataclass(frozen=True, eq=False)
class Corpus:
    """Surface tokens, grouped into sentences and documents. It never changes.

    Token i is `types[ids[i]]`, and stands at byte `starts[i]` of `text`.
    """

    name: str
    settings: CorpusSettings
    text: np.ndarray  # UTF-8
    types: list[str]
    ids: np.ndarray
    starts: np.ndarray
    sentence_offsets: np.ndarray  # into the tokens; no sentence is empty
    document_offsets: np.ndarray  # into the sentences
    document_bytes: np.ndarray  # offsets into the text
    document_sources: np.ndarray  # each document's index in `sources`
    sources: Sources
    origins: tuple[Origin, ...]
    # A change of the text gives a new id.
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def token_settings(self) -> TokenSettings:
        """Those that cut new text as this was cut. No line was joined if each is a document."""
        tokens = self.settings.tokens
        return (
            tokens.updated({"line_breaks": "end"}) if self.settings.documents == "line" else tokens
        )

    @property
    def skipped(self) -> list[Origin]:
        return [origin for origin in self.origins if origin.problem]

    @property
    def token_count(self) -> int:
        return len(self.ids)

    @property
    def sentence_count(self) -> int:
        return len(self.sentence_offsets) - 1

    @property
    def document_count(self) -> int:
        return len(self.document_offsets) - 1

    @functools.cached_property
    def type_counts(self) -> np.ndarray:
        return count_ids(self.ids, len(self.types))

    @property
    def opening_counts(self) -> np.ndarray:
        """How often each type begins a sentence."""
        return count_ids(self.ids[self.sentence_offsets[:-1]], len(self.types))

    @functools.cached_property
    def document_tokens(self) -> np.ndarray:
        """Each document's offsets into the tokens."""
        return self.sentence_offsets[self.document_offsets]

    @functools.cached_property
    def fingerprint(self) -> str:
        """The same for the same sentences of the same tokens, however they were saved."""
        return hashlib.sha256(self.hashes(self.sentence_offsets).tobytes()).hexdigest()[:16]

    @functools.cached_property
    def spellings(self) -> list[str]:
        """The types, with one spelling for accents and quotation marks however they were typed."""
        if self.settings.tokens.pretokenized:
            return self.types
        return [text if text.isascii() else plain(text, fold_width=False) for text in self.types]

    @functools.cached_property
    def type_count(self) -> int:
        return len({text for text in self.spellings})  # noqa: C416  `set` would stall the window

    @functools.cached_property
    def is_chinese(self) -> bool:
        """Whether most of its words are, by an even sample."""
        sample = (self.types[i] for i in self.ids[:: self.token_count // 2000 + 1].tolist())
        words = list(filter(is_word, sample))
        return 2 * sum(bool(HAN.match(word)) for word in words) > len(words)

    @functools.cached_property
    def _type_hashes(self) -> np.ndarray:
        hashes = (zlib.crc32(text.encode()) for text in self.spellings)
        return np.fromiter(hashes, np.uint64, len(self.types))

    def sentences(self) -> Iterator[list[str]]:
        """The tokens' spellings. A Chinese sentence keeps its own quotation marks."""
        usual, offsets = self.spellings, self.sentence_offsets
        as_typed = [word if is_word(word) else self.types[i] for i, word in enumerate(usual)]
        forms = np.array(usual, object), np.array(as_typed, object)
        is_han = np.array([bool(HAN.match(word)) for word in usual], bool)
        chinese = (sum_groups(is_han[self.ids], offsets) > 0).tolist()
        for (first, end), form in zip(pairwise(offsets.tolist()), chinese, strict=True):
            yield forms[form][self.ids[first:end]].tolist()

    def warmed(self) -> Corpus:
        """With what the window will ask of it worked out now, on a job's thread."""
        _ = self.type_count, self.fingerprint
        return self

    def renamed(self, name: str) -> Corpus:
        twin = copy.copy(self)  # it shares the arrays, and all that has been worked out
        object.__setattr__(twin, "name", name)
        return twin

    def bare(self) -> Corpus:
        """Only its tokens, for a job that needs the memory more than the original text."""
        return dataclasses.replace(self, text=self.text[:0].copy(), starts=self.starts[:0].copy())

    def used_types(self) -> Iterator[str]:
        """The types that occur. A selection keeps the others too, so that ids stay the same."""
        return (self.types[i] for i in np.flatnonzero(self.type_counts))

    def hashes(self, token_offsets: np.ndarray, seed: int = 0) -> np.ndarray:
        """A hash of each run of tokens, which depends on their text alone."""
        return _hash_groups(self.ids, self._type_hashes, token_offsets, seed)

    def documents_of(self, tokens: np.ndarray | int) -> np.ndarray:
        """The document that each of these tokens lies in."""
        return np.searchsorted(self.document_tokens, np.asarray(tokens), "right") - 1

    def value(self, key: str, document: int) -> str:
        """A document's metadata."""
        return self.sources.metadata[key][self.document_sources[document]]

    def title(self, document: int) -> str:
        """The source's name, and the document's number if the source holds several."""
        source = self.document_sources[document]
        first, end = np.searchsorted(self.document_sources, [source, source + 1])
        name = self.sources.names[source]
        return name if end - first == 1 else f"{name} ({document - first + 1})"

    def document_text(self, document: int) -> str:
        start, end = self.document_bytes[document : document + 2]
        return self.text[start:end].tobytes().decode().rstrip()

    def opening(self, size: int) -> str:
        """The start of the text, up to the last token that begins within so many bytes."""
        end = int(np.searchsorted(self.starts, self.starts[0] + np.uint32(size)))
        return self.passage(0, end)[0][:size]

    def passage(self, first: int, end: int) -> tuple[str, list[Token]]:
        """The original text of a run of tokens, and their places in it."""
        words = [self.types[i] for i in self.ids[first:end].tolist()]
        if not words:
            return "", []
        starts = self.starts[first:end] - self.starts[first]
        data = self.text[self.starts[first] :][: int(starts[-1]) + len(words[-1].encode())]
        places = (np.cumsum(data & 0xC0 != 0x80)[starts] - 1).tolist()
        tokens = [Token(word, at, at + len(word)) for word, at in zip(words, places, strict=True)]
        # A Chinese word that was wrapped is longer in the text, and may be cut short here.
        return data.tobytes().decode(errors="ignore"), tokens

    def select(self, sentences: np.ndarray) -> Corpus:
        """Only the sentences that a mask picks. Documents keep their numbers, and may be empty."""
        lengths = np.diff(self.sentence_offsets)
        tokens = _spread(sentences, self.sentence_offsets)
        return dataclasses.replace(
            self,
            ids=self.ids[tokens],
            starts=self.starts[tokens],
            sentence_offsets=offsets_of(lengths[sentences]),
            document_offsets=offsets_of(sentences)[self.document_offsets],
        )

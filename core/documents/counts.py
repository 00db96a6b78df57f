"""How often each term occurs in each document. Every representation is made from this."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from core.budget import claim_memory
from core.documents.settings import TermSettings
from core.documents.terms import Terms, Words, pair_keys, read_words, reduced
from core.kernel import kernel
from core.messages import UserError, msg
from core.progress import Progress
from core.text.corpus import Corpus, count_ids
from core.text.ranges import batches, offsets_of, sum_groups
from core.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_TOKENS_PER_BATCH = 1_000_000


@dataclass(frozen=True, eq=False)
class Counts:
    corpus: Corpus
    terms: Terms
    matrix: csr_array  # documents by terms, with sorted rows
    df: np.ndarray
    lengths: np.ndarray  # each document's words, stop words aside, be they terms or not

    @property
    def settings(self) -> TermSettings:
        return self.terms.words.settings

    def common(self, columns: np.ndarray) -> np.ndarray:
        """Whether over half of the other documents have each of these terms."""
        return self.df[columns] - 1 > (self.corpus.document_count - 1) / 2


def count_terms(corpus: Corpus, settings: TermSettings, progress: Progress) -> Counts:
    import scipy.sparse  # slow to import, so not before the window is up

    claim_memory(corpus, settings, progress)
    progress.update(0, msg("Counting terms"))
    words = read_words(corpus, settings, progress.part(0, 0.4))
    if settings.dictionary:
        words, listed = _with_dictionary(words)
    size = len(words.vocabulary)
    matrix = _tally(
        corpus.ids, words.of_type, corpus.document_tokens, size, progress.part(0.4, 0.6)
    )
    lengths, pairs = sum_groups(matrix.data, matrix.indptr), np.zeros(0, np.int64)
    if settings.pairs and not settings.dictionary:
        pairs, more = _count_pairs(corpus, words, lengths, progress.part(0.6, 1))
        matrix = scipy.sparse.hstack([matrix, more], "csr")

    df = count_ids(matrix.indices, matrix.shape[1])
    kept = listed if settings.dictionary else _within_limits(df, corpus.document_count, settings)
    if settings.dictionary or len(kept) < len(df):
        matrix = matrix[:, kept]
        matrix.sort_indices()
    terms = Terms(words, kept[kept < size], pairs[kept[kept >= size] - size])
    return Counts(corpus, terms, matrix, df[kept], lengths)


def _with_dictionary(words: Words) -> tuple[Words, np.ndarray]:
    """The words, with any entry that the corpus lacks; and the entries' ids."""
    settings, old = words.settings, words.vocabulary
    forms = [words.reading.form(entry) for entry in settings.dictionary]
    entries: dict[str, str] = {}
    for word, entry in zip(reduced(forms, settings), settings.dictionary, strict=True):
        entries.setdefault(word or entry, entry)  # a stop word keeps its place, with zeros
    new = [word for word in entries if word not in old]
    vocabulary = Vocabulary(
        old.words + new,
        np.append(old.counts, np.zeros(len(new), np.int64)),
        old.usual + [entries[word] for word in new],
    )
    return replace(words, vocabulary=vocabulary), np.array([vocabulary.index[w] for w in entries])


def _within_limits(df: np.ndarray, documents: int, settings: TermSettings) -> np.ndarray:
    kept = np.flatnonzero((df >= settings.min_df) & (df <= settings.max_df * documents))
    if not len(kept):
        raise UserError(
            msg(
                "No term is in at least {fewest:,} and at most {most:,} of the {count:,} "
                "documents. Widen the limits.",
                fewest=settings.min_df,
                most=int(settings.max_df * documents),
                count=documents,
            )
        )
    return kept


def _count_pairs(
    corpus: Corpus, words: Words, lengths: np.ndarray, progress: Progress
) -> tuple[np.ndarray, csr_array]:
    """As in scikit-learn, a pair may span what was left out, but not two documents."""
    ids = words.of_type[corpus.ids]
    keys = pair_keys(np.append(ids[ids >= 0], np.int32(-1)))
    offsets = offsets_of(lengths)
    keys[offsets[1:][lengths > 0] - 1] = -1
    progress.update(0.1)
    pairs, ids = np.unique(keys, return_inverse=True)  # the first is -1
    progress.update(0.7)
    table = np.arange(-1, len(pairs) - 1, dtype=np.int32)
    matrix = _tally(ids.astype(np.int32), table, offsets, len(pairs) - 1, progress.part(0.7, 1))
    return pairs[1:], matrix


def _tally(
    ids: np.ndarray, table: np.ndarray, documents: np.ndarray, size: int, progress: Progress
) -> csr_array:
    import scipy.sparse

    parts = progress.map(
        lambda span: _count(ids, table, documents[span[0] : span[1] + 1], size),
        batches(documents, _TOKENS_PER_BATCH),
    )
    counts, columns, sizes = map(np.concatenate, zip(*parts, strict=True))
    offsets = offsets_of(sizes).astype(np.int32)
    return scipy.sparse.csr_array((counts, columns, offsets), (len(sizes), size))


@kernel
def _count(
    ids: np.ndarray, table: np.ndarray, documents: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The counts and columns of a run of documents, and how many each has. `table` maps ids."""
    most = documents[-1] - documents[0] + 1
    counts, columns = np.empty(most, np.int32), np.empty(most, np.int32)
    sizes = np.zeros(len(documents) - 1, np.int32)
    tally = np.zeros(size + 1, np.int32)  # shifted by one, so that -1 needs no branch
    tally[0] = 1
    end = 0
    for document in range(len(sizes)):
        first = end
        for old in ids[documents[document] : documents[document + 1]]:
            slot = np.uint32(table[np.uint32(old)] + 1)
            columns[end] = slot
            end += tally[slot] == 0
            tally[slot] += 1
        _sort(columns[first:end], counts[first:end], size)
        for at in range(first, end):
            counts[at], tally[columns[at]] = tally[columns[at]], 0
            columns[at] -= 1
        sizes[document] = end - first
    return counts[:end].copy(), columns[:end].copy(), sizes


@kernel
def _sort(values: np.ndarray, spare: np.ndarray, highest: int) -> None:
    """A long row is sorted a byte at a time, which is several times as fast as by comparing."""
    if len(values) < 48:
        values.sort()
        return
    places, shift = np.empty(257, np.uint32), 0
    while highest >> shift:
        places[:] = 0
        for at in range(len(values)):
            spare[at] = values[at]
            places[np.uint8(values[at] >> shift) + 1] += 1
        for digit in range(256):
            places[digit + 1] += places[digit]
        for value in spare:
            low = np.uint8(value >> shift)
            values[places[low]] = value
            places[low] += 1
        shift += 8

"""TF-IDF: a weight for each term in each document, as scikit-learn defines it by default."""

import functools
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.budget import claim_memory
from core.documents.settings import DocumentSettings
from core.explanation import Explanation, Step, working
from core.kernel import kernel
from core.messages import msg
from core.progress import Progress
from core.storage.atomic import replacing
from core.text.corpus import Corpus, count_ids
from core.text.pages import Mark, Page, page_of, page_with
from core.text.ranges import sum_groups
from core.text.reading import Reading
from core.text.vocabulary import Vocabulary, pack

if TYPE_CHECKING:
    import scipy.sparse


class Term(NamedTuple):
    """A term of one document."""

    id: int
    word: str
    tf: int
    df: int
    weight: float


@dataclass(frozen=True, eq=False)
class TermWeights:
    """Rows are documents and columns are terms. Each row of `matrix` has length 1, or is zero."""

    corpus: Corpus
    settings: DocumentSettings
    reading: Reading
    vocabulary: Vocabulary
    term_of_type: np.ndarray
    counts: np.ndarray  # TF, in the order of `matrix.data`
    df: np.ndarray
    idf: np.ndarray
    lengths: np.ndarray  # of the rows, before they were scaled
    matrix: "scipy.sparse.csr_array"

    @functools.cached_property
    def by_term(self) -> "scipy.sparse.csc_array":
        return self.matrix.tocsc()

    def terms(
        self, document: int, hide_common: bool = False, keep: Collection[int] = ()
    ) -> list[Term]:
        """A document's terms, heaviest first.

        Smooth IDF is never below 1, so “the” tops any long document. `hide_common` leaves out the
        terms that over half of the other documents have, but for those in `keep`.
        """
        row = np.arange(*self.matrix.indptr[document : document + 2])
        if hide_common:
            ids = self.matrix.indices[row]
            rare = self.df[ids] - 1 <= (self.corpus.document_count - 1) / 2
            row = row[rare | np.isin(ids, list(keep))] if rare.any() else row
        row = row[np.argsort(-self.matrix.data[row], kind="stable")]
        ids = self.matrix.indices[row]
        words = [self.vocabulary.usual[i] for i in ids.tolist()]
        columns = self.counts[row], self.df[ids], self.matrix.data[row]
        return list(map(Term, ids.tolist(), words, *(column.tolist() for column in columns)))

    def page(self, document: int, terms: list[Term], number: int) -> Page:
        """A page of a document, with these terms marked by their weight beside the heaviest."""
        page = page_of(self.corpus, document, number)
        strengths = {term.id: term.weight / terms[0].weight for term in terms}
        ids = self.term_of_type[self.corpus.ids[page.span]].tolist()
        marks = [
            Mark(token.start, token.end, term, strengths[term])
            for token, term in zip(page.tokens, ids, strict=True)
            if term in strengths
        ]
        return page._replace(marks=marks)

    def first_page_with(self, document: int, terms: Iterable[int]) -> int:
        """The first page that has the rarest of these terms that the document holds."""
        first, end = self.corpus.document_tokens[document : document + 2]
        ours = self.term_of_type[self.corpus.ids[first:end]]
        for term in sorted(terms, key=lambda term: (self.df[term], -term)):
            if len(places := np.flatnonzero(ours == term)):
                return page_with(self.corpus, first + places[0])
        return 0

    def explain(self, document: int, term: Term) -> Explanation:
        documents, idf = self.corpus.document_count, self.idf[term.id]
        length = self.lengths[document]
        return Explanation(
            msg("Weight of “{term}”", term=term.word),
            term.weight,
            (
                Step(msg("Times it occurs in this document"), "TF", "", term.tf),
                Step(msg("Documents that contain it"), "df", "", term.df),
                Step(
                    msg("The fewer of the N documents contain it, the more it counts"),
                    "IDF = ln((1 + N) / (1 + df)) + 1",
                    working("ln((1 + {}) / (1 + {})) + 1", documents, term.df),
                    idf,
                ),
                Step(msg("The length of the document's vector"), "L = √Σ (TF × IDF)²", "", length),
                Step(
                    msg("Scaled, so that long documents have no advantage"),
                    "TF × IDF / L",
                    working("{} × {} / {}", term.tf, idf, length),
                    term.weight,
                ),
            ),
            notes=(msg("This is scikit-learn's smooth IDF, with natural logarithms."),),
        )

    def export(self, path: Path) -> None:
        """Write the matrix for SciPy, and beside it the terms, one a line."""
        import scipy.sparse

        with replacing(path) as matrix_file, replacing(terms_path(path)) as terms_file:
            with matrix_file.open("wb") as file:
                scipy.sparse.save_npz(file, self.matrix, compressed=False)
            terms_file.write_bytes(pack(self.vocabulary.words).tobytes())


def terms_path(matrix_path: Path) -> Path:
    return matrix_path.with_suffix(".terms.txt")


def weigh(corpus: Corpus, settings: DocumentSettings, progress: Progress) -> TermWeights:
    import scipy.sparse  # slow to import, so not before the window is up

    claim_memory(corpus, settings, progress)
    progress.update(0, msg("Counting terms"))
    reading = Reading(corpus.token_settings, settings.view)
    stream = reading.read(corpus, progress.part(0, 0.6))
    shape = corpus.document_count, len(stream.vocabulary)
    counts, terms, offsets = _count(stream.ids, stream.document_offsets, shape[1])

    progress.update(0.9, msg("Weighing terms"))
    df = count_ids(terms, shape[1])
    idf = np.log((1 + shape[0]) / (1 + df)) + 1
    weights = counts * idf[terms]
    lengths = np.sqrt(sum_groups(weights**2, offsets, np.float64))
    weights /= np.repeat(lengths, np.diff(offsets))
    matrix = scipy.sparse.csr_array((weights, terms, offsets), shape)
    return TermWeights(
        corpus, settings, reading, stream.vocabulary, stream.id_of_type, counts, df, idf, lengths,
        matrix,
    )  # fmt: skip


@kernel
def _count(
    ids: np.ndarray, documents: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The document-term counts, as the three arrays of a CSR matrix with sorted rows."""
    counts, terms = np.empty(len(ids), np.int32), np.empty(len(ids), np.int32)
    offsets = np.zeros(len(documents), np.int32)
    tally = np.zeros(size, np.int32)
    end = 0
    for document in range(len(documents) - 1):
        first = end
        for term in ids[documents[document] : documents[document + 1]]:
            if not tally[term]:
                terms[end] = term
                end += 1
            tally[term] += 1
        terms[first:end].sort()
        for at in range(first, end):
            counts[at], tally[terms[at]] = tally[terms[at]], 0
        offsets[document + 1] = end
    return counts[:end].copy(), terms[:end].copy(), offsets

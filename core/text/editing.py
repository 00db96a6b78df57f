"""Changing a corpus. Each change makes a new one from its own text, so no file is needed."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, pairwise

import numpy as np

from core.messages import UserError, msg
from core.progress import Progress
from core.text import limits
from core.text.corpus import Corpus
from core.text.load import ReadOptions, read_again, require_text
from core.text.settings import CorpusSettings
from core.text.sources import Batch
from core.text.tokenizer import build_corpus


def retokenized(corpus: Corpus, settings: CorpusSettings, progress: Progress) -> Corpus:
    if settings == corpus.settings:
        return corpus
    return _rebuilt(dataclasses.replace(corpus, settings=settings), _batches(corpus), progress)


def extended(corpus: Corpus, more: Iterable[Batch], progress: Progress) -> Corpus:
    return _rebuilt(corpus, chain(_batches(corpus), more), progress)


def keeping(corpus: Corpus, documents: np.ndarray, progress: Progress) -> Corpus:
    """Only the documents that a mask picks."""
    if not documents.any():
        raise UserError(msg("A corpus needs at least one document."))
    return _rebuilt(corpus, _batches(corpus, documents), progress)


def reread(corpus: Corpus, origins: list[int], options: ReadOptions, progress: Progress) -> Corpus:
    """With some of its files read again in another way. If one of them fails, nothing changes."""
    fresh = read_again([corpus.origins[i] for i in origins], options, progress.part(0, 0.3))
    for i, batch in zip(origins, fresh, strict=True):
        if batch.origin.problem:
            place, reason = corpus.origins[i].name, batch.origin.problem
            raise UserError(msg("{path}: {reason}", path=place, reason=reason))
    replaced: Mapping[int, Batch] = dict(zip(origins, fresh, strict=True))
    batches = (replaced.get(i, batch) for i, batch in enumerate(_batches(corpus)))
    return _rebuilt(corpus, batches, progress.part(0.3, 1))


def originals(corpus: Corpus) -> np.ndarray:
    """For each document, the first with the same tokens."""
    hashes = corpus.hashes(corpus.document_tokens)
    _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
    return firsts[groups]


def duplicates(corpus: Corpus) -> np.ndarray:
    """A mask of the documents that have the same tokens as an earlier one."""
    return originals(corpus) != np.arange(corpus.document_count)


def _rebuilt(corpus: Corpus, batches: Iterable[Batch], progress: Progress) -> Corpus:
    limits.admit(0, 1, len(corpus.text), progress)
    return require_text(build_corpus(corpus.name, batches, corpus.settings, progress))


def _batches(corpus: Corpus, documents: np.ndarray | None = None) -> Iterator[Batch]:
    """Its texts, by origin. With a mask, texts and files that lose all documents are left out."""
    sources, text = corpus.sources, memoryview(corpus.text)
    spans: dict[int, list[tuple[int, int]]] = {}
    if documents is None:
        spans = {i: [(a, b - 1)] for i, (a, b) in enumerate(pairwise(sources.offsets.tolist()))}
    else:
        owners = corpus.document_sources[documents]
        starts = corpus.document_bytes[:-1][documents]
        ends = np.minimum(corpus.document_bytes[1:][documents], sources.offsets[owners + 1] - 1)
        for owner, start, end in zip(owners.tolist(), starts.tolist(), ends.tolist(), strict=True):
            spans.setdefault(owner, []).append((start, end))
    edges = np.searchsorted(sources.origins, np.arange(len(corpus.origins) + 1)).tolist()
    for origin, (first, end) in zip(corpus.origins, pairwise(edges), strict=True):
        kept = [i for i in range(first, end) if i in spans]
        if kept or documents is None or origin.problem:
            yield Batch(
                origin,
                [sources.names[i] for i in kept],
                ["".join(str(text[a:b], "utf-8") for a, b in spans[i]) for i in kept],
                {
                    key: values
                    for key, column in sources.metadata.items()
                    if any(values := [column[i] for i in kept])
                },
            )

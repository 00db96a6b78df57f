"""From text to a corpus: the one tokeniser, for whole libraries and for a line being typed."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from core.messages import msg
from core.progress import Progress
from core.text import limits, scan, sentences
from core.text.corpus import Corpus, Token
from core.text.growing import Growing
from core.text.settings import CorpusSettings, TokenSettings
from core.text.sources import Batch, Origin, Sources
from core.text.tokens import scan_text, untag, unwrap

_BYTES_PER_PIECE = 4_000_000
_DOCUMENT_GAPS = {"file": scan.NEW_DOCUMENT, "line": scan.LINE_BREAK, "blank-line": scan.BLANK_LINE}


def build_corpus(
    name: str, batches: Iterable[Batch], settings: CorpusSettings, progress: Progress
) -> Corpus:
    """Tokenise texts. `progress` covers the work that follows the reading of `batches`."""
    text, origins, sources = _concatenate(batches)
    how = settings.tokens
    progress.update(0, msg("Finding words"))
    found = scan_text(text, how, progress.part(0, 0.8))
    firsts = np.searchsorted(found.starts, sources.offsets)
    found.gaps[firsts[firsts < len(found.ids)]] = scan.NEW_DOCUMENT
    found.gaps[found.gaps >= _DOCUMENT_GAPS[settings.documents]] = scan.NEW_DOCUMENT
    if how.pretokenized:
        tokens = untag(found) if how.tagged else found
    else:
        tokens = unwrap(text, found, how, progress.part(0.8, 0.9))

    progress.update(0.9, msg("Finding sentences"))
    if how.pretokenized:
        begins = tokens.gaps >= scan.LINE_BREAK
    else:
        roles = sentences.roles_of(tokens.types), sentences.openings_of(tokens.types)
        begins = sentences.sentence_starts(tokens.ids, *roles, tokens.gaps)
    first_tokens = np.flatnonzero(begins)
    first_sentences = np.flatnonzero(tokens.gaps[first_tokens] == scan.NEW_DOCUMENT)
    first_bytes = tokens.starts[first_tokens[first_sentences]]
    return Corpus(
        name=name,
        settings=settings,
        text=text,
        types=tokens.types,
        ids=tokens.ids,
        starts=tokens.starts,
        sentence_offsets=np.append(first_tokens, len(tokens.ids)),
        document_offsets=np.append(first_sentences, len(first_tokens)),
        document_bytes=np.append(first_bytes, len(text)),
        document_sources=np.searchsorted(sources.offsets, first_bytes, "right") - 1,
        sources=sources,
        origins=origins,
    )


def batch_of(name: str, text: str) -> Batch:
    """A text that comes from no file."""
    return Batch(Origin(name), [name], [text])


def corpus_of(*texts: str, settings: CorpusSettings | None = None) -> Corpus:
    """A corpus of a few strings, each a source of its own."""
    batches = [batch_of(str(number), text) for number, text in enumerate(texts, 1)]
    return build_corpus("", batches, settings or CorpusSettings(), Progress())


def tokenize(text: str, settings: TokenSettings) -> list[list[Token]]:
    """The sentences of a short text, as tokens with their places in it."""
    corpus = corpus_of(text, settings=CorpusSettings(tokens=settings))
    if not corpus.token_count:
        return []
    indent = len(corpus.text[: corpus.starts[0]].tobytes().decode())
    tokens = [
        Token(word, start + indent, end + indent)
        for word, start, end in corpus.passage(0, corpus.token_count)[1]
    ]
    return [tokens[first:end] for first, end in pairwise(corpus.sentence_offsets.tolist())]


def _concatenate(batches: Iterable[Batch]) -> tuple[np.ndarray, tuple[Origin, ...], Sources]:
    data, origins, counts, offsets = bytearray(), [], [], [0]
    whole = Growing(np.uint8)
    names: list[str] = []
    metadata: dict[str, list[str]] = {}
    for batch in batches:
        for text in batch.texts:
            data += text.encode(errors="replace")
            data += b"\n"
            offsets.append(whole.size + len(data))
            if len(data) > _BYTES_PER_PIECE:
                whole.add(np.frombuffer(data, np.uint8))
                data = bytearray()
        if offsets[-1] > limits.MAX_BYTES:
            raise limits.too_large(0.5)
        for key, values in batch.metadata.items():
            column = metadata.setdefault(key, [])
            column += [*[""] * (len(names) - len(column)), *values]
        names += batch.names
        origins.append(batch.origin)
        counts.append(len(batch.texts))
    for column in metadata.values():
        column += [""] * (len(names) - len(column))
    of_origin = np.repeat(np.arange(len(counts)), np.array(counts, np.int64))
    sources = Sources(names, of_origin, np.array(offsets, np.uint32), metadata)
    whole.add(np.frombuffer(data, np.uint8), 1)
    return whole.values, tuple(origins), sources

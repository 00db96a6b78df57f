"""From text to a corpus: the one tokeniser, for whole libraries and for a line being typed."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from core.messages import UserError, msg
from core.progress import Progress
from core.text import chinese, scan, sentences
from core.text.corpus import Corpus, Source, Token
from core.text.pieces import Pieces
from core.text.ranges import offsets_of
from core.text.settings import CorpusSettings, TokenSettings

MAX_BYTES = 2_000_000_000
_BYTES_PER_CHUNK = 2_000_000
_DOCUMENT_GAPS = {
    "file": sentences.NEW_DOCUMENT,
    "line": sentences.LINE_BREAK,
    "blank-line": sentences.BLANK_LINE,
}


def too_large() -> UserError:
    return UserError(
        msg("The text is over the limit of {size:g} GB. Load a part of it.", size=MAX_BYTES / 1e9)
    )


def build_corpus(
    name: str, texts: Iterable[tuple[Source, str]], settings: CorpusSettings, progress: Progress
) -> Corpus:
    """Tokenise texts. `progress` covers the work that follows the reading of `texts`."""
    sources, text, source_bytes = _concatenate(texts)
    progress.update(0, msg("Finding words"))
    types, ids, starts = _scan(text, settings.tokens.pretokenized, progress.part(0, 0.3))
    if not settings.tokens.pretokenized:
        types, ids, starts = _segment(types, ids, starts, settings.tokens, progress.part(0.3, 0.8))

    progress.update(0.8, msg("Finding sentences"))
    sizes = _sizes(types)
    gaps = sentences.find_gaps(text, starts, ids, sizes)
    source_tokens = np.searchsorted(starts, source_bytes)
    gaps[source_tokens[source_tokens < len(ids)]] = sentences.NEW_DOCUMENT
    document_tokens = np.flatnonzero(gaps >= _DOCUMENT_GAPS[settings.documents])
    gaps[document_tokens] = sentences.NEW_DOCUMENT
    progress.update(0.9)
    begins = _sentence_starts(text, types, ids, starts, sizes, gaps, settings.tokens)
    sentence_offsets = np.append(np.flatnonzero(begins), len(ids))
    return Corpus(
        name=name,
        settings=settings,
        text=text,
        types=types,
        ids=ids,
        starts=starts,
        sentence_offsets=sentence_offsets,
        document_offsets=np.searchsorted(sentence_offsets, np.append(document_tokens, len(ids))),
        document_bytes=np.append(starts[document_tokens], len(text)),
        document_sources=np.searchsorted(source_tokens, document_tokens, "right") - 1,
        sources=sources,
    )


def corpus_of(*texts: str, settings: CorpusSettings | None = None) -> Corpus:
    """A corpus of a few strings, each a source of its own."""
    named = [(Source(str(number)), text) for number, text in enumerate(texts, 1)]
    return build_corpus("", named, settings or CorpusSettings(), Progress())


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


def _concatenate(
    texts: Iterable[tuple[Source, str]],
) -> tuple[tuple[Source, ...], np.ndarray, np.ndarray]:
    """The sources, their text as one array, and the byte at which each begins."""
    sources, source_bytes, data = [], [], bytearray()
    for source, text in texts:
        sources.append(source)
        source_bytes.append(len(data))
        data += text.encode(errors="replace")
        data += b"\n"
        if len(data) > MAX_BYTES:
            raise too_large()
    return tuple(sources), np.frombuffer(data, np.uint8), np.array(source_bytes, np.uint32)


def _sizes(types: list[str]) -> np.ndarray:
    return np.array([len(text.encode()) for text in types], np.int64)


def _scan(
    text: np.ndarray, white_space_only: bool, progress: Progress
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Types, ids and starts. Each chunk numbers its own types; those are then numbered as one."""
    classes = scan.character_classes()
    cuts = [0]
    while len(cuts) == 1 or cuts[-1] < len(text):
        cuts.append(scan.next_space(text, min(cuts[-1] + _BYTES_PER_CHUNK, len(text))))

    def scan_chunk(span: tuple[int, int]) -> tuple[np.ndarray, ...]:
        starts, ends = scan.find_tokens(text[span[0] : span[1]], classes, white_space_only)
        starts += span[0]
        ends += span[0]
        ids, firsts = scan.intern(text, starts, ends)
        return ids, starts, starts[firsts], ends[firsts]

    ids, starts, type_starts, type_ends = zip(
        *progress.map(scan_chunk, list(pairwise(cuts))), strict=True
    )
    spans = np.concatenate(type_starts), np.concatenate(type_ends)
    merged, firsts = scan.intern(text, *spans)
    for local, offset in zip(ids, offsets_of(list(map(len, type_starts))), strict=False):
        local[:] = merged[offset:][local]
    joined = scan.join_spans(text, spans[0][firsts], spans[1][firsts]).tobytes().decode()
    return joined.split("\n")[:-1], np.concatenate(ids), np.concatenate(starts)


def _segment(
    types: list[str],
    ids: np.ndarray,
    starts: np.ndarray,
    settings: TokenSettings,
    progress: Progress,
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Cut each distinct run of Chinese characters once, and put its words in its places."""
    runs = [text for text in types if text >= "\u3007" and chinese.HAN.match(text)]
    if not runs:
        return types, ids, starts
    words = dict(zip(runs, chinese.segmenter(settings.user_words).cut(runs, progress), strict=True))
    pieces = Pieces.of([words.get(text) or (text,) for text in types])
    progress.check()
    places = offsets_of(_sizes(pieces.types)[pieces.ids])
    within = places[:-1] - np.repeat(places[pieces.offsets[:-1]], pieces.lengths)
    starts = np.repeat(starts, pieces.lengths[ids])
    starts += pieces.expand(ids, within.astype(np.int32)).view(np.uint32)
    return pieces.types, pieces.expand(ids), starts


def _sentence_starts(
    text: np.ndarray,
    types: list[str],
    ids: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
    gaps: np.ndarray,
    settings: TokenSettings,
) -> np.ndarray:
    if settings.pretokenized:
        return gaps >= sentences.LINE_BREAK
    before, after = sentences.roles_of(types)
    if settings.line_breaks == "space":
        gaps[gaps == sentences.LINE_BREAK] = sentences.SPACED
    elif settings.line_breaks == "automatic":
        lines = np.append(np.flatnonzero(gaps >= sentences.LINE_BREAK), len(ids))
        sentences.join_wrapped_lines(text, starts, ids, sizes, before, gaps, lines)
    return sentences.sentence_starts(ids, before, after, gaps)

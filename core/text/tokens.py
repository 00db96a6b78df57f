"""A text's tokens as arrays, and the stages that make them: scan, untag and unwrap."""

from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np

from core.progress import Progress
from core.text import chinese, scan, sentences
from core.text.corpus import count_ids
from core.text.growing import Growing
from core.text.pieces import Pieces
from core.text.ranges import offsets_of
from core.text.settings import TokenSettings

_BYTES_PER_CHUNK = 2_000_000
_COLUMNS = np.int32, np.uint32, np.uint8, np.uint32, np.uint32  # that a chunk gives
_SHORTEST_PHRASE = 9  # bytes

Spans = tuple[np.ndarray, np.ndarray, np.ndarray]  # starts, ends and gaps


@dataclass(frozen=True, eq=False)
class Tokens:
    types: list[str]
    ids: np.ndarray
    starts: np.ndarray
    gaps: np.ndarray  # what stands before each token; later stages change these in place


@dataclass(frozen=True, eq=False)
class Scanned(Tokens):
    sizes: np.ndarray  # of each type, in bytes
    kinds: np.ndarray  # the class of each type's first character


def scan_text(text: np.ndarray, settings: TokenSettings, progress: Progress) -> Scanned:
    """Each chunk numbers its own types; those are then numbered as one."""
    classes = scan.character_classes()
    cuts = [0]
    while len(cuts) == 1 or cuts[-1] < len(text):
        cuts.append(scan.next_gap(text, classes, min(cuts[-1] + _BYTES_PER_CHUNK, len(text))))

    def scan_chunk(span: tuple[int, int]) -> tuple[np.ndarray, ...]:
        chunk = text[span[0] : span[1]]
        spans = scan.find_tokens(chunk, classes, settings.pretokenized)
        if not settings.pretokenized:
            spans = _segment(chunk, spans, settings.user_words, progress)
        starts, ends, gaps = spans
        ids, firsts = scan.intern(chunk, starts, ends)
        starts += span[0]
        return ids, starts, gaps, starts[firsts], ends[firsts] + span[0]

    columns, sizes = list(map(Growing, _COLUMNS)), []
    for end, chunk in zip(cuts[1:], progress.stream(scan_chunk, list(pairwise(cuts))), strict=True):
        sizes.append((len(chunk[0]), len(chunk[-1])))
        for column, part in zip(columns, chunk, strict=True):
            column.add(part, (end + 1) / (len(text) + 1))
    ids, starts, gaps, *spans = (column.values for column in columns)
    merged, firsts = scan.intern(text, *spans)
    first_token = first_type = 0
    for tokens, types in sizes:
        scan.renumber(ids[first_token : first_token + tokens], merged[first_type:])
        first_token, first_type = first_token + tokens, first_type + types
    progress.check()
    begins, ends = spans[0][firsts], spans[1][firsts]
    lengths, kinds = (ends - begins).astype(np.int64), scan.kinds_at(text, classes, begins)
    return Scanned(_strings(text, begins, ends), ids, starts, gaps, lengths, kinds)


def untag(tokens: Tokens) -> Tokens:
    """word/tag becomes word."""
    words = Pieces.of([(text.rpartition("/")[0] or text,) for text in tokens.types])
    return Tokens(words.types, words.ids[tokens.ids], tokens.starts, tokens.gaps)


def unwrap(
    text: np.ndarray, tokens: Scanned, settings: TokenSettings, progress: Progress
) -> Tokens:
    """Turn the line breaks that end no sentence into spaces; within Chinese, into nothing."""
    ids, starts, gaps = tokens.ids, tokens.starts, tokens.gaps
    lines = np.flatnonzero(gaps >= scan.LINE_BREAK)
    breaks = lines[gaps[lines] == scan.LINE_BREAK]
    if settings.line_breaks == "space":
        gaps[breaks] = scan.SPACED
    elif settings.line_breaks == "automatic" and len(breaks):
        roles, lines = sentences.roles_of(tokens.types), np.append(lines, len(gaps))
        sentences.join_wrapped_lines(text, starts, ids, tokens.sizes, roles, gaps, lines)
    joined = breaks[gaps[breaks] == scan.SPACED]
    chinese_on = tokens.kinds == scan.HAN
    inside = joined[chinese_on[ids[joined]] & chinese_on[ids[joined - 1]]]
    return _cut_again(text, tokens, inside, settings, progress) if len(inside) else tokens


def _cut_again(
    text: np.ndarray,
    tokens: Scanned,
    breaks: np.ndarray,
    settings: TokenSettings,
    progress: Progress,
) -> Tokens:
    """A line may end inside a Chinese word. So cut the runs that these breaks lie in once more."""
    tokens.gaps[breaks] = scan.TOUCHING
    is_chinese = (tokens.kinds == scan.HAN)[tokens.ids]
    opens = (tokens.gaps != scan.TOUCHING) | ~is_chinese | ~np.roll(is_chinese, 1)
    edges = np.flatnonzero(np.append(opens, True))
    runs = np.unique(np.searchsorted(edges, breaks, "right")) - 1
    lengths = edges[runs + 1] - edges[runs]
    old = np.repeat(edges[runs] - offsets_of(lengths)[:-1], lengths) + np.arange(lengths.sum())

    # The copy has each run on a line. `places` says where each old token stands in it.
    starts, sizes = tokens.starts[old], tokens.sizes[tokens.ids[old]]
    lines = scan.join_spans(text, starts, (starts + sizes).astype(np.uint32))
    goes_on = ~np.append(opens[old][1:], True)
    copy = np.delete(lines, np.cumsum(sizes + 1)[goes_on] - 1)
    places = offsets_of(sizes + ~goes_on)
    words = scan_text(copy, settings, progress)
    within = np.searchsorted(places, words.starts, "right") - 1
    shifts = words.starts - places[within]
    new_gaps = np.where(shifts, scan.TOUCHING, tokens.gaps[old[within]])

    def replaced(column: np.ndarray, new: np.ndarray) -> np.ndarray:
        return np.insert(np.delete(column, old), old[within] - within, new)

    index = {word: at for at, word in enumerate(tokens.types)}
    new_ids = np.array([index.setdefault(word, len(index)) for word in words.types])
    ids = replaced(tokens.ids, new_ids[words.ids])
    used = count_ids(ids, len(index)) > 0
    scan.renumber(ids, np.cumsum(used, dtype=np.int32) - 1)
    return Tokens(
        list(compress(index, used.tolist())),
        ids,
        replaced(tokens.starts, starts[within] + shifts),
        replaced(tokens.gaps, new_gaps),
    )


def _segment(
    text: np.ndarray, spans: Spans, user_words: tuple[str, ...], progress: Progress
) -> Spans:
    """Cut runs of Chinese characters into words, and then the phrases among those."""
    classes = scan.character_classes()
    runs = np.flatnonzero(scan.kinds_at(text, classes, spans[0]) == scan.HAN)
    if not len(runs):
        return spans
    segmenter = chinese.segmenter(user_words)
    lines = scan.join_spans(text, spans[0][runs], spans[1][runs]).tobytes().decode()
    spans = _cut(spans, runs, np.arange(len(runs)), segmenter.spaced(lines, progress))

    starts, ends, _ = spans
    long = np.flatnonzero(ends - starts >= _SHORTEST_PHRASE)
    long = long[scan.kinds_at(text, classes, starts[long]) == scan.HAN]
    ids, firsts = scan.intern(text, starts[long], ends[long])
    words = _strings(text, starts[long[firsts]], ends[long[firsts]])
    return _cut(spans, long, ids.astype(np.int64), segmenter.refined(words, progress))


def _cut(spans: Spans, chosen: np.ndarray, lines: np.ndarray, spaced: str) -> Spans:
    """Cut each chosen span where its line of `spaced` has spaces."""
    guide = np.frombuffer(bytearray(spaced.encode()), np.uint8)
    line_starts = np.append(0, np.flatnonzero(guide == 10) + 1)
    return scan.cut_spans(*spans, chosen, line_starts[lines], guide)


def _strings(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[str]:
    return scan.join_spans(text, starts, ends).tobytes().decode().split("\n")[:-1]

"""From pinyin to characters, by a beam search over all ways to cut it into syllables."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.lm.mixture import Member, mixed_scores, windows_of
from core.progress import Progress
from core.spelling.chinese.general import Chinese
from core.spelling.context import ranked
from core.spelling.findings import Candidate, Cause, Finding, Kind
from core.spelling.letters import unaccented
from core.spelling.markup import OPAQUE, without_inline
from core.spelling.tokens import Tokens
from core.text.ranking import best

_LETTER = "A-Za-züÜāáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
_RUN = re.compile(rf"[{_LETTER}]+[1-5]?(?:(?:[ '’]+|(?<=[1-5]))[{_LETTER}]+[1-5]?)*")
_CHUNK = re.compile(rf"[{_LETTER}]+")
_DOTTED = re.compile(r"(?<![\w.])[a-z\d]++(?:\.[a-z\d]++)*\.(?:com|cn|org|net|txt|pdf)\b", re.ASCII)
_UMLAUT = re.compile("[üǖǘǚǜ]")
_CHINESE_SIGNS = str.maketrans(",.?!:;", "，。？！：；")
_GOES_ON = -5.0  # at the end of the text, the sentence may have ended or not
_BEAM = 24
_MOST_CHARACTERS = 60  # of one syllable
_REACH = 4
_LONGEST_SYLLABLE = 6
_BARE_VOWEL = -4.0  # ln P that a syllable such as the an of xi'an is typed with no mark before it


class _Path(NamedTuple):
    score: float
    log_channel: float
    words: tuple[str, ...]


def pinyin_runs(chinese: Chinese, text: str) -> list[tuple[int, int]]:
    """The spans that can be read as syllables. Spaces, apostrophes and tones may part those."""
    spans: list[tuple[int, int]] = []
    text = _DOTTED.sub(lambda found: OPAQUE * len(found[0]), without_inline(text))
    for run in _RUN.finditer(text):
        joins = False
        for chunk in _CHUNK.finditer(text, *run.span()):
            if readable := not chunk[0].isupper() and _is_readable(chinese, _plain(chunk[0])):
                end = chunk.end() + (chunk.end() < run.end() and text[chunk.end()].isdigit())
                spans.append((spans.pop()[0] if joins else chunk.start(), end))
            joins = readable
    return spans


def read_run(
    chinese: Chinese,
    members: Sequence[Member],
    text: str,
    span: tuple[int, int],
    progress: Progress,
) -> Finding:
    """The likeliest characters for one of the `pinyin_runs`, given the text around it."""
    line = text[max(span[0] - 20, 0) : span[0]].rpartition("\n")[2]
    tokens = Tokens.of(f"{line}一{text[span[1] : span[1] + 1].strip()}")
    at = int(np.flatnonzero((tokens.starts == len(line)) & (tokens.sizes[tokens.ids] > 0))[0])
    before = tuple(word.translate(_CHINESE_SIGNS) for word in tokens.before(at, _REACH))
    after = tokens.after(at, 1)
    paths = [_Path(0.0, 0.0, ())]
    for chunk in _CHUNK.findall(text, *span):
        letters = _plain(chunk)
        reached = {0: paths}
        for end in range(1, len(letters) + 1):
            progress.check()
            steps = [
                (path, character, reading + _BARE_VOWEL * (start > 0 and letters[start] in "aeo"))
                for start in range(max(end - _LONGEST_SYLLABLE, 0), end)
                for character, reading in chinese.by_syllable.get(letters[start:end], [])[
                    :_MOST_CHARACTERS
                ]
                for path in reached.get(start, ())
            ]
            if steps:
                reached[end] = _extended(members, before, steps)
            reached.pop(end - _LONGEST_SYLLABLE, None)
        paths = reached[len(letters)]
    contexts = [(*before, *path.words)[-_REACH:] for path in paths]
    closing = tuple(word.translate(_CHINESE_SIGNS) for word in after) or ("。",)
    endings = mixed_scores(members, *windows_of(contexts, [closing] * len(paths)))
    endings = endings if after else np.logaddexp(endings, _GOES_ON)
    candidates = [
        Candidate(
            path.words, Cause.PINYIN, path.log_channel, path.score - path.log_channel + ending
        )
        for path, ending in zip(paths, endings.tolist(), strict=True)
    ]
    finding = Finding(*span, text[span[0] : span[1]], Kind.CHARACTER, before, after, safe=True)
    return ranked(finding, candidates, 1.0)


def read_line(
    chinese: Chinese, members: Sequence[Member], line: str, progress: Progress
) -> tuple[str, list[Finding]]:
    """The line with each run of pinyin turned into characters, and how each was read."""
    text, at, found = "", 0, []
    for start, end in pinyin_runs(chinese, line):
        text += line[at:start]
        context = text[-20:]
        span = len(context), len(context) + end - start
        one = read_run(chinese, members, context + line[start : end + 1], span, progress)
        found.append(one.moved(start - span[0]))
        text, at = text + one.fix, end
    return text + line[at:], found


def read_selection(
    chinese: Chinese,
    members: Sequence[Member],
    text: str,
    first: int,
    last: int,
    progress: Progress,
) -> list[Finding]:
    """All the pinyin between two places; or if they are one, that which ends there."""
    start = first if first < last else text.rfind("\n", 0, last) + 1
    spans = [(start + a, start + b) for a, b in pinyin_runs(chinese, text[start:last])]
    if first == last:
        spans = [span for span in spans[-1:] if not text[span[1] : last].strip()]
    return progress.map(lambda span: read_run(chinese, members, text, span, progress), spans)


def _extended(
    members: Sequence[Member], before: tuple[str, ...], steps: list[tuple[_Path, str, float]]
) -> list[_Path]:
    contexts = [(*before, *path.words[-_REACH:])[-_REACH:] for path, _, _ in steps]
    scores = mixed_scores(members, *windows_of(contexts, [(step[1],) for step in steps]))
    scores += [path.score + reading for path, _, reading in steps]
    kept: dict[tuple[str, ...], _Path] = {}
    for at in best(scores, 3 * _BEAM).tolist():
        path, character, reading = steps[at]
        longer = _Path(float(scores[at]), path.log_channel + reading, (*path.words, character))
        kept.setdefault(longer.words[-_REACH - 2 :], longer)  # the rest no longer matters
    return list(kept.values())[:_BEAM]


def _plain(chunk: str) -> str:
    return unaccented(_UMLAUT.sub("v", chunk.lower())).replace("lue", "lve").replace("nue", "nve")


def _is_readable(chinese: Chinese, letters: str) -> bool:
    reached = {0}
    for end in range(1, len(letters) + 1):
        starts = range(max(end - _LONGEST_SYLLABLE, 0), end)
        if any(start in reached and letters[start:end] in chinese.by_syllable for start in starts):
            reached.add(end)
    return len(letters) in reached

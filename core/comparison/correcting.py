"""Models put to work: each alone ranks the same corrections, and reads the same pinyin."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from core.comparison.ratio import Ratio
from core.comparison.text import Text
from core.lm.mixture import Member
from core.lm.protocol import LanguageModel
from core.messages import UserError, msg
from core.progress import Progress
from core.spelling.chinese.by_words import by_characters
from core.spelling.chinese.general import Chinese
from core.spelling.chinese.pinyin import read_line
from core.spelling.context import in_context
from core.spelling.findings import Candidate, Cause, Finding, Kind
from core.spelling.non_words import LONGEST_WORD, POWER
from core.spelling.speller import Speller
from core.spelling.tokens import Tokens
from core.text.chinese import HAN, simplified
from core.text.pairs import read_columns

_MISSPELLABLE = re.compile("[a-z]{3,20}")
_TWO_SLIPS = 0.3
_RIGHT_FIRST = re.compile("right|correct|meant|target|正确", re.IGNORECASE)
_CLAUSE = re.compile(rf"{HAN.pattern}{{4,30}}")
_TRIES = 3  # for each error that is wanted
_AT_ONCE = 10

Errors = Sequence[tuple[str, str]]  # texts as they were typed, and as they were meant


class Trial(NamedTuple):
    finding: Finding
    meant: str


def read_errors(path: Path, progress: Progress, encoding: str | None = None) -> Errors:
    """Two columns, of words or of sentences: as typed, and corrected."""
    columns = read_columns(path, progress, encoding)
    names = columns.likeliest[:2]
    typed, meant = map(
        columns.cells.__getitem__, names[:: -1 if _RIGHT_FIRST.match(names[0]) else 1]
    )
    return [pair for pair in zip(typed, meant, strict=True) if all(pair)]


def given_trials(speller: Speller, errors: Errors, most: int, progress: Progress) -> list[Trial]:
    """The places where one word or character stands for another."""

    def each() -> Iterator[Trial]:
        for at in np.random.default_rng(0).permutation(len(errors)).tolist():
            progress.check()
            typed, meant = map(Tokens.of, errors[at])
            ours, theirs = ([t.word(i).lower() for i in range(len(t.ids))] for t in (typed, meant))
            for change in Levenshtein.opcodes(ours, theirs):
                places = range(change.src_start, change.src_end) if change.tag == "replace" else ()
                for place, right in zip(places, theirs[change.dest_start :], strict=False):
                    if (ours[place] + right).replace("'", "").isalpha():
                        yield _trial(speller, typed, place, ours[place], right)

    if trials := list(islice(each(), most)):
        return trials
    raise UserError(msg("No row of the error file has one word in the place of another."))


def drawn_trials(
    speller: Speller, text: Text, count: int, seed: int, progress: Progress
) -> list[Trial]:
    """Errors in random words, by the checker's own error models."""
    tokens, random = Tokens.of("\0\0".join(text.sentences)), np.random.default_rng(seed)
    fit = [
        bool(HAN.match(w) or (_MISSPELLABLE.fullmatch(w) and w in speller.english))
        for w in tokens.words
    ]
    places = random.permutation(np.flatnonzero(np.array(fit)[tokens.ids]))[: _TRIES * count]

    def each() -> Iterator[Trial]:
        for at in places.tolist():
            progress.check()
            if typed := _slip(speller, meant := tokens.word(at), random):
                yield _trial(speller, tokens, at, typed, meant)

    return list(islice(each(), count))


def corrected(model: LanguageModel, trials: Sequence[Trial], progress: Progress) -> Ratio:
    """The share in which the likeliest candidate is what was meant."""
    hits: list[bool] = []
    for kind, judge, power in (
        (Kind.NON_WORD, model, POWER),
        (Kind.CHARACTER, by_characters(model), 1),
    ):
        own = [one for one in trials if one.finding.kind is kind]
        for first in range(0, len(own), _AT_ONCE):
            progress.update(len(hits) / len(trials))
            findings, meant = zip(*own[first : first + _AT_ONCE], strict=True)
            ranked = in_context([Member(judge, 1)], findings, power)
            best = (" ".join(one.candidates[0].words) if one.candidates else "" for one in ranked)
            hits += [word.lower() == right for word, right in zip(best, meant, strict=True)]
    return Ratio.share(hits)


def clauses_of(text: Text, characters: int) -> list[str]:
    """Random ones, of about so many characters in all."""
    clauses = _CLAUSE.findall(simplified("\n".join(text.sentences)).replace(" ", ""))
    clauses = [clauses[at] for at in np.random.default_rng(0).permutation(len(clauses))]
    return clauses[: np.searchsorted(np.cumsum(list(map(len, clauses))), characters) + 1]


def from_pinyin(
    model: LanguageModel, chinese: Chinese, clauses: list[str], progress: Progress
) -> Ratio:
    """The share of characters that come out right, from pinyin with no tones and no spaces."""
    from pypinyin import lazy_pinyin

    members, right = [Member(by_characters(model), 1)], []
    for done, clause in enumerate(clauses):
        progress.update(done / len(clauses))
        read = read_line(chinese, members, "".join(lazy_pinyin(clause)), progress)[0]
        right.append(max(len(clause) - Levenshtein.distance(read, clause), 0))
    return Ratio(np.array(right), np.array(list(map(len, clauses))))


def _slip(speller: Speller, word: str, random: np.random.Generator) -> str:
    """A misspelling that is no word, or a confusable character; or nothing."""
    if not HAN.match(word):
        for _ in range(1 + (random.random() < _TWO_SLIPS)):
            word = speller.english.channel.edits.draw(word, random)
        return "" if len(word) < 2 or word in speller.english else word
    assert speller.chinese
    confusions = speller.chinese.confusions
    if not len(entries := np.flatnonzero(confusions.meant == confusions.rows.get(word, -1))):
        return ""
    chances = np.exp(confusions.log_channel[entries], dtype=float)
    entry = random.choice(entries, p=chances / chances.sum())
    return confusions.words[np.searchsorted(confusions.offsets, entry, "right") - 1]


def _trial(speller: Speller, tokens: Tokens, at: int, typed: str, meant: str) -> Trial:
    if not HAN.match(typed):
        options = speller.non_words.options(typed) if len(typed) <= LONGEST_WORD else []
        return Trial(Finding.at(tokens, at, at + 1, Kind.NON_WORD, *options), meant)
    assert speller.chinese
    confusions, options = speller.chinese.confusions, [Candidate((typed,), Cause.NONE, 0.0)]
    if (row := confusions.rows.get(typed)) is not None:
        options += (
            Candidate(
                (confusions.words[confusions.meant[i]],), Cause.CHARACTER, confusions.log_channel[i]
            )
            for i in range(*confusions.offsets[row : row + 2])
        )
    return Trial(Finding.at(tokens, at, at + 1, Kind.CHARACTER, *options), meant)

"""The spelling checker: its languages, dictionaries and models, put to work on a text."""

import bisect
import dataclasses
import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from core.lm.mixture import Member
from core.lm.protocol import LanguageModel
from core.ngram.listed import unigram_model
from core.progress import Progress
from core.spelling import markup
from core.spelling.chinese.by_words import by_characters
from core.spelling.chinese.characters import wrong_characters
from core.spelling.chinese.general import Chinese
from core.spelling.dictionaries import Dictionary, listed_words
from core.spelling.english.general import English
from core.spelling.english.real_words import wrong_in_context
from core.spelling.findings import Finding, Kind, is_curly
from core.spelling.non_words import NonWords, Words
from core.spelling.tokens import Tokens
from core.text.chinese import HAN
from core.text.corpus import Corpus
from core.text.ranges import batches, offsets_of
from core.text.reading import Reading
from core.text.settings import View
from core.text.vocabulary import Vocabulary

Known = dict[str, list[Finding]]
"""The findings of paragraphs, by their text, so that only those that change are checked again."""

# A paragraph's lines stay together while they look wrapped, up to a dozen.
_WRAPPED = r"(?<=[^\n]{45})(?<![.!?:。！？])\n|\n(?=[a-z])"
_PARAGRAPH = re.compile(rf"[^\n]++(?:(?:{_WRAPPED})[^\n]++){{0,12}}")
_LONGEST_PARAGRAPH = 4000
_SENTENCE_END = re.compile(
    r".{1000,3999}?(?:[.!?] |[。！？])|.{1,3999}(?:\s|\Z)|.{1,4000}", re.DOTALL
)
_CHARACTERS_PER_BATCH = 60_000
_FINDINGS_PER_BATCH = 200
_GENERAL_EVIDENCE = 3_000_000  # a model of this many tokens counts as much as the general ones
_LEAST_WEIGHT, _MOST_WEIGHT = 0.002, 1.0
_LISTS_WEIGHT = 0.2


@dataclass(frozen=True, eq=False)
class Speller:
    english: English  # its error model serves every alphabet
    chinese: Chinese | None = None
    checks_english: bool = True
    dictionaries: tuple[Dictionary, ...] = ()
    model: LanguageModel | None = None
    corpus: Vocabulary | None = None  # its terms become known, as the model's do
    personal: tuple[str, ...] = ()

    def check(
        self,
        text: str,
        progress: Progress,
        suffix: str = "",
        known: Known | None = None,
        first: tuple[int, int] | None = None,
    ) -> list[Finding]:
        """All findings, in order. Those in the span `first` are published before the rest.

        What is found goes into `known` at once, so a cancelled run is not wasted.
        """
        if "\r\n" in text:
            return _with_returns(text, self.check(text.replace("\r\n", "\n"), progress, suffix))
        known = {} if known is None else known
        paragraphs = list(_paragraphs(markup.without_blocks(text, suffix)))
        style = {"curly": is_curly(text)}

        def check(some: list[tuple[int, str]], progress: Progress) -> list[Finding]:
            new = list(dict.fromkeys(part for _, part in some if part not in known))
            for batch, found in progress.stream(self._check_batch, _batches(new)):
                known.update(zip(batch, found, strict=True))
            placed = (one.moved(at, **style) for at, part in some for one in known[part])
            return [one for one in placed if not self._is_personal(one, text)]

        if first:
            in_view = [
                (at, part) for at, part in paragraphs if first[0] - len(part) <= at <= first[1]
            ]
            progress.publish(check(in_view, progress.part(0, 0)))
        findings = check(paragraphs, progress)
        for gone in known.keys() - {part for _, part in paragraphs}:
            del known[gone]
        return findings

    def correct(self, findings: Sequence[Finding], progress: Progress) -> list[Finding]:
        """The findings, each with its ranked candidates."""

        def correct(first: int) -> list[Finding]:
            return self.non_words.correct(red[first : first + _FINDINGS_PER_BATCH], self.members)

        red = [one for one in findings if one.kind is Kind.NON_WORD]
        parts = progress.map(correct, range(0, len(red), _FINDINGS_PER_BATCH))
        corrected = (one for batch in parts for one in batch)
        return [next(corrected) if one.kind is Kind.NON_WORD else one for one in findings]

    def warmed(self, progress: Progress) -> "Speller":
        """With its indexes built and its kernels compiled, so that no writer waits for those."""
        self.correct(self.check("An exampel is is hear.", progress), progress)
        return self

    @functools.cached_property
    def non_words(self) -> NonWords:
        main: list[Words] = [self.english] if self.checks_english else []
        own = (
            [listed_words(self.personal)]
            if self.personal or not (main or self.dictionaries)
            else []
        )
        corpora = filter(None, (self.corpus, self.model.known_words if self.model else None))
        return NonWords(self.english, [*main, *self.dictionaries, *own], list(corpora))

    @property
    def members(self) -> list[Member]:
        """The models for words: the general ones, one for all other lists, and the user's."""
        return [*(self.english.members if self.checks_english else ()), *self._own_members]

    @property
    def predictors(self) -> list[Member]:
        return [*(self.english.predictors if self.checks_english else ()), *self._own_members]

    @property
    def chinese_members(self) -> list[Member]:
        return chinese_members(self.chinese, self.model) if self.chinese else []

    @functools.cached_property
    def _own_members(self) -> list[Member]:
        lists = [one for one in self.non_words.lexicons if one is not self.english.lexicon]
        members = []
        if words := [key for lexicon in lists for key in lexicon.keys]:
            shares = np.exp(np.concatenate([lexicon.log_priors for lexicon in lists]).astype(float))
            model = unigram_model(self.english.members[-1].model.reading, words, shares)
            weight = min(shares.sum(), _LISTS_WEIGHT) if self.checks_english else 1
            members.append(Member(model, weight))
        return members + _chosen(self.model)

    def _check_batch(self, paragraphs: list[str]) -> tuple[list[str], list[list[Finding]]]:
        text = "\0\0".join(markup.without_inline(one.replace("\0", " ")) for one in paragraphs)
        tokens, found = Tokens.of(text), []
        if self.checks_english or self.dictionaries:
            found = list(self.non_words.find(tokens))
        if self.checks_english:
            red = {place for one in found for place in range(one.start - 1, one.end + 2)}
            blue = wrong_in_context(self.english, tokens, self.members)
            found += [one for one in blue if one.start not in red and one.end not in red]
        if self.chinese:
            found += wrong_characters(self.chinese, tokens, self.chinese_members)
        starts = list(accumulate((len(one) + 2 for one in paragraphs), initial=0))
        each: list[list[Finding]] = [[] for _ in paragraphs]
        for one in sorted(found, key=lambda one: one.start):
            place = bisect.bisect(starts, one.start) - 1
            each[place].append(one.moved(-starts[place]))
        return paragraphs, each

    @functools.cached_property
    def _chinese_words(self) -> frozenset[str]:
        lists = (key for one in self.dictionaries for key in one.lexicon.keys)
        return frozenset(filter(HAN.search, (*self.personal, *lists)))

    def _is_personal(self, finding: Finding, text: str) -> bool:
        """Whether a Chinese character lies in one of the user's own words."""
        if finding.kind is not Kind.CHARACTER or not self._chinese_words:
            return False
        starts, ends = (
            range(max(finding.start - 8, 0), finding.end),
            range(finding.end, finding.end + 9),
        )
        return any(text[a:b] in self._chinese_words for a in starts for b in ends)


def terms_of(corpus: Corpus, progress: Progress) -> Vocabulary:
    return Reading(corpus.token_settings, View()).vocabulary(corpus, progress)[0]


def chinese_members(chinese: Chinese, model: LanguageModel | None) -> list[Member]:
    return [*chinese.members, *_chosen(by_characters(model) if model else None)]


def _chosen(model: LanguageModel | None) -> list[Member]:
    """The user's model has a say in proportion to its text, so a small one cannot do harm."""
    if not model:
        return []
    return [
        Member(model, min(max(model.evidence / _GENERAL_EVIDENCE, _LEAST_WEIGHT), _MOST_WEIGHT))
    ]


def _with_returns(text: str, findings: list[Finding]) -> list[Finding]:
    """From places in a text whose lines end in LF, to those where some end in CR LF."""
    ends = [found.start() - n for n, found in enumerate(re.finditer("\r\n", text))]
    spans = ([at + bisect.bisect_left(ends, at) for at in (one.start, one.end)] for one in findings)
    return [
        dataclasses.replace(one, start=start, end=end, word=text[start:end])
        for one, (start, end) in zip(findings, spans, strict=True)
    ]


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    for found in _PARAGRAPH.finditer(text):
        long = found.end() - found.start() > _LONGEST_PARAGRAPH
        for part in _SENTENCE_END.finditer(text, *found.span()) if long else [found]:
            yield part.start(), part[0]


def _batches(paragraphs: list[str]) -> list[list[str]]:
    spans = batches(offsets_of(list(map(len, paragraphs))), _CHARACTERS_PER_BATCH)
    return [paragraphs[first:end] for first, end in spans]

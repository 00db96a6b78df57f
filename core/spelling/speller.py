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
from core.pretrained.reference import Pretrained
from core.progress import Progress
from core.spelling import markup
from core.spelling.chinese.by_words import by_characters
from core.spelling.chinese.characters import wrong_characters
from core.spelling.chinese.general import Chinese
from core.spelling.chinese.reranking import reranked_characters
from core.spelling.context import apart_from
from core.spelling.dictionaries import Dictionary, listed_words
from core.spelling.english.general import English
from core.spelling.english.real_words import wrong_in_context
from core.spelling.english.reranking import reranked_words
from core.spelling.findings import Finding, Kind, is_curly
from core.spelling.non_words import NonWords, Words
from core.spelling.reranker import Reranker, sentences_of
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
_CHARACTERS_PER_RERANKING = 400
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
    reranker: Reranker | None = None

    def check(
        self,
        text: str,
        progress: Progress,
        suffix: str = "",
        known: Known | None = None,
        first: tuple[int, int] | None = None,
    ) -> list[Finding]:
        """All findings, in order. Those in the span `first` are published before the rest.

        What is found goes into `known` at once, so a cancelled run is not wasted. Sentences that
        `rerank` has been through get the findings that it left them with.
        """
        if "\r\n" in text:
            return _with_returns(text, self.check(text.replace("\r\n", "\n"), progress, suffix))
        known = {} if known is None else known
        paragraphs = list(_paragraphs(markup.without_blocks(text, suffix)))
        size = _CHARACTERS_PER_RERANKING if self._is_slow else _CHARACTERS_PER_BATCH
        style = {"curly": is_curly(text)}

        def check(some: list[tuple[int, str]], progress: Progress) -> list[Finding]:
            new = list(dict.fromkeys(part for _, part in some if part not in known))
            for batch, found in progress.stream(self._check_batch, _batches(new, size)):
                known.update(zip(batch, found, strict=True))
            recall = self.reranker.recall if self.reranker else lambda _, found: found
            placed = (
                one.moved(at, **style) for at, part in some for one in recall(part, known[part])
            )
            return [one for one in placed if not self._is_personal(one, text)]

        if first:
            progress.publish(check(_within(paragraphs, first), progress.part(0, 0)))
        findings = check(paragraphs, progress)
        for gone in known.keys() - {part for _, part in paragraphs}:
            del known[gone]
        return findings

    def rerank(
        self, text: str, progress: Progress, suffix: str = "", span: tuple[int, int] | None = None
    ) -> bool:
        """Let the masked models go through the new sentences of a text, or of a span of it.

        It publishes None as each batch is done, and says whether there was any.
        """
        if not (reranker := self.reranker):
            return False
        paragraphs = list(_paragraphs(markup.without_blocks(text.replace("\r\n", "\n"), suffix)))
        sentences = [
            (at + start, sentence)
            for at, part in _within(paragraphs, span)
            for start, sentence in sentences_of(part)
        ]
        new = reranker.unseen(sentence for _, sentence in _within(sentences, span))
        groups = _batches(new, _CHARACTERS_PER_RERANKING)
        for done, batch in enumerate(groups):
            part = progress.part(done / len(groups), (done + 1) / len(groups))
            part.update(0)
            tokens = _tokens_of(batch)
            found = self._look_again(reranker, tokens, self._find(tokens), part)
            reranker.remember(zip(batch, _shared_out(batch, found), strict=True))
            progress.publish(None)
        return bool(new)

    def proofread(
        self, text: str, progress: Progress, suffix: str = "", known: Known | None = None
    ) -> list[Finding]:
        """All findings, with their candidates as all models rank them."""
        share = 0.9 if self.reranker else 0
        self.rerank(text, progress.part(0, share), suffix)
        rest = progress.part(share, 1)
        return self.correct(self.check(text, rest.part(0, 0.6), suffix, known), rest.part(0.6, 1))

    def correct(self, findings: Sequence[Finding], progress: Progress) -> list[Finding]:
        """The findings, each with its ranked candidates."""

        def correct(first: int) -> list[Finding]:
            return self.non_words.correct(red[first : first + size], self.members)

        def waits(finding: Finding) -> bool:
            return finding.kind is Kind.NON_WORD and not finding.reranker

        red, size = list(filter(waits, findings)), 1 if self._is_slow else _FINDINGS_PER_BATCH
        parts = progress.map(correct, range(0, len(red), size))
        corrected = (one for batch in parts for one in batch)
        return [next(corrected) if waits(one) else one for one in findings]

    def warmed(self, progress: Progress) -> Speller:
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

    @property
    def _is_slow(self) -> bool:
        """Then it works in small batches, since a batch cannot be cancelled."""
        return isinstance(self.model, Pretrained)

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
        return paragraphs, _shared_out(paragraphs, self._find(_tokens_of(paragraphs)))

    def _find(self, tokens: Tokens) -> list[Finding]:
        found = []
        if self.checks_english or self.dictionaries:
            found = list(self.non_words.find(tokens))
        if self.checks_english:
            found += apart_from(found, wrong_in_context(self.english, tokens, self.members))
        if self.chinese:
            found += wrong_characters(self.chinese, tokens, self.chinese_members)
        return found

    def _look_again(
        self, reranker: Reranker, tokens: Tokens, found: list[Finding], progress: Progress
    ) -> list[Finding]:
        words = [one for one in found if one.kind is not Kind.CHARACTER]
        characters = [one for one in found if one.kind is Kind.CHARACTER]
        if reranker.english and self.checks_english:
            words = reranked_words(
                reranker.english, self.non_words, self.members, tokens, words, progress
            )
        if reranker.chinese and self.chinese:
            characters = reranked_characters(
                reranker.chinese, self.chinese, self.chinese_members, tokens, progress
            )
        return words + characters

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


def _within(parts: list[tuple[int, str]], span: tuple[int, int] | None) -> list[tuple[int, str]]:
    return [(at, part) for at, part in parts if not span or span[0] - len(part) <= at <= span[1]]


def _tokens_of(parts: list[str]) -> Tokens:
    return Tokens.of("\0\0".join(markup.without_inline(one.replace("\0", " ")) for one in parts))


def _shared_out(parts: list[str], found: list[Finding]) -> list[list[Finding]]:
    """From findings in `_tokens_of` some parts, to those of each part."""
    starts = list(accumulate((len(one) + 2 for one in parts), initial=0))
    each: list[list[Finding]] = [[] for _ in parts]
    for one in sorted(found, key=lambda one: one.start):
        place = bisect.bisect(starts, one.start) - 1
        each[place].append(one.moved(-starts[place]))
    return each


def _batches(paragraphs: list[str], size: int) -> list[list[str]]:
    spans = batches(offsets_of(list(map(len, paragraphs))), size)
    return [paragraphs[first:end] for first, end in spans]

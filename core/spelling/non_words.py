"""Finding strings that are not words, and what the writer may have meant by them."""

import dataclasses
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

import numpy as np

from core.lm.mixture import Member
from core.lm.protocol import END
from core.lm.unknown import spelling_log_probability
from core.spelling.context import in_context, ranked
from core.spelling.english.general import English
from core.spelling.english.real_words import ADDED_SPACE
from core.spelling.findings import Candidate, Cause, Finding, Kind
from core.spelling.letters import unaccented
from core.spelling.lexicon import Lexicon
from core.spelling.markup import OPAQUE
from core.spelling.tokens import Tokens
from core.text.forms import is_word, plain
from core.text.vocabulary import Vocabulary

POWER = 0.75  # of the context's probability, since the models are rough
POWER_ALONE = 0.57  # of a word's frequency where it has no context, as fitted on lists of words
LONGEST_WORD = 40

_ENGLISH = re.compile(r"[A-Za-z][A-Za-z']+")
_NOT_PROSE = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]")  # camelCase, URLs
_HELD_SHIFT = re.compile(r"[A-Z]{2}[a-z]{2,}|THe")
_PREFIXES = frozenset(
    {"anarcho", "de", "eco", "geo", "intra", "neo", "pre", "proto", "socio", "un", "vis"}
)
_SUFFIXES = frozenset(
    {"hearted", "natured", "haired", "sighted", "olds", "seater", "eared", "lipped", "willed"}
)
_RANKED_IN_CONTEXT = 12
_WORST_CHANNEL = -36.0  # past it, a candidate is a wild guess
_LOST_SPACE, _ANOTHER_SPACE = -8.0, -3.0
_RAREST_PART = math.log(5e-6)
_NEW_WORDS = 0.02  # the share of running text that is names and terms
_CAPITAL_ODDS = {True: 8, False: 0.5}  # for a misspelling, by whether its capital is called for
_ATTESTED_ODDS = 100  # past these odds that a listed string is meant as typed, nothing replaces it
_HABIT = 10  # each repeat in a corpus, up to three, makes a string this much likelier a term
_NEAR = -13.0  # ln P(typed | word)
_SAFE_CHANNEL, _SAFE_POSTERIOR = -22.0, 0.25
_SAFE_ODDS = {"word": 0.1, "opening": 8, "name": 100}  # for a slip, against a new word
_RARE_WORD = 2e-10  # what a rare term has of running text, however oddly it is spelt
_LITTLE_WORD = -7.0  # ln P; a lost space is likely only beside a word this common
_EVERYDAY = 5e-6  # a string this common is meant as typed, like the von of a name
_CLIPPED = frozenset({"tis", "twas", "em", "til"})
_MOST_CACHED = 50_000


class Words(Protocol):
    """A dictionary."""

    @property
    def lexicon(self) -> Lexicon: ...

    def __contains__(self, word: str) -> bool: ...


class NonWords:
    def __init__(
        self, english: English, dictionaries: Sequence[Words], corpora: Sequence[Vocabulary]
    ) -> None:
        """English is one of the `dictionaries` if it is to be checked. `corpora` give terms."""
        self.english, self.dictionaries, self.corpora = english, dictionaries, corpora
        others = (one.lexicon.keys for one in dictionaries if one is not english)
        self._letters = frozenset(
            "".join(key for keys in others for key in keys[:: 1 + len(keys) // 20_000])
        )
        self._terms = [_terms_of(corpus, english) for corpus in corpora]
        self._options: dict[str, list[Candidate]] = {}
        self._verdicts: dict[tuple[str, bool], bool] = {}

    @property
    def lexicons(self) -> list[Lexicon]:
        return [*(one.lexicon for one in self.dictionaries), *self._terms]

    def may_suggest(self, word: str) -> bool:
        key = word.lower()
        return any(key in one.lexicon.rows for one in self.dictionaries) or (
            word.isalpha() and self._is_term(word)
        )

    def usual_form(self, word: str) -> str:
        key = word.lower()
        return next((one.words[one.rows[key]] for one in self.lexicons if key in one.rows), word)

    def find(self, tokens: Tokens) -> Iterator[Finding]:
        unknown = [
            self._is_checked(word) and not any(word in one for one in self.dictionaries)
            for word in tokens.words
        ]
        self._look_for(
            w for w, new in zip(tokens.words, unknown, strict=True) if new and not w.islower()
        )
        joined = -1
        for at in np.flatnonzero(np.array(unknown)[tokens.ids]).tolist():
            key = tokens.word(at), bool(tokens.openings[at])
            if (misspelt := self._verdicts.get(key)) is None:
                misspelt = self._verdicts[key] = self._is_misspelt(*key)
            if misspelt and at > joined and not _is_excused(tokens, at):
                first, whole = self._rejoined(tokens, at, joined)
                joined = first + bool(whole)
                yield Finding.at(tokens, first, joined + 1, Kind.NON_WORD, *whole)

    def correct(self, findings: Sequence[Finding], members: Sequence[Member]) -> list[Finding]:
        self._look_for(plain(one.word) for one in findings if not one.candidates)
        listed = [
            dataclasses.replace(one, candidates=one.candidates or self._offers(plain(one.word)))
            for one in findings
        ]
        alone = [not members or not any(map(is_word, one.before + one.after)) for one in listed]
        placed = iter(
            in_context(members, [f for f, a in zip(listed, alone, strict=True) if not a], POWER)
        )
        found = (
            ranked(dataclasses.replace(f, alone=True), f.candidates or (), POWER_ALONE)
            if a
            else next(placed)
            for f, a in zip(listed, alone, strict=True)
        )
        return [dataclasses.replace(one, safe=self.is_safe(one)) for one in found]

    def _offers(self, typed: str) -> tuple[Candidate, ...]:
        """Without a corpus's own typos."""
        return tuple(one for one in self.options(typed) if all(map(self.may_suggest, one.words)))

    def slips(self, typed: str, words: Iterable[str]) -> list[Candidate]:
        """Those of some proposed words that may be offered for a string, in their usual case."""
        usual = {self.usual_form(word): None for word in words if self.may_suggest(word)}
        known = [word for word in usual if word != typed]
        channel = (
            self.english.channel.log_probabilities([typed] * len(known), known) if known else ()
        )
        return [
            Candidate((word,), Cause.SLIP, float(score))
            for word, score in zip(known, channel, strict=True)
            if score > _WORST_CHANNEL
        ]

    def options(self, typed: str) -> list[Candidate]:
        """The best candidates without context, which have ln P(word) in its place."""
        known = self._options.get(typed)
        return self._look_for([typed], again=True)[typed] if known is None else known

    def _look_for(self, strings: Iterable[str], again: bool = False) -> dict[str, list[Candidate]]:
        """In one batch, which is faster than one by one."""
        found: dict[str, list[Candidate]] = {
            s: [] for s in strings if again or s not in self._options
        }
        near = [
            (typed, lexicon, row)
            for typed in found
            for lexicon in self.lexicons
            for row in lexicon.near(typed.lower()).tolist()
        ]
        if near:
            words = [lexicon.words[row] for _, lexicon, row in near]
            channel = self.english.channel.log_probabilities([one[0] for one in near], words)
            for (typed, lexicon, row), word, score in zip(
                near, words, channel.tolist(), strict=True
            ):
                if score > _WORST_CHANNEL and word != typed:
                    prior = float(lexicon.log_priors[row])
                    found[typed].append(Candidate((word,), Cause.SLIP, score, prior))
        for typed, options in found.items():
            options += self._run_together(typed.lower())
            options.sort(key=lambda one: -one.log_channel - POWER_ALONE * one.log_context)
            distinct = {" ".join(one.words).lower(): one for one in reversed(options)}
            options[:] = [one for one in options if distinct[" ".join(one.words).lower()] is one]
            del options[_RANKED_IN_CONTEXT:]
        if len(self._options) > _MOST_CACHED:
            self._options, self._verdicts = {}, {}
        self._options.update(found)
        return found

    def _run_together(self, typed: str) -> list[Candidate]:
        """The likeliest cuts into common words."""
        lexicon = self.lexicons[0]
        cuts: dict[int, list[Candidate]] = {
            0: [Candidate((), Cause.SPACE, _LOST_SPACE - 2 * _ANOTHER_SPACE)]
        }
        for end in range(1, len(typed) + 1):
            longer = [
                Candidate(
                    (*cut.words, lexicon.words[row]),
                    Cause.SPACE,
                    cut.log_channel + _ANOTHER_SPACE,
                    cut.log_context + prior,
                )
                for start, some in cuts.items()
                if (row := lexicon.rows.get(typed[start:end])) is not None
                and (end - start > 1 or typed[start] in "ai")
                and (prior := float(lexicon.log_priors[row])) > _RAREST_PART
                for cut in some
            ]
            if longer:
                cuts[end] = sorted(longer, key=lambda one: -one.log_channel - one.log_context)[:2]
        most = 2 + len(typed) // 6
        return [one for one in cuts.get(len(typed), []) if 1 < len(one.words) <= most]

    def _rejoined(self, tokens: Tokens, at: int, taken: int) -> tuple[int, list[Candidate]]:
        """If it is half of a word, where that word begins, and the word."""
        lexicon = self.dictionaries[0].lexicon
        for first in (at, at - 1):
            row = lexicon.rows.get((tokens.word(first) + tokens.word(first + 1)).lower())
            if row is None or first <= taken or tokens.gap(first) != " ":
                continue
            apart = sum(self._log_share(tokens.word(i)) for i in (first, first + 1))
            if lexicon.log_priors[row] + ADDED_SPACE > apart:
                return first, [Candidate((lexicon.words[row],), Cause.SPACE, ADDED_SPACE)]
        return at, []

    def _log_share(self, word: str) -> float:
        """ln P of meeting a string in running text, as a word or as a misspelling."""
        for lexicon in self.lexicons:
            if (row := lexicon.rows.get(word.lower())) is not None:
                return float(lexicon.log_priors[row])
        return math.log(self._as_error(word) + self._as_new(word))

    def _as_error(self, word: str) -> float:
        return sum(math.exp(one.log_channel + one.log_context) for one in self._rivals(word))

    def _as_new(self, word: str) -> float:
        return _NEW_WORDS * math.exp(spelling_log_probability(word.lower()))

    def _rivals(self, word: str) -> Iterator[Candidate]:
        """The candidates that the dictionaries have, and not the corpora alone."""
        for one in self.options(word):
            if one.cause is Cause.SPACE or any(
                one.words[0] in known for known in self.dictionaries
            ):
                yield one

    def _is_attested(self, word: str) -> bool:
        """Whether the general frequency list has it far more often than slips would explain."""
        share = self.english.other_frequencies.get(word.lower(), 0)
        return share > _ATTESTED_ODDS * self._as_error(word)

    def _is_held_shift(self, word: str) -> bool:
        """As in THis."""
        return bool(_HELD_SHIFT.fullmatch(word)) and word.lower() in self.english.accepted

    def _is_checked(self, word: str) -> bool:
        if self._is_held_shift(word):
            return True
        if len(word) > LONGEST_WORD or _NOT_PROSE.search(word):
            return False
        if self._letters and word.replace("'", "").isalpha() and len(word) > 1:
            return set(word.lower()) <= self._letters or word.isascii()
        return bool(_ENGLISH.fullmatch(unaccented(word))) and (word.isascii() or word[0].islower())

    def _is_misspelt(self, word: str, opens_sentence: bool) -> bool:
        if self._is_held_shift(word):
            return True
        if self._is_term(word):
            return False
        if word[0].islower():
            return True
        # With a capital it may be a name or an acronym: is that likelier than a misspelling?
        as_name = self.english.other_frequencies.get(word.lower().removesuffix("'s"), 0)
        as_name += self._as_new(word)
        return any(
            math.exp(one.log_channel + one.log_context)
            * _CAPITAL_ODDS[opens_sentence or one.words[0][0].isupper()]
            > as_name
            for one in self.options(word)
            if len(one.words) == 1
        )

    def _count(self, word: str) -> int:
        forms = (word, word.lower(), word.lower().removesuffix("'s"))
        places = ((c, c.index[form]) for c in self.corpora for form in forms if form in c)
        return max((int(corpus.counts[place]) for corpus, place in places), default=0)

    def _is_term(self, word: str) -> bool:
        """Whether a corpus has it too often, or too far from any word, for it to be a typo."""
        count = self._count(word)
        if count and self._is_attested(word):
            return True
        if count < 2:
            return False
        typos = 0.0
        for one in self.options(word):
            if (other := " ".join(one.words)).lower() != word.lower():
                # A long word has no near neighbours by chance, so a far rarer one is its typo.
                near = len(word) > 6 and one.log_channel > _NEAR
                typos += self._count(other) * (0.1 if near else 20 * math.exp(one.log_channel))
        as_term = self._as_new(word) * _HABIT ** min(count - 1, 3)
        return count > typos and as_term > self._as_error(word)

    def is_safe(self, finding: Finding) -> bool:
        """Whether it is surely a slip, and no name or term, and one correction stands out."""
        word, first = plain(finding.word), next(iter(finding.suggestions), None)
        if not first or first.posterior < _SAFE_POSTERIOR or first.log_channel < _SAFE_CHANNEL:
            return False
        share = self._log_share
        if _letters(finding.fix) == _letters(word):  # only spaces, apostrophes or a capital change
            if len(first.words) > 1:
                name = word[0].isupper() and len(first.words) > 2  # not "Honor at us"
                return not name and max(map(share, first.words)) > _LITTLE_WORD
            return len(word) > 3 or not finding.fix.isupper()
        as_slip = math.exp(first.log_channel + sum(map(share, first.words)))
        listed = self.english.other_frequencies.get(word.lower(), 0)
        odds = _SAFE_ODDS["word"]
        if word[0].isupper():
            opening = finding.before[-1:] == (END,) and first.words[0].islower()
            odds = _SAFE_ODDS["opening" if opening else "name"]
        attested = listed > min(_ATTESTED_ODDS / 2 * as_slip, _EVERYDAY)
        return not attested and as_slip > max(odds * self._as_new(word), _RARE_WORD)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _terms_of(corpus: Vocabulary, english: English) -> Lexicon:
    """The corpus's repeated words that English lacks."""
    repeated = corpus.usual[: np.count_nonzero(corpus.counts > 1)]
    rows = {
        word.lower(): row
        for row, word in reversed(list(enumerate(repeated)))
        if word.isalpha() and word[0] < "\u0590" and word.lower() not in english.lexicon.rows
    }
    shares = corpus.counts[list(rows.values())] / max(corpus.counts.sum(), 1_000_000)
    return Lexicon([repeated[row] for row in rows.values()], np.log(shares))


def _is_excused(tokens: Tokens, at: int) -> bool:
    """Whether what touches it makes it part of a longer word."""
    (start, end), word = tokens.span(at, at + 1), tokens.word(at).lower()
    before, after = tokens.text[max(start - 1, 0) : start], tokens.text[end : end + 1]
    return tokens.is_part(start, end) or (
        (word in _PREFIXES and "-" in (before, after))
        or (word in _SUFFIXES and before == "-")
        or (len(word) < 4 and before == OPAQUE)  # the $n$th
        or (word in _CLIPPED and before in ("'", "’"))
        or (word.endswith("in") and after in ("'", "’"))  # nothin'
    )

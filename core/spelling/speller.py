"""Finding strings that are not words, and ranking what the writer may have meant."""

import functools
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.lm.mixture import Member, mixed_scores
from core.lm.protocol import LanguageModel
from core.lm.unknown import spelling_log_probability
from core.progress import Progress
from core.spelling.channel import Channel, unaccented
from core.spelling.correction import CONTEXT_POWER, Candidate, Correction, Finding
from core.spelling.english import Language, english
from core.text.corpus import Token
from core.text.forms import is_word, plain
from core.text.ranking import best
from core.text.settings import TokenSettings
from core.text.tokenizer import tokenize

_CHECKED = re.compile(r"[A-Za-z][A-Za-z']+")
_NOT_PROSE = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]")  # camelCase, URLs
_CHUNK = 200
_CHUNK_START, _CHUNK_END = (
    re.compile(rf"[!-~’]{{0,{_CHUNK}}}"),
    re.compile(r"(?<![!-~])[!-~]*\Z|\Z"),
)
_ADDRESS = re.compile(r"[/\\#@`=_]|www\.")
_WRAP = re.compile(r"-\r?\n")
_PREFIXES = frozenset(
    {"anarcho", "de", "eco", "geo", "intra", "neo", "pre", "proto", "socio", "un", "vis"}
)
_SUFFIXES = frozenset(
    {"hearted", "natured", "haired", "sighted", "olds", "seater", "eared", "lipped", "willed"}
)
_ATTESTED_ODDS = 100  # past these odds that a listed string is meant as typed, nothing replaces it
_LONGEST_WORD = 40
_WORDS_BEFORE, _WORDS_AFTER = 12, 2
_RANKED_IN_CONTEXT = 16
_WORST_COST = 35  # −ln P(typed | word); past it, a candidate is a wild guess
_SPLIT_FLOOR = math.log(5e-6)
_CHOSEN_MODEL_WEIGHT = 0.5
_NAME_SHARE = 0.02
_CAPITAL_ODDS = {True: 8, False: 0.5}  # for a misspelling, by whether its capital is called for


@dataclass(frozen=True, eq=False)
class Speller:
    language: Language
    channel: Channel

    def check(self, text: str, progress: Progress) -> list[Finding]:
        """The misspelt English words. Addresses, numbers, code and other scripts are left alone."""
        findings = []
        verdicts: dict[tuple[str, bool], bool] = {}
        for sentence in tokenize(text, TokenSettings()):
            progress.check()
            opening = next((i for i, token in enumerate(sentence) if is_word(token.text)), 0)
            for i, token in enumerate(sentence):
                key = token.text, i == opening
                if key not in verdicts:
                    verdicts[key] = self._is_misspelt(plain(token.text), i == opening)
                if verdicts[key] and not _is_excused(text, token):
                    before = tuple(t.text for t in sentence[max(i - _WORDS_BEFORE, 0) : i])
                    after = tuple(
                        t.text[:_LONGEST_WORD] for t in sentence[i + 1 : i + 1 + _WORDS_AFTER]
                    )
                    findings.append(Finding(token.start, token.end, token.text, before, after))
        return findings

    def correct(self, finding: Finding, model: LanguageModel | None = None) -> Correction:
        """Rank by P(typed | word) × P(word | context). A model given joins the general ones."""
        typed = plain(finding.word).lower()
        words, channel, frequencies = self._shortlist(typed)
        if not words:
            return Correction(finding, typed, [], self.channel)
        members = self.language.members
        if model:
            members += (Member(model, _CHOSEN_MODEL_WEIGHT),)
        texts = [_styled(word, finding) for word in words]
        phrases = [(*text.split(" "), *finding.after) for text in texts]
        context = mixed_scores(members, finding.before, phrases)
        scores = channel + CONTEXT_POWER * context
        posteriors = np.exp(scores - np.logaddexp.reduce(scores))
        candidates = [
            Candidate(texts[i], words[i].lower(), channel[i], context[i], float(posteriors[i]))
            for i in best(scores, len(scores))
        ]
        as_error = np.exp(channel + frequencies).sum()
        attested = self.language.other_frequencies.get(typed, 0) > _ATTESTED_ODDS * as_error
        safe = " " in candidates[0].word or not attested
        return Correction(finding, typed, candidates, self.channel, safe)

    def correct_all(
        self, text: str, model: LanguageModel | None, progress: Progress
    ) -> list[Correction]:
        findings, corrections = self.check(text, progress), []
        for done, finding in enumerate(findings):
            progress.update(done / len(findings))
            corrections.append(self.correct(finding, model))
        return corrections

    def _is_misspelt(self, word: str, opens_sentence: bool) -> bool:
        if word in self.language.lexicon or len(word) > _LONGEST_WORD:
            return False
        if not _CHECKED.fullmatch(unaccented(word)) or _NOT_PROSE.search(word):
            return False
        if word[0].islower():
            return True
        if not word.isascii():
            return False
        # With a capital it may be a name or an acronym: is that likelier than a misspelling?
        typed = word.lower()
        as_name = self.language.other_frequencies.get(typed.removesuffix("'s"), 0)
        as_name += _NAME_SHARE * math.exp(spelling_log_probability(typed))
        return any(
            math.exp(channel + frequency) * (_CAPITAL_ODDS[opens_sentence or other[0].isupper()])
            > as_name
            for other, channel, frequency in zip(*self._shortlist(typed), strict=True)
            if " " not in other
        )

    @functools.cached_property
    def _shortlist(
        self,
    ) -> "functools._lru_cache_wrapper[tuple[list[str], np.ndarray, np.ndarray]]":
        return functools.lru_cache(maxsize=20_000)(self._draw_up_shortlist)

    def _draw_up_shortlist(self, typed: str) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The best candidates without context, with ln P(typed | word) and ln P(word)."""
        lexicon = self.language.lexicon
        rows = lexicon.near(typed)
        words = [lexicon.words[row] for row in rows.tolist()]
        priors = lexicon.log_frequencies[rows].tolist()
        for cut in range(1 if typed[0] in "ai" else 2, len(typed) - 1):  # two words run together
            found = lexicon.row(typed[:cut]), lexicon.row(typed[cut:])
            halves = [row for row in found if row is not None]
            if len(halves) == 2 and lexicon.log_frequencies[halves].min() > _SPLIT_FLOOR:
                words.append(" ".join(lexicon.words[row] for row in halves))
                priors.append(lexicon.log_frequencies[halves].sum())
        channel = self.channel.log_probabilities(typed, [word.lower() for word in words])
        frequencies = np.array(priors)
        chosen = best(channel + CONTEXT_POWER * frequencies, _RANKED_IN_CONTEXT)
        chosen = chosen[-channel[chosen] < _WORST_COST]
        return [words[i] for i in chosen], channel[chosen], frequencies[chosen]


def english_speller(cache: Path, progress: Progress) -> Speller:
    speller = Speller(english(cache, progress), Channel.load())
    speller.correct_all("An exampel.", None, progress)  # so that no user waits for the kernels
    return speller


def apply(text: str, corrections: list[Correction]) -> str:
    """The text with the first suggestion in place of each misspelling, where that is safe."""
    parts: list[str] = []
    at = 0
    for correction in corrections:
        if correction.safe:
            parts += text[at : correction.finding.start], correction.candidates[0].text
            at = correction.finding.end
    return "".join([*parts, text[at:]])


def _is_excused(text: str, token: Token) -> bool:
    """Whether what touches it makes it part of an address, of code, or of a longer word."""
    before = _CHUNK_END.search(text, max(token.start - _CHUNK, 0), token.start)
    after = _CHUNK_START.match(text, token.end)
    assert before and after
    return bool(
        _ADDRESS.search(before[0] + token.text + after[0])
        or after[0].startswith("(")
        or (token.text.lower() in _PREFIXES and "-" in (after[0][:1], before[0][-1:]))
        or (before[0].endswith("-") and token.text.lower() in _SUFFIXES)
        or (token.text.endswith("in") and after[0].startswith(("'", "’")))  # nothin'
        or _WRAP.match(text, token.end)
        or text.endswith(("-\n", "-\r\n"), 0, token.start)
    )


def _styled(word: str, finding: Finding) -> str:
    """A word in the case of what was typed, and with the apostrophe used around it."""
    typed = finding.word
    if typed.isupper():
        word = word.upper()
    elif typed[0].isupper():
        word = word[0].upper() + word[1:]
    curly = any("’" in token for token in (typed, *finding.before, *finding.after))
    return word.replace("'", "’") if curly else word

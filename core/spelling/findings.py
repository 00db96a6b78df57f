"""What the checker marks, and the ranked corrections for it."""

import enum
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from core.messages import msg
from core.spelling.tokens import Tokens
from core.text.chinese import traditional

NEAR_CERTAIN = 0.995
_WORDS_BEFORE, _WORDS_AFTER = 8, 4
_MOST_SUGGESTED = 8


class Kind(enum.Enum):
    """Non-words are marked red, and all else blue."""

    NON_WORD = msg("Not a word")
    CONTEXT = msg("Wrong in context")
    DOUBLED = msg("Doubled word")
    SPLIT = msg("Split word")
    CHARACTER = msg("Wrong character")


class Cause(enum.Enum):
    """How a candidate would have become what was typed."""

    NONE = msg("The text is right as it stands")
    SLIP = msg("A slip of the keys, or of spelling")
    CONFUSION = msg("How often such words are confused, by their letters, sounds and frequencies")
    ARTICLE = msg("“A” goes before a consonant's sound, and “an” before a vowel's")
    DOUBLING = msg("A word was typed twice")
    SPACE = msg("A space was lost or added")
    CHARACTER = msg("How often this character is written for that one, or for one of its sound")
    PINYIN = msg("How often these characters are read so")


class Candidate(NamedTuple):
    words: tuple[str, ...]  # in their usual case
    cause: Cause
    log_channel: float
    log_context: float = 0.0  # until it is ranked: its ln P without any context
    posterior: float = 0.0
    log_masked: float = 0.0  # by a masked model, with a mask in its place


class Powers(NamedTuple):
    """Those to which a candidate's probabilities are raised, since each model is rough."""

    context: float = 1.0
    channel: float = 1.0
    masked: float = 0.0

    def score(self, one: Candidate) -> float:
        """ln of what the posterior is a share of."""
        both = self.channel * one.log_channel + self.context * one.log_context
        return both + self.masked * one.log_masked


@dataclass(frozen=True)
class Finding:
    """Some text as typed, its place in code points, and the tokens around it in its sentence."""

    start: int
    end: int
    word: str
    kind: Kind
    before: tuple[str, ...]
    after: tuple[str, ...]
    candidates: tuple[Candidate, ...] | None = None  # best first; None until they are asked for
    powers: Powers = Powers()  # noqa: RUF009
    reranker: str = ""  # the name of the masked model that has ranked them, if one has
    alone: bool = False  # it had no context, so each candidate's frequency stood in for that
    safe: bool = False  # to correct unseen
    curly: bool = False  # the writer's apostrophe
    traditional: bool = False

    @classmethod
    def at(cls, tokens: Tokens, first: int, end: int, kind: Kind, *options: Candidate) -> Finding:
        start, stop = tokens.span(first, end)
        context = tokens.before(first, _WORDS_BEFORE), tokens.after(end - 1, _WORDS_AFTER)
        return cls(start, stop, tokens.text[start:stop], kind, *context, options or None)

    @property
    def key(self) -> object:
        """What Ignore knows it by: a non-word wherever it stands, and all else in this company."""
        word = self.word.lower()
        return word if self.kind is Kind.NON_WORD else (*self.before[-1:], word, *self.after[:1])

    @property
    def suggestions(self) -> list[Candidate]:
        """The candidates that are worth offering."""
        others = [one for one in self.candidates or () if one.cause is not Cause.NONE]
        return [
            one for one in others[:_MOST_SUGGESTED] if one.posterior >= 1e-4 or one is others[0]
        ]

    def text_of(self, candidate: Candidate) -> str:
        """A candidate in the writer's case, apostrophe and characters."""
        if self.kind is Kind.CHARACTER:
            text = "".join(candidate.words)
            return traditional(text) if self.traditional else text
        text, typed = " ".join(candidate.words), self.word
        if typed.isupper() and len(typed) > 1:
            text = text.upper()
        elif typed[0].isupper():
            text = text[0].upper() + text[1:]
        curly = "’" in typed or (self.curly and "'" not in typed)
        return text.replace("'", "’") if curly else text

    @property
    def fix(self) -> str:
        return self.text_of(self.suggestions[0]) if self.suggestions else ""

    def moved(self, by: int, **style: bool) -> Finding:
        twin = object.__new__(Finding)  # far faster than `replace`, and a book has thousands
        vars(twin).update(vars(self), start=self.start + by, end=self.end + by, **style)
        return twin


def is_curly(text: str) -> bool:
    """Whether the writer's apostrophe is ’."""
    return text.count("’") > text.count("'")


def apply(text: str, findings: Iterable[Finding]) -> str:
    """The text with the first suggestion in place of each finding, where that is safe."""
    parts: list[str] = []
    at = 0
    for finding in findings:
        if finding.safe:
            parts += text[at : finding.start], finding.fix
            at = finding.end
    return "".join([*parts, text[at:]])

"""Help while typing: the likeliest way to go on with a text, and corrections made unasked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.explanation import Explanation, Step, working
from core.lm.mixture import Member, mixed_scores, windows_of
from core.lm.protocol import END
from core.messages import msg
from core.progress import Progress
from core.spelling import markup
from core.spelling.findings import Finding, Kind, is_curly
from core.spelling.speller import Speller
from core.spelling.tokens import Tokens
from core.text.chinese import HAN, is_traditional, traditional
from core.text.forms import is_spaced, is_word

_CONTEXT_CHARACTERS = 300
_CONTEXT_WORDS = 12
_PROPOSED = 6
_CLOSING = '.,;:!?)"”'
_CONFIDENT, _FARTHEST = 0.9, -11.0  # a posterior, and ln P(typed | word)
_LEAST_NEXT, _LEAST_COMPLETION = 0.04, 0.25  # below these a guess would only distract


@dataclass(frozen=True)
class Prediction:
    rest: str  # to add to the text
    word: str
    members: Sequence[Member]
    context: tuple[str, ...]

    def explain(self) -> Explanation:
        words, window, first = windows_of([self.context], [(self.word,)])
        total = sum(member.weight for member in self.members)
        steps, terms = [], list[float]()
        for number, (model, weight) in enumerate(self.members, 1):
            value = math.exp(model.score_windows(words, window, first).item())
            steps.append(Step(msg("By model {number}", number=number), f"P{number}", "", value))
            terms += weight / total, value
        mixed = math.exp(mixed_scores(self.members, words, window, first).item())
        mean = working(" + ".join(["{} × {}"] * len(steps)), *terms)
        last = Step(msg("Their weighted mean"), f"P({self.word} | …)", mean, mixed)
        order = msg("The general models come first. One that you have chosen is the last.")
        return Explanation(
            msg("Probability of “{word}”", word=self.word), mixed, (*steps, last), notes=(order,)
        )


def predict(speller: Speller, text: str) -> Prediction | None:
    """None if nothing is likely enough. `text` is the line up to the caret."""
    text = markup.without_inline(text[-_CONTEXT_CHARACTERS:].replace("\0", " "))
    tokens = Tokens.of(text)
    last = len(tokens.ids) - 2
    if last < 1 or (not tokens.word(last)[0].isalpha() and text[-1] != " "):
        return None
    chinese, unfinished = (
        bool(HAN.match(text[-1])),
        text[-1] != " " and is_spaced(tokens.word(last)),
    )
    prefix = tokens.word(last) if unfinished else ""
    context = tokens.before(last, _CONTEXT_WORDS) + (() if unfinished else (tokens.word(last),))
    members = speller.chinese_members if chinese else speller.predictors
    if tokens.word(last) in ".!?" or (chinese and not speller.chinese):
        return None
    proposed = {
        one.word.lower(): one.word  # of several forms, that of the last model stays
        for model, _ in members
        for one in model.next_words(
            model.advance(model.start(), context[context[:1] == (END,) :]), prefix, _PROPOSED
        )
        if (HAN.match(one.word) if chinese else speller.non_words.may_suggest(one.word))
    }
    if not proposed:
        return None
    named = len(context) > 2 and context[-1].istitle() and len(context[-1]) > 3  # United States
    words = [
        word if chinese or (named and word.istitle()) else speller.non_words.usual_form(word)
        for word in proposed.values()
    ]
    chances = np.exp(
        mixed_scores(members, *windows_of([context] * len(words), [(word,) for word in words]))
    )
    word, chance = words[chances.argmax()], chances.max()
    if chance < (_LEAST_COMPLETION * chances.sum() if prefix else _LEAST_NEXT):
        return None
    rest = word[len(prefix) :]
    rest = rest.upper() if len(prefix) > 1 and prefix.isupper() else rest
    rest = traditional(rest) if chinese and is_traditional(text) else rest
    rest = rest.replace("'", "’") if is_curly(text) else rest
    return Prediction(rest, word, members, context) if rest else None


def autocorrection(speller: Speller, text: str, suffix: str, progress: Progress) -> Finding | None:
    """The non-word that ends a text, signs aside, if it is safe to correct unasked."""
    hidden = markup.without_blocks(text, suffix)
    start = max(hidden.rfind("\n") + 1, len(text) - _CONTEXT_CHARACTERS)
    line = hidden[start:]
    if any(line.count(sign) % 2 for sign in "`$") or line.rfind("{") > line.rfind("}"):
        return None  # it is inside markup that has not been closed yet
    end = len(line.rstrip(_CLOSING))
    last = [f for f in speller.check(line, progress) if f.end == end and f.kind is Kind.NON_WORD]
    for finding in speller.correct(last, progress):
        named = finding.word[0].isupper() and any(map(is_word, finding.before))
        best = finding.suggestions[0] if finding.safe and not named else None
        if best and best.posterior >= _CONFIDENT and best.log_channel > _FARTHEST:
            return finding.moved(start, curly=is_curly(text))
    return None

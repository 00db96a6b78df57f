"""What follows a typed text, by any language model."""

import unicodedata
from dataclasses import dataclass

from core.explanation import Explanation
from core.lm.protocol import END, LanguageModel, State, Suggestion
from core.lm.trail import Trail
from core.text.forms import is_spaced
from core.text.reading import Character, Fragment, Reading
from core.text.tokenizer import tokenize

_CONTEXT_CHARACTERS = 2000
_PROBE = "Aa"
_CLOSING = frozenset(".,;:!?)]%")
_OPENING = tuple("([$-")


@dataclass(frozen=True)
class Completion:
    """Suggestions to put after `text`, in place of the unfinished word `prefix` at its end."""

    model: LanguageModel
    text: str
    prefix: str
    state: State
    suggestions: list[Suggestion]

    def explain(self, word: str) -> Explanation:
        return self.model.explain(self.state, word)

    def accept(self, word: str) -> str:
        """The text, continued with a word."""
        return continued(self.text.removesuffix(self.prefix), word, self.model.reading)


def continued(text: str, word: str, reading: Reading) -> str:
    """A text with a word or a character after it, spaced as a writer would."""
    if isinstance(word, Fragment):
        return text + word
    if isinstance(word, Character) and word not in _CLOSING | {"-"} and not is_wide(word):
        return text + word
    if reading.tokens.pretokenized or is_spaced(word):
        joined = not reading.tokens.pretokenized and (
            text.endswith(_OPENING) or is_wide(text[-1:] or " ")
        )
        return f"{text.rstrip(' ')}{'' if joined else ' '}{word} ".lstrip(" ")
    if word == "-" or is_wide(word):
        return text.rstrip(" ") + word
    return f"{text.rstrip(' ')}{word} " if word in _CLOSING else text + word


def is_wide(word: str) -> bool:
    """Chinese and its punctuation need no space before them."""
    return unicodedata.east_asian_width(word[0]) in "WF"


def words_of(model: LanguageModel, text: str) -> list[str]:
    """The tokens of a text as the model reads them, with END after each finished sentence."""
    # The tokeniser can tell that a sentence has ended only by what follows, so we add a word.
    sentences = tokenize(f"{text[-_CONTEXT_CHARACTERS:]} {_PROBE}", model.reading.tokens)
    return [word for sentence in sentences for word in (*(t.text for t in sentence), END)][:-2]


def next_words(
    model: LanguageModel, text: str, top: int = 10, trail: Trail | None = None
) -> Completion:
    """The words that may follow, taking the last word as finished."""
    state = (trail or Trail()).state_after(model, words_of(model, text))
    return Completion(model, text, "", state, model.next_words(state, "", top))


def complete(
    model: LanguageModel, text: str, top: int = 10, trail: Trail | None = None
) -> Completion:
    """As `next_words`, but finish the last word if it looks unfinished.

    It does if no space follows it, and some longer word is likelier there than it is itself.
    """
    words, trail = words_of(model, text), trail or Trail()
    if words and is_spaced(words[-1]) and text.endswith(words[-1]) and not words[-1][0].isdigit():
        state = trail.state_after(model, words[:-1])
        suggestions = model.next_words(state, words[-1], top)
        form = model.reading.form
        if suggestions and form(suggestions[0].word) != form(words[-1]):
            if words[-1][0].isupper():
                suggestions = [Suggestion(w[0].upper() + w[1:], p) for w, p in suggestions]
            return Completion(model, text, words[-1], state, suggestions)
    return next_words(model, text, top, trail)

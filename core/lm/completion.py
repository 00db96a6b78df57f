"""What follows a typed text, by any language model."""

from dataclasses import dataclass

from core.explanation import Explanation
from core.lm.protocol import END, LanguageModel, State, Suggestion
from core.text.forms import is_spaced
from core.text.tokenizer import tokenize

_CONTEXT_CHARACTERS = 2000
_PROBE = "Aa"
_CLOSING = frozenset(".,;:!?)]%")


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
        text = self.text.removesuffix(self.prefix)
        if self.model.reading.tokens.pretokenized or is_spaced(word):
            return f"{text.rstrip(' ')} {word} ".lstrip(" ")
        if word in _CLOSING:
            return f"{text.rstrip(' ')}{word} "
        return text + word


def words_of(model: LanguageModel, text: str) -> list[str]:
    """The tokens of a text as the model reads them, with END after each finished sentence."""
    # The tokeniser can tell that a sentence has ended only by what follows, so we add a word.
    sentences = tokenize(f"{text[-_CONTEXT_CHARACTERS:]} {_PROBE}", model.reading.tokens)
    return [word for sentence in sentences for word in (*(t.text for t in sentence), END)][:-2]


def next_words(model: LanguageModel, text: str, top: int = 10) -> Completion:
    """The words that may follow, taking the last word as finished."""
    state = model.advance(model.start(), words_of(model, text))
    return Completion(model, text, "", state, model.next_words(state, "", top))


def complete(model: LanguageModel, text: str, top: int = 10) -> Completion:
    """As `next_words`, but finish the last word if it looks unfinished.

    It does if no space follows it, and some longer word is likelier there than it is itself.
    """
    words = words_of(model, text)
    if words and is_spaced(words[-1]) and text.endswith(words[-1]) and not words[-1][0].isdigit():
        state = model.advance(model.start(), words[:-1])
        suggestions = model.next_words(state, words[-1], top)
        form = model.reading.form
        if suggestions and form(suggestions[0].word) != form(words[-1]):
            if words[-1][0].isupper():
                suggestions = [Suggestion(w[0].upper() + w[1:], p) for w, p in suggestions]
            return Completion(model, text, words[-1], state, suggestions)
    return next_words(model, text, top)

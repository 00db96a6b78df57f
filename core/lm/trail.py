"""Reading a text again and again as it is typed, without going over what has not changed."""

from collections.abc import Sequence

from core.lm.protocol import LanguageModel, State

_KEPT = 8


class Trail:
    """The states that one caller last reached. Each is a network's memory or attention cache."""

    def __init__(self) -> None:
        self._stops: list[tuple[LanguageModel, tuple[str, ...], State]] = []

    def state_after(self, model: LanguageModel, words: Sequence[str]) -> State:
        words = tuple(words)
        stops = [s for s in self._stops if s[0] is model and words[: len(s[1])] == s[1]]
        _, read, state = stops[-1] if stops else (model, (), model.start())
        for end in (len(words) - 1, len(words)):  # the last word may yet change
            if end > len(read):
                read, state = words[:end], model.advance(state, words[len(read) : end])
                stops.append((model, read, state))
        self._stops = stops[-_KEPT:]
        return state

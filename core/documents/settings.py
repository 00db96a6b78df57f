"""What the user chooses for term weights."""

from dataclasses import dataclass

from core.messages import msg
from core.settings import Settings, setting
from core.text.settings import WORDS_ONLY, View


@dataclass(frozen=True)
class DocumentSettings(Settings):
    weighting: str = setting(
        "tfidf",
        msg("Weighting"),
        msg("How a term's weight in a document is worked out."),
        choices={"tfidf": msg("TF-IDF")},
    )
    view: View = WORDS_ONLY

    def memory(self, tokens: int, types: int, letters: int) -> int:
        return 36 * tokens + 300 * types

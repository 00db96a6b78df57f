"""What the user chooses for word vectors."""

import dataclasses
from dataclasses import dataclass

from core.messages import msg
from core.settings import Settings, setting
from core.text.settings import WORDS_ONLY, View

METHODS = {
    "skipgram": msg("Skip-gram"),
    "cbow": msg("CBOW"),
    "preceding": msg("Preceding words"),
    "glove": msg("GloVe"),
    "svd": msg("SVD"),
}
PREDICTING = ("skipgram", "cbow", "preceding")
MOST_DIMENSIONS = 4096
MOST_SOFTMAX_WORDS = 5000

_TOKENS_TO_SEE = 25_000_000
_SOFTMAX_SCORES = 300_000_000  # that an automatic run works out


@dataclass(frozen=True)
class EmbeddingSettings(Settings):
    method: str = setting(
        "skipgram",
        msg("Method"),
        msg(
            "Skip-gram predicts the words around a word. CBOW predicts a word from those around "
            "it, and Preceding words from those before it. GloVe and SVD start from a table of "
            "how often words stand together."
        ),
        choices=METHODS,
    )
    objective: str = setting(
        "negative",
        msg("Output"),
        msg(
            "The full softmax scores every word, so it suits small vocabularies only. Negative "
            "sampling scores a few random words, and hierarchical softmax one path down a "
            "Huffman tree."
        ),
        choices={
            "negative": msg("Negative sampling"),
            "hierarchical": msg("Hierarchical softmax"),
            "softmax": msg("Full softmax"),
        },
        when=("method", *PREDICTING),
    )
    cells: str = setting(
        "automatic",
        msg("Matrix"),
        msg(
            "PPMI keeps how much more often two words meet than by chance. Automatic is PPMI, or "
            "raw counts in textbook mode."
        ),
        choices={"automatic": msg("Automatic"), "ppmi": msg("PPMI"), "counts": msg("Raw counts")},
        when=("method", "svd"),
    )
    dim: int = setting(
        100,
        msg("Dimensions"),
        msg("How many numbers make up each vector."),
        range=(2, MOST_DIMENSIONS),
        costly=True,
    )
    window: int | None = setting(
        None,
        msg("Window"),
        msg(
            "How many words on each side count as context. Automatic is 5; 15 for GloVe, and 1 in "
            "textbook mode."
        ),
        range=(1, 50),
    )
    epochs: int | None = setting(
        None,
        msg("Epochs"),
        msg("Passes over the text. Automatic makes more passes over a shorter text."),
        range=(1, 1000),
        when=("method", *PREDICTING, "glove"),
    )
    textbook: bool = setting(
        False,
        msg("Textbook mode"),
        msg("Match a hand calculation: every word is kept, and the vectors are the rows of U."),
        when=("method", "svd"),
    )
    min_count: int | None = setting(
        None,
        msg("Minimum count"),
        msg("Rarer words get no vector. Automatic is 5, or less for a short text."),
        range=(1, 1_000_000),
        advanced=True,
    )
    negatives: int = setting(
        5,
        msg("Negative samples"),
        msg("Random words that each true pair is told apart from."),
        range=(1, 50),
        advanced=True,
        when=("objective", "negative"),
    )
    subsample: float | None = setting(
        None,
        msg("Subsampling"),
        msg(
            "Words with a greater share of the text than this are often skipped. 0 skips none. "
            "Automatic is 0.001, or 0.00002 for GloVe; and more for a short text."
        ),
        range=(0.0, 1.0),
        advanced=True,
        when=("method", *PREDICTING, "glove"),
    )
    learning_rate: float | None = setting(
        None,
        msg("Learning rate"),
        msg("The size of the first steps. Automatic is 0.05; skip-gram 0.025, GloVe 0.06."),
        range=(0.0001, 0.5),
        advanced=True,
        when=("method", *PREDICTING, "glove"),
    )
    seed: int = setting(
        1,
        msg("Seed"),
        msg("With one thread, the same seed gives the same vectors."),
        range=(0, 999_999),
        advanced=True,
    )
    threads: int | None = setting(
        None,
        msg("Threads"),
        msg("Automatic is one for each core. Only a run on one thread can be repeated exactly."),
        range=(1, 1024),
        advanced=True,
    )
    view: View = WORDS_ONLY

    @property
    def predicts(self) -> bool:
        return self.method in PREDICTING

    @property
    def by_hand(self) -> bool:
        return self.textbook and self.method == "svd"

    @property
    def reach(self) -> int:
        """The window, as a number."""
        return self.window or (1 if self.by_hand else 15 if self.method == "glove" else 5)

    @property
    def rate(self) -> float:
        return self.learning_rate or {"skipgram": 0.025, "glove": 0.06}.get(self.method, 0.05)

    def least_count(self, tokens: int) -> int:
        short = 1 + (tokens >= 2000) + (tokens >= 50_000)
        return self.min_count or (1 if self.by_hand else short if tokens < 500_000 else 5)

    def memory(self, tokens: int, types: int, letters: int) -> int:
        words = min(types, tokens // self.least_count(tokens))
        if self.predicts:
            return 300 * types + 9 * words * (self.dim + 8) + 40_000_000
        cells = min(self.reach * tokens, words * words)
        return 16 * tokens + 300 * types + 8 * cells + 24 * words * (self.dim + 40) + 60_000_000

    def fitted(self, tokens: int, words: int) -> EmbeddingSettings:
        """With the automatic values chosen for a text and a vocabulary of these sizes."""
        epochs = min(max(round((_TOKENS_TO_SEE / tokens) ** 0.6 * 2.5), 3), 200)
        subsample = min(max(round(5 / tokens, 4), 0.001), 1)  # a short text has no words to spare
        if self.method == "glove":
            epochs = min(14 + 2 * epochs, 200)
            subsample = min(max(round(300 / tokens, 5), 2e-5), 1)
        elif self.objective == "softmax":
            epochs = max(min(epochs, _SOFTMAX_SCORES // (tokens * words)), 1)
        cells = "counts" if self.by_hand else "ppmi"
        dim = min(self.dim, words) if self.method == "svd" else self.dim
        if self.by_hand and self.dim > words:  # the rows of the whole of U are all at right angles
            dim = 2
        return dataclasses.replace(
            self,
            cells=cells if self.cells == "automatic" else self.cells,
            dim=dim,
            window=self.reach,
            epochs=self.epochs or epochs,
            subsample=subsample if self.subsample is None else self.subsample,
            min_count=self.least_count(tokens),
            learning_rate=self.rate,
        )

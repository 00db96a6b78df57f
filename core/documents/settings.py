"""What the user chooses: what a term is, and how it is weighed."""

from dataclasses import dataclass

from core.documents import formulas
from core.documents.formulas import Base, Formula
from core.messages import msg
from core.settings import Settings, setting
from core.text.settings import WORDS_ONLY, View

REPRESENTATIONS = {
    "one-hot": msg("One-hot words"),
    "set": msg("Set of words"),
    "bag": msg("Bag of words"),
    "tfidf": msg("TF-IDF"),
    "bm25": msg("BM25"),
}
TEXTBOOK = {"idf": "textbook", "norm": "none"}
"""What textbook mode selects."""

_TFIDF, _BM25 = ("weighting", "tfidf"), ("weighting", "bm25")


@dataclass(frozen=True)
class TermSettings(Settings):
    """All that counting depends on. A change of any other setting needs no recount."""

    stop_words: bool = setting(
        False,
        msg("Leave out stop words"),
        msg("Leave out English and Chinese function words, such as “the” and 的."),
    )
    stemming: bool = setting(
        False,
        msg("Stem English words"),
        msg("Count “hunts” and “hunting” as one term, shown in its commonest form."),
    )
    pairs: bool = setting(
        False,
        msg("Add word pairs"),
        msg("Each two words in a row are a term too."),
        advanced=True,
        when=("weighting", "set", "bag", "tfidf", "bm25"),
    )
    min_df: int = setting(
        1,
        msg("Fewest documents"),
        msg("Leave out a term that fewer documents than this contain."),
        range=(1, 1_000_000),
        advanced=True,
    )
    max_df: float = setting(
        1.0,
        msg("Largest share"),
        msg("Leave out a term that more than this share of the documents contain."),
        range=(0.0, 1.0),
        advanced=True,
    )
    view: View = WORDS_ONLY
    dictionary: tuple[str, ...] = ()
    """The only terms, in this order. Pairs and the two limits do not apply then."""

    def memory(self, tokens: int, types: int, letters: int) -> int:
        return (110 if self.pairs else 36) * tokens + 300 * types


@dataclass(frozen=True)
class DocumentSettings(Settings):
    weighting: str = setting(
        "tfidf",
        msg("Representation"),
        msg("How a document becomes numbers."),
        choices=REPRESENTATIONS,
    )
    tf: str = setting(
        "raw",
        msg("TF"),
        msg("Term frequency: the count, the count over the document's length, or 1 + its log."),
        choices={name: formula.name for name, formula in formulas.TF.items()},
        when=_TFIDF,
    )
    idf: str = setting(
        "smooth",
        msg("IDF"),
        msg(
            "Inverse document frequency. Smooth is scikit-learn's log((1 + N) / (1 + df)) + 1, "
            "plain is log(N / df), and textbook is log(N / (df + 1))."
        ),
        choices={name: formula.name for name, formula in formulas.IDF.items()},
        when=_TFIDF,
    )
    norm: str = setting(
        "l2",
        msg("Normalisation"),
        msg("L2 scales each document's vector to length 1."),
        choices={"l2": msg("L2"), "none": msg("None")},
        when=_TFIDF,
    )
    textbook: bool = setting(
        False,
        msg("Textbook mode"),
        msg("TF × log(N / (df + 1)), unnormalised, in place of the IDF and normalisation chosen."),
        when=_TFIDF,
    )
    k1: float = setting(
        1.5,
        msg("Saturation, k₁"),
        msg("The higher it is, the longer repeats of a term go on adding to its weight."),
        range=(0.0, 100.0),
        when=_BM25,
    )
    b: float = setting(
        0.75,
        msg("Length effect, b"),
        msg("How far a long document's weights are lowered: 0 is not at all, and 1 is in full."),
        range=(0.0, 1.0),
        when=_BM25,
    )
    log_base: str = setting(
        "e",
        msg("Base of the log"),
        msg("The base of the logarithms in TF-IDF."),
        choices={name: base.name for name, base in formulas.BASES.items()},
        advanced=True,
        when=_TFIDF,
    )
    terms: TermSettings = TermSettings()

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, value in TEXTBOOK.items() if self.textbook else ():
            object.__setattr__(self, name, value)

    @property
    def counting(self) -> TermSettings:
        """A one-hot vector stands for one word, so it has no pairs."""
        return self.terms.updated({"pairs": False}) if self.weighting == "one-hot" else self.terms

    @property
    def tf_formula(self) -> Formula:
        named = {"tfidf": formulas.TF[self.tf], "bm25": formulas.BM25_TF, "set": formulas.PRESENCE}
        return named.get(self.weighting, formulas.TF["raw"])

    @property
    def idf_formula(self) -> Formula:
        named = {"tfidf": formulas.IDF[self.idf], "bm25": formulas.BM25_IDF}
        return named.get(self.weighting, formulas.IDF["none"])

    @property
    def base(self) -> Base:
        return formulas.BASES[self.log_base if self.weighting == "tfidf" else "e"]

    @property
    def has_idf(self) -> bool:
        return self.weighting in ("tfidf", "bm25")

    @property
    def normalised(self) -> bool:
        return self.weighting == "tfidf" and self.norm == "l2"

    def written(self) -> list[str]:
        """The formulas in use, a line each."""
        if not self.has_idf:
            return [
                {"one-hot": "w ∈ {0, 1}, Σ w = 1", "set": "w = min(c, 1)", "bag": "w = c"}[
                    self.weighting
                ]
            ]
        return [
            "w = TF × IDF / √Σ (TF × IDF)²" if self.normalised else "w = TF × IDF",
            f"TF = {self.tf_formula.written(self.base)}",
            f"IDF = {self.idf_formula.written(self.base)}",
        ]


@dataclass(frozen=True)
class SearchSettings(DocumentSettings):
    weighting: str = setting(
        "tfidf",
        msg("Ranking"),
        msg(
            "bm25 ranks by the BM25 score. best adds stems, latent topics and feedback to that, "
            "with settings of its own. The others rank by the cosine of their weights."
        ),
        choices={**REPRESENTATIONS, "best": msg("Best match")},
    )

"""How text is cut into documents, sentences and tokens, and how a model looks at the tokens."""

from dataclasses import dataclass

from core.messages import msg
from core.settings import Settings, setting


@dataclass(frozen=True)
class TokenSettings(Settings):
    pretokenized: bool = setting(
        False,
        msg("Already tokenised"),
        msg("One sentence a line, split at white space. Tokens are used exactly as written."),
    )
    tagged: bool = setting(
        False,
        msg("Tokens are word/tag"),
        msg("Already tokenised, with a tag after each word's last slash. The tags are left out."),
    )
    line_breaks: str = setting(
        "automatic",
        msg("Line breaks"),
        msg("Automatic joins hard-wrapped lines, and ends the sentence at any other line break."),
        choices={
            "automatic": msg("Automatic"),
            "end": msg("End a sentence"),
            "space": msg("Are spaces"),
        },
    )
    user_words: tuple[str, ...] = ()
    """Chinese words that the segmenter keeps whole."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tagged:
            object.__setattr__(self, "pretokenized", True)


@dataclass(frozen=True)
class CorpusSettings(Settings):
    documents: str = setting(
        "file",
        msg("A document is"),
        msg("What counts as one document. Blank lines are never documents."),
        choices={
            "file": msg("A file or table row"),
            "line": msg("A line"),
            "blank-line": msg("A block of lines"),
        },
    )
    tokens: TokenSettings = TokenSettings()


@dataclass(frozen=True)
class View(Settings):
    fold_case: bool = setting(
        True,
        msg("Ignore case"),
        msg("Count “The” and “the” as one word, shown in its usual form."),
        advanced=True,
    )
    punctuation: bool = setting(
        True,
        msg("Keep punctuation"),
        msg("Count punctuation marks and symbols as tokens."),
        advanced=True,
    )
    fold_width: bool = setting(
        True,
        msg("Fold full-width forms"),
        msg("Count ＡＩ and １２ as AI and 12."),
        advanced=True,
    )
    fold_traditional: bool = setting(
        False,
        msg("Fold traditional Chinese"),
        msg("Count traditional characters as their simplified forms: 天氣 as 天气."),
        advanced=True,
    )
    numbers: str = setting(
        "keep",
        msg("Numbers"),
        msg("Keep each number, count all numbers as the one token 0, or leave them out."),
        choices={"keep": msg("Keep"), "merge": msg("Merge into 0"), "drop": msg("Leave out")},
        advanced=True,
    )


WORDS_ONLY = View(punctuation=False)


@dataclass(frozen=True)
class SplitSettings(Settings):
    validation: float = setting(
        0.05,
        msg("Validation share"),
        msg("The share of the text that is held out for tuning."),
        range=(0.0, 0.4),
    )
    test: float = setting(
        0.05,
        msg("Test share"),
        msg("The share of the text that is held out for the reported perplexity."),
        range=(0.0, 0.4),
    )
    split_seed: int = setting(
        1, msg("Split seed"), msg("Another seed holds out other text."), range=(0, 999_999)
    )

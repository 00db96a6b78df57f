"""The counts of a corpus, and what each of them counts."""

import numpy as np

from core.explanation import Explanation, Step, working
from core.messages import Message, msg
from core.text.corpus import Corpus
from core.text.reading import is_word


def by_frequency(corpus: Corpus, containing: str = "") -> np.ndarray:
    """The ids of the types that contain a string in either case, commonest first."""
    order = np.argsort(-corpus.type_counts, kind="stable")
    if wanted := containing.strip().casefold():
        return order[np.array([wanted in text.casefold() for text in corpus.types])[order]]
    return order


def per_million(corpus: Corpus, counts: np.ndarray) -> np.ndarray:
    return counts * (1_000_000 / corpus.token_count)


def explain_documents(corpus: Corpus) -> Explanation:
    count, tokens = corpus.document_count, corpus.token_count
    return _count(
        msg("Documents"),
        count,
        msg("A document is the unit that is searched, weighed and held out."),
        Step(msg("Files or texts read"), "", "", len(corpus.sources)),
        Step(
            msg("Tokens in the average document"),
            "",
            working("{} / {}", tokens, count),
            tokens / count,
        ),
    )


def explain_sentences(corpus: Corpus) -> Explanation:
    count, tokens = corpus.sentence_count, corpus.token_count
    rule = msg(
        "A sentence ends at a full stop, a question mark or an exclamation mark, but not after an "
        "abbreviation; at a blank line; and at line breaks as the setting says."
    )
    if corpus.settings.tokens.pretokenized:
        rule = msg("The text is already tokenised, so each line is one sentence.")
    return _count(
        msg("Sentences"),
        count,
        rule,
        Step(
            msg("Tokens in the average sentence"),
            "",
            working("{} / {}", tokens, count),
            tokens / count,
        ),
    )


def explain_tokens(corpus: Corpus) -> Explanation:
    words = int(corpus.type_counts[[is_word(text) for text in corpus.types]].sum())
    signs = corpus.token_count - words
    return _count(
        msg("Tokens"),
        corpus.token_count,
        msg("Every occurrence counts. Chinese is cut into words with a dictionary."),
        Step(msg("Words and numbers"), "", "", words),
        Step(msg("Punctuation marks and symbols"), "", "", signs),
        working=working("{} + {}", words, signs),
    )


def explain_types(corpus: Corpus) -> Explanation:
    once = int(np.count_nonzero(corpus.type_counts == 1))
    return _count(
        msg("Types"),
        len(corpus.types),
        msg("A type is a different token, as written: “The” and “the” are two."),
        Step(msg("Types that occur only once"), "", "", once),
        Step(msg("Types that occur more often"), "", "", len(corpus.types) - once),
        working=working("{} + {}", once, len(corpus.types) - once),
    )


def explain_frequency(corpus: Corpus, type_id: int) -> Explanation:
    count, tokens = int(corpus.type_counts[type_id]), corpus.token_count
    rate = float(per_million(corpus, corpus.type_counts[type_id]))
    return Explanation(
        msg("“{word}” in a million tokens", word=corpus.types[type_id]),
        rate,
        (
            Step(msg("Times it occurs, written just so"), "c", "", count),
            Step(msg("Tokens in the corpus"), "N", "", tokens),
            Step(
                msg("Scaled, so that corpora of any size compare"),
                "c / N × 10⁶",
                working("{} / {} × {}", count, tokens, 1_000_000),
                rate,
            ),
        ),
    )


def _count(
    title: Message, count: int, note: Message, *steps: Step, working: str = ""
) -> Explanation:
    return Explanation(title, count, (*steps, Step(title, "", working, count)), notes=(note,))

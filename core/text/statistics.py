"""The counts of a corpus, and what each of them counts."""

import numpy as np

from core.explanation import Explanation, Step, working
from core.messages import Message, msg
from core.text.corpus import Corpus
from core.text.reading import is_word


def explain_documents(corpus: Corpus) -> Explanation:
    count, tokens = corpus.document_count, corpus.token_count
    return _count(
        msg("Documents"),
        count,
        msg("A document is the unit that is searched, weighed and held out."),
        Step(msg("Files, rows or texts read"), "", "", len(corpus.sources)),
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


def _count(
    title: Message, count: int, note: Message, *steps: Step, working: str = ""
) -> Explanation:
    return Explanation(title, count, (*steps, Step(title, "", working, count)), notes=(note,))

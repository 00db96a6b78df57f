"""The counts of a corpus, and what each of them counts."""

from collections import Counter

from core.explanation import Explanation, Step, working
from core.messages import Message, msg
from core.text.corpus import Corpus
from core.text.forms import is_word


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
    counts: Counter[str] = Counter()
    for spelling, count in zip(corpus.spellings, corpus.type_counts.tolist(), strict=True):
        counts[spelling] += count
    once = sum(count == 1 for count in counts.values())
    return _count(
        msg("Types"),
        corpus.type_count,
        msg("A type is a different token, as written: “The” and “the” are two."),
        Step(msg("Types that occur only once"), "", "", once),
        Step(msg("Types that occur more often"), "", "", corpus.type_count - once),
        working=working("{} + {}", once, corpus.type_count - once),
    )


def _count(
    title: Message, count: int, note: Message, *steps: Step, working: str = ""
) -> Explanation:
    return Explanation(title, count, (*steps, Step(title, "", working, count)), notes=(note,))

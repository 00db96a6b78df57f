"""A few documents that the user types, a line each."""

import re

from core.messages import UserError, msg
from core.progress import Progress
from core.text.chinese import HAN
from core.text.corpus import Corpus
from core.text.settings import CorpusSettings, TokenSettings
from core.text.tokenizer import batch_of, build_corpus

_TITLE_LENGTH = 40


def lines_in(text: str) -> list[str]:
    """Blank lines do not count, and a form feed ends no line."""
    return list(filter(None, map(str.strip, re.split(r"[\r\n]", text))))


def typed_corpus(text: str, dictionary: tuple[str, ...], progress: Progress) -> Corpus:
    """The dictionary's Chinese words are kept whole, so that they can be found."""
    whole = tuple(word for word in dictionary if len(word) > 1 and all(map(HAN.match, word)))
    batches = [
        batch_of(line[:_TITLE_LENGTH] + "…" * (len(line) > _TITLE_LENGTH), line)
        for line in lines_in(text)
    ]
    settings = CorpusSettings(tokens=TokenSettings(line_breaks="end", user_words=whole))
    corpus = build_corpus("", batches, settings, progress)
    if not corpus.token_count:
        raise UserError(msg("Type a few documents, one on each line."))
    return corpus

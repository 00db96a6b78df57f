"""The masked models that take a second look at a text, and what they made of each sentence.

They are hundreds of times slower than the n-grams. So they work apart from the check, which only
recalls their findings, and an edit costs them no more than its own sentence.
"""

import functools
import re
from collections.abc import Iterable, Sequence

from core.messages import UserError, msg
from core.model import Model
from core.pretrained.encoder import Encoder
from core.spelling import markup
from core.spelling.findings import Finding

# A very short sentence stays with the next, as its context. The full stop of “Mr.” ends none.
_END = r"(?<=[a-z]{3})[.!?][\"”’)]?\s+(?=[\"“‘(]?[A-Z])|[。！？][”’」』）]?"
_SENTENCE = re.compile(rf".{{24,400}}?(?:{_END})|.{{1,400}}(?:\Z|[\s，；])|.{{1,400}}", re.DOTALL)


@functools.lru_cache(maxsize=20_000)
def sentences_of(paragraph: str) -> list[tuple[int, str]]:
    """Each with its start, and with its markup hidden."""
    hidden = markup.without_inline(paragraph)
    return [(found.start(), found[0].rstrip()) for found in _SENTENCE.finditer(hidden)]


class Reranker:
    """It belongs to one speller. One thread may add to it while another recalls."""

    def __init__(self, english: Encoder | None, chinese: Encoder | None) -> None:
        self.english, self.chinese = english, chinese
        self._seen: dict[str, list[Finding]] = {}

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(one.name for one in (self.english, self.chinese) if one))

    def unseen(self, sentences: Iterable[str]) -> list[str]:
        return [one for one in dict.fromkeys(sentences) if one and one not in self._seen]

    def remember(self, findings: Iterable[tuple[str, list[Finding]]]) -> None:
        self._seen.update(findings)

    def recall(self, paragraph: str, findings: list[Finding]) -> list[Finding]:
        """A paragraph's findings, with ours in their place in each sentence that we have seen."""
        for start, sentence in sentences_of(paragraph):
            if (ours := self._seen.get(sentence)) is not None:
                findings = [
                    *(one for one in findings if one.end <= start),
                    *(one.moved(start) for one in ours),
                    *(one for one in findings if one.start >= start + len(sentence)),
                ]
        return findings


def choose_rerankers(models: Iterable[object]) -> tuple[Encoder | None, Encoder | None]:
    """The last of the models that can rerank English, and the last for Chinese."""
    encoders = [one for one in models if isinstance(one, Encoder)]
    chosen = {language: one for one in encoders for language in one.languages}
    return chosen.get("english"), chosen.get("chinese")


def reranker_of(models: Sequence[Model]) -> Reranker | None:
    """For models that the user has named, so that one that cannot serve is an error."""
    for model in models:
        if not any(choose_rerankers([model])):
            raise UserError(
                msg(
                    "{name} cannot rerank. That takes a masked model of English, or one of Chinese "
                    "with a piece for each character, such as RoBERTa or BERT.",
                    name=model.record.corpus,
                )
            )
    return Reranker(*choose_rerankers(models)) if models else None

"""Measuring a model on text that it was not trained on, or saying that it was."""

import dataclasses
from typing import Any, NamedTuple

from core.lm.perplexity import Perplexity, perplexity
from core.messages import Message, msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.editing import retokenized
from core.text.overlap import seen_share
from core.text.split import HeldOut, split

_NOTABLE_SHARE = 0.05


class Measured(NamedTuple):
    corpus_id: str
    corpus: str  # its name
    perplexity: Perplexity
    seen: float  # the share of the scored text that is also in the training text

    @property
    def held_out(self) -> bool:
        return self.seen < 0.5


def overlap_notes(seen: float) -> list[Message]:
    if seen < _NOTABLE_SHARE:
        return []
    return [
        msg(
            "{share:.0%} of the scored text is also in the model's training text, so these "
            "figures flatter it.",
            share=seen,
        )
    ]


def measure(model: Any, corpus: Corpus, held_out: HeldOut, progress: Progress) -> Measured:
    """Score a trained language model on the test part of any corpus, cut as its own text was.

    A corpus that is too short to split is scored whole.
    """
    progress.update(0, msg("Measuring perplexity"))
    corpus_id = corpus.id
    if corpus.token_settings != model.reading.tokens:
        settings = dataclasses.replace(corpus.settings, tokens=model.reading.tokens)
        corpus = retokenized(corpus, settings, progress.part(0, 0))
    test = split(corpus, held_out, progress.part(0, 0)).test
    if not any(map(model.reading.form, test.used_types())):
        test = corpus
    result = perplexity(model, test, progress)
    return Measured(corpus_id, corpus.name, result, seen_share(model.record.sketch, test))

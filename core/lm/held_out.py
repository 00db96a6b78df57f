"""Measuring a model on text that it was not trained on, or saying that it was."""

import dataclasses
import math
from typing import Any, NamedTuple

import numpy as np

from core.lm.perplexity import Perplexity, perplexity
from core.messages import Message, msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.editing import retokenized
from core.text.overlap import seen_share
from core.text.split import HeldOut, Split, split

_NOTABLE_SHARE, _MOSTLY = 0.05, 0.5
_MOST_SCORED, _BLOCK = 250_000, 40  # tokens; and sentences that stay together


class Measured(NamedTuple):
    corpus_id: str
    corpus: str  # its name
    perplexity: Perplexity
    seen: float  # the share of the scored text that is also in the training text
    share: float = 1.0  # of the test part that was scored

    @property
    def held_out(self) -> bool:
        return self.seen < _MOSTLY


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
    """Score a trained language model on the test part of any corpus, or else on all of it.

    Of a long part every model gets the same even sample, or a network would take minutes.
    """
    progress.update(0, msg("Measuring perplexity"))
    ours = _as_read_by(model, corpus, progress)
    test = test_text(model, ours, held_out, progress) or ours
    whole = test.token_count
    if not held_out.test and (step := math.ceil(whole / _MOST_SCORED)) > 1:
        test = test.select(np.arange(test.sentence_count) // _BLOCK % step == 0)
    result, seen = perplexity(model, test, progress), seen_share(model.record.sketch, test)
    return Measured(corpus.id, corpus.name, result, seen, test.token_count / whole)


def test_text(model: Any, corpus: Corpus, held_out: HeldOut, progress: Progress) -> Corpus | None:
    """The test part, cut as the model's own text was; None if nothing is held out."""
    return _with_words(model, _split(model, corpus, held_out, progress).test)


def validation_part(model: Any, corpus: Corpus, held_out: HeldOut, progress: Progress) -> Corpus:
    return _split(model, corpus, held_out, progress).validation


def validation_text(
    model: Any, corpus: Corpus, held_out: HeldOut, progress: Progress
) -> Corpus | None:
    """The validation part, unless the model was trained on it."""
    part = _with_words(model, validation_part(model, corpus, held_out, progress))
    return part if part and seen_share(model.record.sketch, part) < _MOSTLY else None


def _split(model: Any, corpus: Corpus, held_out: HeldOut, progress: Progress) -> Split:
    ours = _as_read_by(model, corpus, progress)
    return split(ours, model.record.settings.held_out(held_out), progress.part(0, 0))


def _as_read_by(model: Any, corpus: Corpus, progress: Progress) -> Corpus:
    tokens = model.reading.tokens
    if corpus.token_settings.tagged:  # no model is to be scored on the tags
        tokens = tokens.updated({"tagged": True})
    if corpus.token_settings == tokens:
        return corpus
    settings = dataclasses.replace(corpus.settings, tokens=tokens)
    return retokenized(corpus, settings, progress.part(0, 0))


def _with_words(model: Any, part: Corpus) -> Corpus | None:
    return part if model.reading.has_words(part) else None

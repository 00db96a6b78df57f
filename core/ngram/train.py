"""Training an n-gram model: read, count, tune, smooth."""

import dataclasses
import time
from collections.abc import Iterable

import numpy as np

from core.lm.symbols import Symbols
from core.messages import UserError, msg
from core.model import Record, record_of
from core.ngram.count import count
from core.ngram.counts import Counts
from core.ngram.model import NgramModel, smoothed
from core.ngram.settings import NgramSettings
from core.ngram.tuning import TUNERS, Tuning, tune
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.reading import Reading
from core.text.settings import SplitSettings
from core.text.split import HeldOut, split


def train(
    corpus: Corpus,
    settings: NgramSettings,
    progress: Progress,
    validation: Corpus | None = None,
    models: Iterable[object] = (),
    tuning: Tuning | None = None,
) -> NgramModel:
    """If one of `models` has counted this text already, its counts are used again."""
    settings, began = settings.resolved(corpus), time.perf_counter()
    for model in models:
        if isinstance(model, NgramModel) and _has_counted(model, corpus, settings):
            record = dataclasses.replace(model.record, corpus=corpus.name)
            return resmooth(
                dataclasses.replace(model, record=record), settings, progress, validation
            )
    record = record_of(corpus, settings)
    symbols, counts = count_corpus(corpus, settings, progress.part(0, 0.75))
    model = _finish(symbols, counts, record, progress.part(0.75, 1), validation, tuning)
    facts = {**model.record.facts, "seconds": time.perf_counter() - began}
    return dataclasses.replace(model, record=dataclasses.replace(model.record, facts=facts))


def tune_on_part(corpus: Corpus, settings: NgramSettings, progress: Progress) -> Tuning | None:
    """For a model of the whole corpus: tune on a part of it, with the counts of the rest."""
    settings = settings.resolved(corpus)
    if settings.smoothing not in TUNERS or settings.chosen or settings.textbook:
        return None
    rest, part, _ = split(corpus, HeldOut(SplitSettings(test=0)), progress)
    symbols, counts = count_corpus(rest, settings, progress.part(0, 0.8))
    return tune(counts, settings, encoded(symbols, part, progress), progress.part(0.8, 1))


def resmooth(
    model: NgramModel, settings: NgramSettings, progress: Progress, validation: Corpus | None = None
) -> NgramModel:
    """Another smoothing, or a lower order, from a model's own counts."""
    order = settings.order or model.trie.order
    if order > model.trie.order or not settings.counts_like(model.record.settings):
        raise UserError(
            msg("Only the smoothing and a lower order can change without counting the text again.")
        )
    record = dataclasses.replace(model.record, settings=settings.updated({"order": order}))
    return _finish(model.symbols, model.trie.cut(order), record, progress, validation)


def count_corpus(
    corpus: Corpus, settings: NgramSettings, progress: Progress
) -> tuple[Symbols, Counts]:
    assert settings.order
    progress.update(0, msg("Building the vocabulary"))
    reading = Reading(corpus.token_settings, settings.view, settings.unit)
    stream = reading.read(corpus, progress.part(0, 0.3))
    symbols = Symbols(reading, stream.vocabulary.cut(*settings.cut))
    ids = symbols.encode_stream(stream)
    del stream
    progress.update(0.3, msg("Counting n-grams"))
    marks = not settings.textbook
    return symbols, count(ids, len(symbols), settings.order, marks, progress.part(0.3, 1))


def encoded(symbols: Symbols, text: Corpus | None, progress: Progress) -> np.ndarray | None:
    """The ids of a held-out text, if it has any."""
    if text is None or not symbols.reading.has_words(text):
        return None
    return symbols.encode_stream(symbols.reading.read(text, progress.part(0, 0)))


def _finish(
    symbols: Symbols,
    counts: Counts,
    record: Record[NgramSettings],
    progress: Progress,
    validation: Corpus | None,
    tuning: Tuning | None = None,
) -> NgramModel:
    if record.settings.smoothing in TUNERS and not tuning:
        progress.update(0, msg("Tuning"))
        ids = encoded(symbols, validation, progress)
        tuning = tune(counts, record.settings, ids, progress.part(0, 0.3))
    progress.update(0.3, msg("Smoothing"))
    return smoothed(symbols, counts, record, tuning, progress.part(0.3, 1))


def _has_counted(model: NgramModel, corpus: Corpus, settings: NgramSettings) -> bool:
    return (
        settings.counts_like(model.record.settings)
        and (settings.order or 0) <= model.trie.order
        and (model.record.tokens, model.record.fingerprint)
        == (corpus.token_settings, corpus.fingerprint)
    )

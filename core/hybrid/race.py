"""Training a network on a corpus's training part, against the n-gram model that it is to beat."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from core import registry
from core.lm.symbols import Symbols
from core.neural.settings import NeuralSettings
from core.neural.training.checkpoint import Checkpoint
from core.ngram.model import NgramModel
from core.ngram.settings import NgramSettings
from core.ngram.train import train as train_ngrams
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.split import HeldOut, split


class Race(NamedTuple):
    model: Any
    checkpoint: Checkpoint | None
    rival: NgramModel | None  # only if it had to be trained


def race(
    corpus: Corpus,
    held_out: HeldOut,
    settings: NeuralSettings,
    models: Sequence[object],
    progress: Progress,
    **extras: Any,
) -> Race:
    """The rival is the default n-gram model of the same vocabulary: one of `models`, or new."""
    training, validation, _ = split(corpus, held_out, progress.part(0, 0))
    kept: list[Checkpoint] = []
    made: list[NgramModel] = []

    def rival(symbols: Symbols) -> NgramModel:
        usual = NgramSettings(symbols.reading.unit, symbols.reading.view).resolved(training)
        if found := _find(models, usual, symbols, training):
            return found
        if len(symbols.vocabulary) == settings.max_words:
            usual = usual.updated({"max_words": settings.max_words})
        made.append(train_ngrams(training, usual, progress.part(0, 0)))
        return made[0]

    extras |= {"validation": validation, "rival": rival, "keep": kept.append}
    model = registry.train(training, settings, progress, **extras)
    return Race(model, next(iter(kept), None), next(iter(made), None))


def _find(
    models: Iterable[object], usual: NgramSettings, symbols: Symbols, corpus: Corpus
) -> NgramModel | None:
    for model in models:
        if (
            isinstance(model, NgramModel)
            and model.record.settings.updated({"max_words": None}) == usual
            and (model.record.fingerprint, model.reading) == (corpus.fingerprint, symbols.reading)
            and model.symbols.vocabulary.words == symbols.vocabulary.words
        ):
            return model
    return None

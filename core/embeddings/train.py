"""Training word vectors: from a text to its vocabulary, through a method, to a model."""

import time
from pkgutil import resolve_name

import numpy as np

from core.budget import claim_for
from core.embeddings.settings import EmbeddingSettings
from core.embeddings.training import Monitor, Trained
from core.embeddings.vectors import EmbeddingModel, WordVectors
from core.messages import UserError, msg
from core.model import NO_SKETCH, Record
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.spool import Spool

_TOKENS_PER_LOOK = 100_000


def train(corpus: Corpus, settings: EmbeddingSettings, progress: Progress) -> EmbeddingModel:
    began = time.perf_counter()
    with Spool([corpus], settings.view, progress.part(0, 0.03)) as text:
        return train_on(text, settings, progress.part(0.03, 1), began)


def train_on(
    text: Spool, settings: EmbeddingSettings, progress: Progress, began: float | None = None
) -> EmbeddingModel:
    """For a text that was spooled under the settings' view."""
    began, tokens = began or time.perf_counter(), int(text.counts.sum())
    claim_for((tokens, len(text.counts), 0), settings, progress)
    vocabulary = text.vocabulary(settings.least_count(tokens))
    if len(vocabulary) < 2 or not _has_a_pair(text, len(vocabulary)):
        raise UserError(msg("Word vectors need sentences with at least two different words."))
    settings = settings.fitted(tokens, len(vocabulary))
    progress = progress.part(0, 1)
    progress.threads = settings.threads or progress.threads
    monitor = Monitor(vocabulary, progress)
    monitor.begin(0)
    method = resolve_name(f"core.embeddings.{'word2vec' if settings.predicts else settings.method}")
    trained: Trained = method.train(text, vocabulary.counts, settings, monitor)
    lengths = [np.einsum("ij,ij->i", one, one) for one in trained[:2]]
    if not np.isfinite(lengths).all():
        raise UserError(msg("Training diverged. Lower the learning rate or the window."))
    facts = {
        "epochs": monitor.epochs,
        "seconds": time.perf_counter() - began,
        "losses": monitor.losses,
    }
    record = Record(settings, text.token_settings, text.name, text.fingerprint, NO_SKETCH, facts)
    vectors = WordVectors(vocabulary, trained.vectors)
    return EmbeddingModel(record, vectors, trained.contexts, trained.tables)


def _has_a_pair(text: Spool, size: int) -> bool:
    starts = range(0, text.token_count, _TOKENS_PER_LOOK)
    runs = (text.read([first], _TOKENS_PER_LOOK, size)[1] for first in starts)
    return any((np.diff(sentences) == 0).any() for sentences in runs)

"""Training a neural language model, from the start or from where one stands."""

import dataclasses
import time
from collections.abc import Callable

import numpy as np

from core.lm.generation import Sampling, generate
from core.lm.symbol_model import SymbolModel
from core.lm.symbols import Symbols
from core.messages import UserError, msg
from core.model import record_of
from core.neural.model import NeuralModel, build_network
from core.neural.networks.base import Network
from core.neural.running_text import RunningText, validation_sample
from core.neural.settings import NeuralSettings
from core.neural.start_vectors import Vectors, start_from
from core.neural.threads import torch_threads
from core.neural.training.checkpoint import Checkpoint
from core.neural.training.curve import Curve
from core.neural.training.loop import Standing, run
from core.neural.training.team import working_together
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.reading import Reading

_EXAMPLE_LENGTHS = {"word": 16, "character": 40}


def train(
    corpus: Corpus,
    settings: NeuralSettings,
    progress: Progress,
    validation: Corpus | None = None,
    *,
    started: float | None = None,
    vectors: Vectors | None = None,
    rival: Callable[[Symbols], SymbolModel] | None = None,
    previous: NeuralModel | None = None,
    checkpoint: Checkpoint | None = None,
    keep: Callable[[Checkpoint], object] | None = None,
) -> NeuralModel:
    """Publishes a `Curve` as it goes. With no validation text, the last weights are kept.

    The time given runs from the first step, or from `started`, a monotonic time. `rival` gives a
    model with the same symbols, whose loss is the line to beat. A stopped run hands its checkpoint
    to `keep`. To go on from a `previous` model, give its settings, `continued`.
    """
    progress.update(0, msg("Building the vocabulary"))
    settings = settings.resolved(corpus)
    reading = Reading(corpus.token_settings, settings.view, settings.unit)
    if previous and (previous.record.fingerprint, previous.reading) != (
        corpus.fingerprint,
        reading,
    ):
        raise UserError(
            msg(
                "Training can go on only with the text and split that it began with: “{name}”, "
                "as it was then.",
                name=previous.record.corpus,
            )
        )
    stream = reading.read(corpus, progress.part(0, 0))
    symbols = Symbols(reading, stream.vocabulary.cut(max_size=settings.max_words))
    ids, sample, checked_on = symbols.encode_stream(stream), None, ""
    del stream
    if validation is not None and reading.has_words(validation):
        held_out = symbols.encode_stream(reading.read(validation, progress.part(0, 0)))
        sample, checked_on = validation_sample(held_out), validation.fingerprint

    facts = dict(previous.record.facts) if previous else {}
    curve = previous.curve if previous else Curve()
    if facts.get("checked on") != checked_on:  # losses on another text do not compare
        curve = curve._replace(validation=(), rival=None)
    if rival and sample is not None and curve.rival is None:
        curve = curve._replace(rival=_loss(rival(symbols), sample))

    with working_together(settings.device, progress.threads) as team:
        settings = settings.fitted(len(ids), len(symbols), team.speed)
        record = record_of(corpus, settings)

        def write(network: Network) -> str:
            sampling = Sampling(0.8, sentences=2, length=_EXAMPLE_LENGTHS[settings.unit])
            with torch_threads(1):
                written = generate(NeuralModel(record, symbols, network), "", sampling, Progress())
            return " ".join(one.text for one in written)

        network = build_network(len(symbols), settings)
        course = RunningText(network, ids, sample, settings, team, write)
        if vectors:
            facts["started words"] = start_from(network, symbols.vocabulary, vectors, settings.seed)
        before = Standing(curve, previous.network if previous else None, checkpoint)
        began = time.monotonic()
        after = run(course, settings, before, team, progress, started)

    if keep and after.checkpoint:
        keep(after.checkpoint)
    facts |= after.curve.facts() | {"checked on": checked_on}
    facts["seconds"] = facts.get("seconds", 0.0) + time.monotonic() - began
    facts |= {"device": team.device.type, "processes": team.size}
    assert isinstance(after.network, Network)
    return NeuralModel(dataclasses.replace(record, facts=facts), symbols, after.network)


def _loss(model: SymbolModel, sample: np.ndarray) -> float:
    rows, width = sample.shape
    wanted = np.tile(np.arange(width) > 0, rows)
    return -float(model.score_runs(sample.ravel(), np.arange(rows + 1) * width, wanted).mean())

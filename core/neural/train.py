"""The training loop: a schedule that fits the time given, and the best weights on validation."""

import copy
import math
import time

import numpy as np
import torch

from core.lm.symbols import Symbols
from core.messages import UserError, msg
from core.model import record_of
from core.neural.curve import Curve, Point
from core.neural.learner import Learner
from core.neural.lstm import Lstm
from core.neural.model import NeuralModel, log_probabilities
from core.neural.settings import MOST_AUTOMATIC_EPOCHS, NeuralSettings
from core.progress import Progress
from core.text.corpus import Corpus, count_ids
from core.text.reading import Reading

_CHECKS = 12
_POINTS = 200
_WARM_UP = 0.02
_SAMPLE_STEPS, _SAMPLE_ROWS = 128, 32


def train(
    corpus: Corpus,
    settings: NeuralSettings,
    progress: Progress,
    validation: Corpus | None = None,
    started: float | None = None,
) -> NeuralModel:
    """Publishes a `Curve` as it goes.

    The time given runs from the first step, or from `started`, a monotonic time. With no
    validation text, the last weights are kept.
    """
    torch.set_num_threads(progress.threads)
    progress.update(0, msg("Building the vocabulary"))
    reading = Reading(corpus.token_settings, settings.view, settings.unit)
    stream = reading.read(corpus, progress.part(0, 0))
    symbols = Symbols(reading, stream.vocabulary.cut(max_size=settings.max_words))
    ids = symbols.encode_stream(stream)
    settings = settings.fitted(len(ids))
    learner = Learner(ids, count_ids(ids[1:], len(symbols)), settings)
    sample = None
    if validation is not None and any(map(reading.form, validation.used_types())):
        sample = _sample(symbols.encode_stream(reading.read(validation, progress.part(0, 0))))

    deadline = (started or time.monotonic()) + 60 * settings.minutes
    progress.update(0, msg("Training"))
    torch.set_flush_denormal(True)  # tiny gradients would otherwise slow each step severalfold
    try:
        network, curve = _run(learner, len(ids) - 1, sample, settings, deadline, progress)
    finally:
        torch.set_flush_denormal(False)
    network.zero_grad()
    return NeuralModel(record_of(corpus, settings, curve=curve), symbols, network)


def _run(
    learner: Learner,
    tokens: int,
    sample: torch.Tensor | None,
    settings: NeuralSettings,
    deadline: float,
    progress: Progress,
) -> tuple[Lstm, Curve]:
    steps_per_epoch = tokens / learner.batch_tokens
    most_steps = math.ceil((settings.epochs or MOST_AUTOMATIC_EPOCHS) * steps_per_epoch)
    training: list[Point] = []
    checks: list[Point] = []
    kept, losses = learner.network, []
    began, check_time = time.monotonic(), 0.0
    step, done, next_point, next_check = 0, 0.0, 0.0, 0.5 / _CHECKS
    while done < 1:
        warmth = min(max(done / _WARM_UP, 0.1), 1)
        losses.append(learner.step(settings.learning_rate * warmth * (1 - done)))
        if not math.isfinite(losses[-1]):
            raise UserError(msg("Training diverged. Lower the learning rate."))
        step += 1
        done = step / most_steps
        if not settings.epochs:  # keep time for the last check, and for saving
            available = 0.99 * (deadline - began) - 1.5 * check_time - 0.3
            done = max(done, (time.monotonic() - began) / max(available, 1e-9))
        progress.update(done)
        if progress.stopped:
            done = 1

        if sample is not None and done >= min(next_check, 1):
            check_began = time.monotonic()
            loss = _loss(learner.network, sample, progress)
            if loss <= min((point.loss for point in checks), default=math.inf):
                kept = copy.deepcopy(learner.network)
            checks.append(Point(step / steps_per_epoch, loss))
            check_time = time.monotonic() - check_began
            # On a short budget, checks are spaced out so that they take at most a tenth of it.
            spacing = 0 if settings.epochs else 10 * check_time / max(deadline - began, 1e-9)
            next_check = done + max(1 / _CHECKS, spacing)
        if done >= min(next_point, 1):
            training.append(Point(step / steps_per_epoch, float(np.mean(losses))))
            losses, next_point = [], done + 1 / _POINTS
            progress.publish(Curve(tuple(training), tuple(checks)))
    return kept, Curve(tuple(training), tuple(checks))


def _sample(ids: np.ndarray) -> torch.Tensor:
    """Evenly spaced runs of the validation text, as (T + 1) × B. Every check uses the same."""
    steps = min(len(ids) - 1, _SAMPLE_STEPS)
    rows = min(-(-(len(ids) - 1) // steps), _SAMPLE_ROWS)
    starts = np.linspace(0, len(ids) - 1 - steps, rows).astype(np.int64)
    return torch.from_numpy(ids[np.arange(steps + 1)[:, None] + starts]).long()


@torch.no_grad()
def _loss(network: Lstm, sample: torch.Tensor, progress: Progress) -> float:
    summaries, _ = network(network.embeddings[sample[:-1]], None)
    scores = log_probabilities(network, summaries.flatten(0, 1), sample[1:].flatten(), progress)
    return -scores.mean().item()

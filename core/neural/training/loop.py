"""The one training loop: it fits the time given, and keeps the best weights whatever ends it."""

import copy
import math
import statistics
import time
from collections import deque
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from core.messages import UserError, msg
from core.neural.threads import set_threads
from core.neural.training.checkpoint import Checkpoint
from core.neural.training.course import Course
from core.neural.training.curve import (
    DIVERGED,
    FAILURES,
    FINISHED,
    OUT_OF_MEMORY,
    STOPPED,
    Curve,
    Example,
    Point,
)
from core.neural.training.optimiser import Optimiser
from core.neural.training.pace import thread_counts
from core.neural.training.schedule import Schedule
from core.neural.training.settings import TrainingSettings
from core.neural.training.team import Team
from core.progress import Progress

_POINTS = 150
_RECENT_STEPS = 10
_MISFIT = msg("The checkpoint does not belong to this model.")


class Standing(NamedTuple):
    """Where training stands. A run starts from one and ends in another."""

    curve: Curve = Curve()
    network: nn.Module | None = None  # the best so far: frozen, and on the processor
    checkpoint: Checkpoint | None = None  # only while a schedule is unfinished


def run(
    course: Course,
    settings: TrainingSettings,
    before: Standing,
    team: Team,
    progress: Progress,
    started: float | None = None,
) -> Standing:
    """Publishes the `Curve` as it grows. The settings must have no automatic rate or decay left.

    With a checkpoint it finishes that schedule; with a network alone it starts a new one from
    there. A failure is an error only if there are no good weights yet.
    """
    training = _Run(course, before, team, progress)
    try:
        ending = training.go(settings, started)
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        ending = OUT_OF_MEMORY
    if training.kept is before.network and ending in FAILURES:
        raise UserError(FAILURES[ending])
    return Standing(training.curve._replace(ending=ending), training.kept, training.checkpoint)


def is_out_of_memory(error: BaseException) -> bool:
    # The processor's allocator raises a plain RuntimeError.
    named = isinstance(error, MemoryError | torch.OutOfMemoryError)
    return named or "DefaultCPUAllocator" in str(error)


class _Run:
    def __init__(self, course: Course, before: Standing, team: Team, progress: Progress) -> None:
        self.curve, self.kept = before.curve._replace(ending=FINISHED), before.network
        self.checkpoint: Checkpoint | None = None
        self._course, self._before, self._team, self._progress = course, before, team, progress

    def go(self, settings: TrainingSettings, started: float | None) -> str:
        course, team, progress = self._course, self._team, self._progress
        if self.kept:
            course.network.load_state_dict(self.kept.state_dict())
        course.to(team.device)
        optimiser = Optimiser(course.network, settings.weight_decay or 0.0, course.boosts)
        if self._before.checkpoint:
            self._restore(self._before.checkpoint, optimiser)
        shared = team.share(course)
        schedule = Schedule(settings, course.steps_per_epoch, self._before.checkpoint, started)
        step, next_point = round(self.curve.epochs * course.steps_per_epoch), 0.0
        losses: list[float] = []
        recent: deque[float] = deque(maxlen=_RECENT_STEPS)
        progress.update(schedule.done, msg("Training"))
        # A run of fixed epochs keeps its threads, since their number changes the rounding.
        paced = not settings.epochs and team.size == 1 and team.device.type == "cpu"
        counts = thread_counts(torch.get_num_threads())
        next(counts)
        while True:
            began = time.perf_counter()
            loss = shared(step, np.random.default_rng([settings.seed, team.rank, step]))
            loss.backward()
            finite = optimiser.step(schedule.rate)
            if paced:
                set_threads(counts.send(time.perf_counter() - began))
            values, clocks, wishes = team.gather(loss.item(), schedule.elapsed, progress.stopped)
            losses.append(statistics.fmean(values))
            recent.append(losses[-1])
            if not (finite and self._is_sane(statistics.fmean(recent))):
                return DIVERGED
            step += 1
            schedule.advance(max(clocks))
            progress.update(schedule.done)
            epoch, last = step / course.steps_per_epoch, any(wishes) or schedule.done == 1
            checking = last or schedule.check_is_due

            if checking or schedule.done >= next_point:
                point = Point(epoch, statistics.fmean(losses))
                self.curve = self.curve._replace(training=(*self.curve.training, point))
                losses, next_point = [], schedule.done + 1 / _POINTS
                if checking and not self._check(epoch, schedule):
                    return DIVERGED
                progress.publish(self.curve)
            if schedule.done == 1:
                return FINISHED
            if last:
                carried = {f"carried.{at}": part for at, part in enumerate(course.carried)}
                arrays = {k: v.cpu().numpy() for k, v in (optimiser.state | carried).items()}
                self.checkpoint = Checkpoint(schedule.done, schedule.steps, epoch, arrays)
                return STOPPED

    def _is_sane(self, loss: float) -> bool:
        """NaN is not. Nor is a loss far above a blind guess's, which under Adam stays finite."""
        return loss < 2 * self._course.guessing + 2

    def _check(self, epoch: float, schedule: Schedule) -> bool:
        began, curve = time.monotonic(), self.curve
        with torch.no_grad():
            loss = self._course.check(self._progress)
        if loss is not None and not self._is_sane(loss):
            return False
        network = copy.deepcopy(self._course.network).cpu().requires_grad_(False)
        if loss is None or loss <= (curve.best.loss if curve.validation else math.inf):
            self.kept = network
        self.curve = curve._replace(
            validation=curve.validation + (() if loss is None else (Point(epoch, loss),)),
            examples=(*curve.examples, Example(epoch, self._course.example(network))),
        )
        schedule.checked(max(self._team.gather(time.monotonic() - began)[0]))
        return True

    def _restore(self, checkpoint: Checkpoint, optimiser: Optimiser) -> None:
        arrays = dict(checkpoint.arrays)
        for name, tensor in optimiser.state.items():
            if name not in arrays or arrays[name].size != tensor.numel():
                raise UserError(_MISFIT)
            tensor.copy_(torch.tensor(arrays.pop(name)).view(tensor.shape))
        if checkpoint.epoch != self.curve.epochs:
            raise UserError(_MISFIT)
        self._course.carried = tuple(
            torch.tensor(arrays[f"carried.{at}"], device=self._team.device)
            for at in range(len(arrays))
        )

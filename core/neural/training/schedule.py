"""How far a run has come, by its steps or by the clock, and what follows from that."""

import math
import time

from core.neural.training.checkpoint import Checkpoint
from core.neural.training.settings import MOST_AUTOMATIC_EPOCHS, TrainingSettings

_WARM_UP = 0.03
_FIRST_CHECK = 0.02
_FEWEST_CHECKS, _MOST_CHECKS = 10, 30
_CHECKING = 0.04  # the share of a time budget that checks may take
_SAVING = 0.7  # seconds


class Schedule:
    def __init__(
        self,
        settings: TrainingSettings,
        steps_per_epoch: float,
        checkpoint: Checkpoint | None,
        started: float | None,
    ) -> None:
        """The time given runs from now, or from `started`, a monotonic time."""
        self.done, self.steps = (checkpoint.done, checkpoint.steps) if checkpoint else (0.0, 0)
        self._settings, self._done_before = settings, self.done
        epochs = settings.epochs or MOST_AUTOMATIC_EPOCHS
        self._most_steps = math.ceil(epochs * steps_per_epoch)
        self._checks = min(max(epochs, _FEWEST_CHECKS), _MOST_CHECKS)
        self._began = time.monotonic()
        spent = 0.0 if started is None else self._began - started
        self._seconds = 60 * settings.minutes * (1 - self.done) - spent
        self._check_time, self._next_check = 0.0, _FIRST_CHECK
        if checkpoint:
            self.checked(0.0)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    @property
    def rate(self) -> float:
        """A short climb, and then a straight fall to zero."""
        assert self._settings.learning_rate
        warmth = min(max(self.done / _WARM_UP, 0.1), 1)
        return self._settings.learning_rate * warmth * (1 - self.done)

    @property
    def check_is_due(self) -> bool:
        return self.done >= min(self._next_check, 1)

    def advance(self, elapsed: float) -> None:
        self.steps += 1
        done = self.steps / self._most_steps
        if not self._settings.epochs:  # keep time for the last check, and for saving
            available = max(0.995 * self._seconds - 1.5 * self._check_time - _SAVING, 1e-9)
            done = max(done, self._done_before + (1 - self._done_before) * elapsed / available)
        self.done = min(max(done, self.done), 1.0)

    def checked(self, seconds: float) -> None:
        """With fixed epochs the clock has no say, so that the same weights are kept every time."""
        self._check_time = seconds
        self._next_check = (math.floor(self.done * self._checks + 1e-9) + 1) / self._checks
        if not self._settings.epochs:
            share = seconds / (_CHECKING * 60 * self._settings.minutes)
            self._next_check = max(self._next_check, self.done + min(share, 0.25))

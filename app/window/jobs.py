"""Work on threads, with every result delivered on the window's thread."""

import enum
import functools
import logging
import os
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from app.window import turns
from core.memory import Ledger, give_back
from core.messages import Message, UserError, describe
from core.progress import Cancelled, Progress

Work = Callable[[Progress], Any]
Receiver = Callable[[Any], None]

_TRAININGS_AT_ONCE = 2
_NICENESS = 8


class Lane(enum.Enum):
    TRAINING = enum.auto()  # in the job bar; waits its turn
    LOADING = enum.auto()  # in the job bar; starts at once
    SAVING = enum.auto()  # the same, and closing the window lets it finish
    QUERY = enum.auto()  # too short to show; waits only for the query that it replaces


@dataclass(eq=False)
class Job:
    task: Task
    title: Message | None
    work: Work
    on_done: Receiver
    progress: Progress
    can_stop: bool
    fraction: float = 0.0
    stage: Message | None = None
    moving_since: tuple[float, float] | None = None  # a time, and the fraction done by then
    thread: threading.Thread | None = None

    def note(self, fraction: float, stage: Message | None) -> None:
        """Called by the work, on its thread. The job bar reads the fields when it likes."""
        if self.moving_since is None and fraction > 0.01:
            self.moving_since = time.monotonic(), fraction
        self.fraction, self.stage = fraction, stage or self.stage

    @property
    def seconds_left(self) -> float | None:
        """At the pace so far; None until that is known."""
        if self.moving_since is None:
            return None
        elapsed, gained = (
            time.monotonic() - self.moving_since[0],
            self.fraction - self.moving_since[1],
        )
        return elapsed * (1 - self.fraction) / gained if elapsed > 1 and gained > 0 else None


class JobRunner(QObject):
    """Owns all threads. They reach the window only through its one queued signal."""

    changed = Signal()
    _posted = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs: list[Job] = []
        self._closed = False
        self.ledger = Ledger()
        self.failed_saves = 0
        self._calls: deque[Callable[[], object]] = deque()
        self._posted.connect(self._wake, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._jobs and not self._calls

    @property
    def visible_jobs(self) -> list[Job]:
        return [job for job in self._jobs if job.title and not job.progress.cancelled]

    def submit(self, job: Job) -> None:
        if not self._closed:
            self._jobs.append(job)
            self.schedule()

    def post(self, call: Callable[[], object]) -> None:
        """Run a function on the window's thread. Any thread may ask."""
        if not self._closed:
            self._calls.append(call)
            self._posted.emit()

    def let_go(self, value: object) -> None:
        """Hold it until a turn of its own, since freeing a large one takes a while."""
        self.post(functools.partial(id, value))

    def schedule(self) -> None:
        self._jobs = [job for job in self._jobs if job.thread or not job.progress.cancelled]
        for job in self._jobs:
            if job.thread is None and self._may_start(job):
                job.thread = threading.Thread(target=self._run, args=(job,), name="wordbench-job")
                job.thread.start()
        self.changed.emit()

    @property
    def saving(self) -> bool:
        return any(job.task.lane is Lane.SAVING for job in self._jobs)

    @property
    def training(self) -> bool:
        return any(job.task.lane is Lane.TRAINING for job in self.visible_jobs)

    def cancel_all(self) -> None:
        """All that works on the project: not the saving of files, nor lasting tasks."""
        for job in self._jobs:
            if job.task.lane is not Lane.SAVING and not job.task.lasting:
                job.task.cancel()

    def close(self) -> None:
        """Cancel all but the saving of files, and wait for the threads."""
        self._closed = True
        jobs, self._jobs = self._jobs, []
        for job in jobs:
            if job.task.lane is not Lane.SAVING:
                job.progress.cancel()
        for job in jobs:
            if job.thread:
                job.thread.join()
        self._calls.clear()

    def _may_start(self, job: Job) -> bool:
        running = [other for other in self._jobs if other.thread]
        if job.task.lane is Lane.QUERY:
            return all(other.task is not job.task for other in running)
        trainings = sum(o.task.lane is Lane.TRAINING and not o.progress.cancelled for o in running)
        return job.task.lane is not Lane.TRAINING or trainings < _TRAININGS_AT_ONCE

    def _run(self, job: Job) -> None:
        result, failure = None, None
        if job.task.lane is not Lane.QUERY and sys.platform == "linux":
            os.nice(_NICENESS)  # there it is this thread's own, so the window's gets a core first
        turns.stand_back()
        try:
            result = job.work(job.progress)
        except Cancelled:
            pass
        except BaseException as error:  # a panic in a native library is no Exception
            if not isinstance(error, UserError | OSError | MemoryError):
                logging.getLogger(__name__).exception("A job failed")
            failure = describe(error)
        if job.task.lane is not Lane.QUERY:
            give_back()
        job.progress.memory.release()
        self.post(lambda: self._finish(job, result, failure))

    def _finish(self, job: Job, result: Any, failure: Message | None) -> None:
        assert job.thread
        job.thread.join()
        self._jobs.remove(job)
        self.failed_saves += bool(failure) and job.task.lane is Lane.SAVING
        self.schedule()
        if not job.progress.cancelled:
            job.task.finish(job, result, failure)

    def _wake(self) -> None:
        turns.take(self._call_next, at_once=True)

    def _call_next(self) -> None:
        if self._calls:
            self._calls.popleft()()


class Task(QObject):
    """One purpose, such as training a tab's model, with at most one live job.

    Starting a job cancels the one before, so a stale result cannot land.
    """

    failed = Signal(object)  # a Message
    cancelled = Signal()
    busy_changed = Signal(bool)

    def __init__(self, runner: JobRunner, lane: Lane, parent: QObject) -> None:
        super().__init__(parent)
        self.lane = lane
        self.lasting = False  # whether it goes on when another project is opened
        self._runner = runner
        self._job: Job | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(
        self,
        work: Work,
        on_done: Receiver,
        title: Message | None = None,
        on_partial: Receiver | None = None,
        can_stop: bool = False,
    ) -> None:
        """`work` runs on a thread, and must touch no widget. The receivers run on the window's."""

        # These hold the job weakly: in a cycle, its corpus and model would wait for the collector.
        def note(fraction: float, stage: Message | None) -> None:
            if job := ours():
                job.note(fraction, stage)

        def relay(partial: object) -> None:
            self._runner.post(lambda: deliver(partial))

        def deliver(partial: object) -> None:
            if on_partial and self._job and self._job is ours():
                on_partial(partial)

        if self._job:
            self._job.progress.cancel()
        progress = Progress(note, relay if on_partial else None, ledger=self._runner.ledger)
        self._job = Job(self, title, work, on_done, progress, can_stop)
        ours = weakref.ref(self._job)
        self._runner.submit(self._job)
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        """Takes effect at once for the user, even while the thread is still winding down."""
        if self._job:
            self._job.progress.cancel()
            self._job = None
            self._runner.schedule()
            self.busy_changed.emit(False)
            self.cancelled.emit()

    def finish(self, job: Job, result: Any, failure: Message | None) -> None:
        self._job = None
        self.busy_changed.emit(False)
        if failure:
            self.failed.emit(failure)
            return
        try:
            job.on_done(result)
        except Exception as error:
            self.failed.emit(describe(error))
            raise

"""The link between long work and whoever waits for it."""

import copy
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from core.memory import Allowance, Ledger
from core.messages import Message

THREAD_LIMIT = "WORDBENCH_THREADS"


class Cancelled(BaseException):
    """Unwinds work that the user cancelled. Not an error, so `except Exception` lets it by."""


def available_cores() -> int:
    """A limit in the environment reaches queries too, which are given no `Progress`."""
    if (limit := os.environ.get(THREAD_LIMIT, "")).isdecimal() and int(limit):
        return int(limit)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Progress:
    """Carries work done and partial results one way, and the user's wishes the other.

    Work calls `update` or `check` several times a second. After `cancel` those raise
    `Cancelled`; after `stop`, a trainer returns the model it has so far.
    """

    def __init__(
        self,
        on_update: Callable[[float, Message | None], None] | None = None,
        on_partial: Callable[[object], None] | None = None,
        threads: int | None = None,
        ledger: Ledger | None = None,
    ) -> None:
        self.threads = threads or available_cores()
        self.memory = Allowance(ledger)
        self._on_update = on_update
        self._on_partial = on_partial
        self._cancel = threading.Event()
        self._stop = threading.Event()
        self._start, self._span = 0.0, 1.0

    def cancel(self) -> None:
        self._cancel.set()

    def stop(self) -> None:
        self._stop.set()

    @property
    def cancelled(self) -> bool:
        return self._cancel.is_set()

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def update(self, fraction: float, stage: Message | None = None) -> None:
        """Report the share done, from 0 to 1, and the stage if a new one begins."""
        self.check()
        if self._on_update:
            self._on_update(float(self._start + self._span * min(fraction, 1.0)), stage)

    @property
    def watched(self) -> bool:
        """Whether anyone takes partial results."""
        return self._on_partial is not None

    def publish(self, partial: object) -> None:
        """Hand over a partial result, which must not change afterwards."""
        if self._on_partial:
            self._on_partial(partial)

    def part(self, start: float, end: float) -> Progress:
        """The progress of one stage, which fills this one from `start` to `end`."""
        part = copy.copy(self)
        part._start = self._start + self._span * start
        part._span = self._span * (end - start)
        return part

    def muted(self) -> Progress:
        """For work within a stage that reports for itself. It still hears the user's wishes."""
        muted = self.unwatched()
        muted._on_update = None
        return muted

    def unwatched(self) -> Progress:
        """For work whose partial results are not those that the receiver takes."""
        twin = copy.copy(self)
        twin._on_partial = None
        return twin

    def map[Item, Result](
        self, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """Run short pieces of work on our threads. The results keep the items' order."""
        return list(self.stream(work, items))

    def stream[Item, Result](
        self, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> Iterator[Result]:
        """As `map`, handing each result over as soon as those before it are done."""
        if len(items) <= 1:
            self.check()
            yield from map(work, items)
            return
        for done, result in enumerate(self.pipe(work, items, len(items)), 1):
            self.update(done / len(items))
            yield result

    def pipe[Item, Result](
        self, work: Callable[[Item], Result], items: Iterable[Item], ahead: int = 0
    ) -> Iterator[Result]:
        """As `stream`, for more than memory holds: only a few items are under way at a time."""
        pool = ThreadPoolExecutor(self.threads, thread_name_prefix="wordbench-part")
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                self.check()
                pending.append(pool.submit(work, item))
                if len(pending) > (ahead or self.threads):
                    yield pending.popleft().result()
            while pending:
                self.check()
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

"""Sharing the window's thread: its longer work takes turns, between which the user is heard."""

import contextlib
import functools
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator

import shiboken6
from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer

USUAL, _HURRIED = 0.0005, 0.00002  # seconds, until a worker must hand the interpreter lock over
_TURN = 0.012  # seconds
_BREATH = 2  # ms
_LONGEST_WAIT = 0.1  # seconds

_waiting: deque[Callable[[], object]] = deque()
_calm = threading.Event()  # clear from the start of a turn until what it changed is painted
_calm.set()


@contextlib.contextmanager
def hurried() -> Iterator[None]:
    """For work that gives the lock up thousands of times, as calls into Qt and matplotlib do."""
    before = sys.getswitchinterval()
    sys.setswitchinterval(_HURRIED)
    try:
        yield
    finally:
        sys.setswitchinterval(before)


def take(call: Callable[[], object], at_once: bool = False) -> None:
    """Make a call in a turn of its own: soon, or `at_once` if no other has just had one."""
    _waiting.append(call)
    if _breath().isActive():
        return
    if at_once:
        _call_next()
    else:
        _breath().start()


def idle() -> bool:
    return not _waiting and not _breath().isActive()


def stand_back() -> None:
    """For a new worker, which would halve the speed of the turn that has started it."""
    _calm.wait(_LONGEST_WAIT)


class Steps:
    """Work that is cut into steps. A turn takes as many as fit, or ends at one that is `True`."""

    def __init__(self, owner: QObject) -> None:
        self._owner = owner
        self._steps: Iterator[object] | None = None

    @property
    def busy(self) -> bool:
        return self._steps is not None

    def start(self, steps: Iterator[object]) -> None:
        """In place of any that are left."""
        if not self.busy:
            take(self._advance)
        self._steps = steps

    def _advance(self) -> None:
        end, unfinished = time.monotonic() + _TURN, False
        try:
            if self._steps and shiboken6.isValid(self._owner):
                unfinished = any(step is True or time.monotonic() > end for step in self._steps)
        finally:
            if unfinished:
                take(self._advance)
            else:
                self._steps = None


@functools.cache
def _breath() -> QTimer:
    timer = QTimer(QCoreApplication.instance(), singleShot=True, interval=_BREATH)
    timer.setTimerType(Qt.TimerType.PreciseTimer)
    timer.timeout.connect(_call_next)
    return timer


@hurried()
def _call_next() -> None:
    _calm.set()
    if _waiting:
        _calm.clear()
        _breath().start()  # the call may open a dialog, behind which the turns must go on
        try:
            _waiting.popleft()()
        finally:
            _breath().start()

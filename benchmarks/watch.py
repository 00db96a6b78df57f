"""Timing actions in the real window."""

import sys
import time
from itertools import pairwise

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from app.window.start import make_window

_BEFORE_CANCEL = 800  # ms


class Watch:
    """The window in its own event loop, with a timer that notes how long it is kept waiting."""

    def __init__(self) -> None:
        self.application = QApplication([])
        self.window = make_window(self.application)
        sys.excepthook = sys.__excepthook__  # the window's own would hide a failure here
        self.results: dict[str, tuple[float, float]] = {}
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.start()

    def time(self, name: str, act, busy=lambda: False) -> None:
        """From an action until its work is done, and the longest stall until it is drawn too.

        Of actions with one name, the worst is kept.
        """
        loop, ticks = QEventLoop(), [time.perf_counter()]
        ended = ticks[0]

        def tick() -> None:
            nonlocal ended
            ticks.append(time.perf_counter())
            if len(ticks) == 2:
                act()
            if len(ticks) < 4 or busy() or not self.window.workspace.jobs.idle:
                ended = time.perf_counter()
            elif ticks[-1] - ended > 0.2:
                loop.quit()

        self._timer.timeout.connect(tick)
        loop.exec()
        self._timer.timeout.disconnect(tick)
        assert not self.window.tab.error.text(), self.window.tab.error.text()
        found = ended - ticks[0], max(b - a for a, b in pairwise(ticks))
        self.results[name] = tuple(map(max, found, self.results.get(name, found), strict=True))

    def time_cancel(self, name: str, act) -> None:
        """From Cancel, a while into a job, until the job's thread has ended."""
        loop = QEventLoop()
        act()
        QTimer.singleShot(_BEFORE_CANCEL, loop.quit)
        loop.exec()
        self.time(name, self.window.workspace.jobs.cancel_all)

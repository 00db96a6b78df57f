"""Sharing memory out among jobs, so that one that cannot fit is refused before it starts."""

import ctypes
import platform
import threading


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.1f}"


def available_memory() -> int:
    import psutil

    return psutil.virtual_memory().available


def used_memory() -> int:
    import psutil

    return psutil.Process().memory_info().rss


def give_back() -> None:
    """Return freed memory to the system, which glibc would keep in a pool for each thread."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class Ledger:
    """What the running jobs have said that they will need."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.claims: dict[Allowance, int] = {}
        self.used_before = 0  # by the process, when the oldest claim was made


class Allowance:
    """One job's entry in a ledger."""

    def __init__(self, ledger: Ledger | None = None) -> None:
        self._ledger = ledger or Ledger()

    def claim(self, size: int) -> int | None:
        """Set memory aside for this job. If it does not fit, returns how much would."""
        ledger = self._ledger
        with ledger.lock:
            promised = sum(size for job, size in ledger.claims.items() if job is not self)
            if not promised:
                ledger.used_before = used_memory()
            taken = max(used_memory() - ledger.used_before, 0)  # no longer counts as available
            free = max(available_memory() - max(promised - taken, 0), 0)
            if size > free:
                return free
            ledger.claims[self] = size
            return None

    def release(self) -> None:
        with self._ledger.lock:
            self._ledger.claims.pop(self, None)

"""How soon the window's thread gets the interpreter lock back from a worker."""

import contextlib
import sys
from collections.abc import Iterator

USUAL, _HURRIED = 0.0005, 0.00002  # seconds


@contextlib.contextmanager
def hurried() -> Iterator[None]:
    """For work that gives the lock up thousands of times, as calls into Qt and matplotlib do."""
    before = sys.getswitchinterval()
    sys.setswitchinterval(_HURRIED)
    try:
        yield
    finally:
        sys.setswitchinterval(before)

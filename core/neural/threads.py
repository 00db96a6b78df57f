"""How many threads torch uses for the work of the calling thread."""

import contextlib
from collections.abc import Iterator

import torch


def set_threads(count: int) -> None:
    if count != torch.get_num_threads():  # setting it also empties torch's caches
        torch.set_num_threads(count)


@contextlib.contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Queries take one: torch's threads wait for each other at every step, which on a busy
    machine takes far longer than the work.
    """
    before = torch.get_num_threads()
    set_threads(count)
    try:
        yield
    finally:
        set_threads(before)

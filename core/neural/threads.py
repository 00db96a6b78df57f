"""How many threads torch uses for the work of the calling thread."""

import contextlib
from collections.abc import Iterator

import torch


@contextlib.contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Queries take one: torch's threads wait for each other at every step, which on a busy
    machine takes far longer than the work.
    """
    if (before := torch.get_num_threads()) == count:
        yield
        return
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)

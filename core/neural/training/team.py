"""The processes that train one network together, and the device that each works on."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import distributed, nn

from core.neural.threads import torch_threads

_GPU_SPEED = 8  # beside a laptop's processor, at these small sizes


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def speed(self) -> float:
        return self.size * (_GPU_SPEED if self.device.type == "cuda" else 1)

    def share(self, module: nn.Module) -> nn.Module:
        """The module, with its gradients averaged over the team."""
        if self.size == 1:
            return module
        return nn.parallel.DistributedDataParallel(module)

    def gather(self, *values: float) -> list[list[float]]:
        """For each value, what every member gave for it. So all decide alike."""
        if self.size == 1:
            return [[value] for value in values]
        ours = torch.tensor(values, dtype=torch.float64, device=self.device)
        everyone = [torch.empty_like(ours) for _ in range(self.size)]
        distributed.all_gather(everyone, ours)
        return torch.stack(everyone, 1).tolist()


def choose_device(wish: str, index: int = 0) -> torch.device:
    """`index` is this process's number on its machine. Each needs a GPU of its own."""
    needed = int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    if wish != "cpu" and torch.cuda.is_available() and torch.cuda.device_count() >= needed:
        # A card that is too old for this build of torch fails only when it is given work.
        with contextlib.suppress(RuntimeError):
            return _tried(torch.device("cuda", index))
    return torch.device("cpu")


def _tried(device: torch.device) -> torch.device:
    torch.ones(1, device=device).item()
    return device


@contextlib.contextmanager
def working_together(wish: str, threads: int) -> Iterator[Team]:
    """Under torchrun, all its processes; or else this one alone."""
    device = choose_device(wish, int(os.environ.get("LOCAL_RANK", 0)))
    # Tiny gradients would slow each step severalfold. Threads that start from here on inherit this.
    torch.set_flush_denormal(True)
    with contextlib.ExitStack() as leaving:
        share = max(threads // int(os.environ.get("LOCAL_WORLD_SIZE", 1)), 1)
        leaving.enter_context(torch_threads(share))
        leaving.callback(torch.set_flush_denormal, False)
        if device.type == "cuda":
            torch.cuda.set_device(device)
            leaving.callback(torch.cuda.empty_cache)
        if distributed.is_available() and distributed.is_torchelastic_launched():
            distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
            leaving.callback(distributed.destroy_process_group)
            yield Team(device, distributed.get_rank(), distributed.get_world_size())
        else:
            yield Team(device)

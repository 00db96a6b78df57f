"""What a stopped run needs to go on exactly where it was. It is stored apart from the model."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from core.messages import UserError, msg
from core.storage.arrays import load_arrays, save_arrays


@dataclass(frozen=True, eq=False)
class Checkpoint:
    done: float  # the share of the schedule
    steps: int  # taken in this schedule
    epoch: float  # where the model's curve ends
    arrays: Mapping[str, np.ndarray]  # the last weights, the optimiser's moments, what is carried
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def save(self, path: Path) -> None:
        place = {"done": self.done, "steps": self.steps, "epoch": self.epoch, "id": self.id}
        save_arrays(path, {"kind": "checkpoint", **place}, self.arrays)

    @classmethod
    def load(cls, path: Path, mapped: bool = True) -> Self:
        record, arrays = load_arrays(path, mapped)
        try:
            done, steps, epoch = float(record["done"]), int(record["steps"]), float(record["epoch"])
            if 0 <= done < 1 and steps > 0:
                return cls(done, steps, epoch, arrays, str(record["id"]))
        except KeyError, TypeError, ValueError:
            pass
        raise UserError(msg("{path} is not a checkpoint, or it is damaged.", path=path))

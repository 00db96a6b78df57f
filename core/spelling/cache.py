"""What is built once from the packages' data, and then read from a cache folder."""

import contextlib
import hashlib
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from core.messages import Message, UserError
from core.progress import Progress
from core.storage.arrays import load_arrays, save_arrays

Arrays = dict[str, np.ndarray]
Parts = Mapping[str, Arrays]

_in_use: WeakValueDictionary[Path, Any] = WeakValueDictionary()  # so that all users share one copy


def cached[Made](
    folder: Path,
    name: str,
    recipe: Sequence[str | bytes],
    build: Callable[[Progress], Parts],
    assemble: Callable[[Parts], Made],
    stage: Message,
    progress: Progress,
) -> Made:
    """`recipe` names the packages that it is built from; any bytes in it count as they are."""
    key = b" ".join(version(one).encode() if isinstance(one, str) else one for one in recipe)
    path = folder / f"{name}-{hashlib.sha256(key).hexdigest()[:12]}.safetensors"
    if made := _in_use.get(path):
        return made
    with contextlib.suppress(OSError, UserError, LookupError, ValueError):
        parts: dict[str, Arrays] = {}
        for label, array in load_arrays(path)[1].items():
            part, _, rest = label.partition("/")
            parts.setdefault(part, {})[rest] = array
        return _in_use.setdefault(path, assemble(parts))
    progress.update(0, stage)
    built = build(progress.part(0, 0.95))
    with contextlib.suppress(OSError, UserError):  # without a cache it only starts more slowly
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {f"{part}/{k}": array for part, some in built.items() for k, array in some.items()}
        save_arrays(path, {}, arrays)
        for outdated in set(folder.glob(f"{name}-{'[0-9a-f]' * 12}.safetensors")) - {path}:
            outdated.unlink()
    return _in_use.setdefault(path, assemble(built))

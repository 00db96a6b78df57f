"""One safetensors file that holds named arrays and a JSON record."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from core.messages import UserError, msg
from core.storage.atomic import replacing

FORMAT_VERSION = 1
_KEY, _CHECK = "wordbench", "checksum"
_BLOCK = 4096  # bytes
_MAP_FROM_BYTES = 32_000_000
_DTYPES = {"BOOL": "?", "U8": "u1", "I8": "i1", "U16": "<u2", "I16": "<i2", "U32": "<u4",
           "I32": "<i4", "U64": "<u8", "I64": "<i8", "F16": "<f2", "F32": "<f4",
           "F64": "<f8"}  # fmt: skip


def damaged(path: Path) -> UserError:
    return UserError(msg("{path} is not a Wordbench model or corpus, or it is damaged.", path=path))


def newer(path: Path) -> UserError:
    return UserError(msg("{path} was saved by a newer Wordbench. Upgrade to open it.", path=path))


def holds_arrays(path: Path) -> bool:
    """Whether a file begins as safetensors files do: with a length, and then JSON."""
    with path.open("rb") as file:
        return file.read(9)[6:] == b"\0\0{"


def save_arrays(path: Path, record: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    text = json.dumps({"format": FORMAT_VERSION, **record})
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    metadata = {_KEY: text, _CHECK: _checksum(text, contiguous)}
    with replacing(path) as scratch:
        try:
            safetensors.numpy.save_file(contiguous, scratch, metadata)
        except safetensors.SafetensorError as error:
            reason = msg("{path} could not be written: {reason}", path=path, reason=error)
            raise UserError(reason) from None


def load_arrays(path: Path, mapped: bool = True) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The record and the arrays. A large file is mapped into memory, not read."""
    with path.open("rb") as file:
        try:
            with safetensors.safe_open(path, "numpy") as checked:
                record = json.loads(checked.metadata()[_KEY])
            too_new = record["format"] > FORMAT_VERSION
        except safetensors.SafetensorError, KeyError, TypeError, ValueError:
            raise damaged(path) from None
        if too_new:
            raise newer(path)
        # safetensors has checked the header, but its reader would copy every array.
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        if not mapped or path.stat().st_size < _MAP_FROM_BYTES:
            data = np.fromfile(file, np.uint8)
        else:
            data = np.asarray(np.memmap(file, np.uint8, "c", file.tell()))
    metadata = header.pop("__metadata__")
    if any(entry["dtype"] not in _DTYPES for entry in header.values()):
        raise damaged(path)
    arrays = {
        name: data[slice(*entry["data_offsets"])]
        .view(_DTYPES[entry["dtype"]])
        .reshape(entry["shape"])
        for name, entry in header.items()
    }
    if _CHECK in metadata and metadata[_CHECK] != _checksum(metadata[_KEY], arrays):
        raise damaged(path)
    return record, arrays


def _checksum(record: str, arrays: Mapping[str, np.ndarray]) -> str:
    """An array enters by its blocks' sums, which take a fraction of the time of a whole CRC."""
    parts = [record]
    for name, array in sorted(arrays.items()):
        data = array.reshape(-1).view(np.uint8)
        words, rest = np.split(data, [len(data) // 8 * 8])
        starts = np.arange(0, len(words) // 8, _BLOCK // 8)
        total = zlib.crc32(np.add.reduceat(words.view("<u8"), starts).astype("<u8").data)
        parts.append(f"{name} {array.dtype.str} {array.shape} {total} {rest.tobytes().hex()}")
    return format(zlib.crc32("\n".join(parts).encode()), "08x")

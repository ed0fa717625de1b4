"""The bytes of a model file: named arrays and a description, in the safetensors layout."""

import json
import math
import mmap
import os
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from .._base.arrays import CACHE_LINE, Array
from .._base.atomic import atomic_write
from .._base.types import FilePath
from .._native import core
from .model_file_errors import (
    CorruptedFileError,
    ForeignFileError,
    NewerFileError,
    TruncatedFileError,
)

# Raise one of these when an older release could not use a new file. See docs/model-files.md.
VERSIONS = {"version": 3, "text_rules": 1, "hash_scheme": 1}

SIGNATURE = b'{"__metadata__":{"format":"kalends"'
LENGTH_BYTES = CHECKSUM_BYTES = 8
STEP_BYTES = 1 << 26  # written at once, so that Ctrl-C is noticed between steps
DTYPES = {
    "BOOL": np.dtype(bool),
    **{f"{kind.upper()}{8 * n}": np.dtype(f"<{kind}{n}") for kind in "iu" for n in (1, 2, 4, 8)},
    **{f"F{8 * n}": np.dtype(f"<f{n}") for n in (2, 4, 8)},
}
DTYPE_NAMES = {dtype: name for name, dtype in DTYPES.items()}


def write(path: FilePath, description: Any, arrays: dict[str, Array]) -> None:
    tensors = {}
    for name, array in arrays.items():
        tensors[name] = array
        # The layout allows no gaps, and the C wants every array on a cache line.
        if array.nbytes % CACHE_LINE:
            tensors[f"{name}.padding"] = np.zeros(-array.nbytes % CACHE_LINE, np.uint8)
    header: dict[str, Any] = {
        "__metadata__": {
            "format": "kalends",
            **{name: str(number) for name, number in VERSIONS.items()},
            "unicode": core.UNICODE_VERSION,
            "model": json.dumps(description, separators=(",", ":")),
        }
    }
    start = 0
    for name, array in {**tensors, "checksum": np.zeros(CHECKSUM_BYTES, np.uint8)}.items():
        header[name] = {
            "dtype": DTYPE_NAMES[array.dtype],
            "shape": array.shape,
            "data_offsets": [start, start := start + array.nbytes],
        }
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-(LENGTH_BYTES + len(text)) % CACHE_LINE)
    opening = np.frombuffer(len(text).to_bytes(LENGTH_BYTES, "little") + text, np.uint8)

    checksum = xxhash.xxh3_64()
    with atomic_write(path) as file:
        for array in (opening, *tensors.values()):
            content = array.ravel().view(np.uint8).data
            for start in range(0, len(content), STEP_BYTES):
                checksum.update(content[start : start + STEP_BYTES])
                file.write(content[start : start + STEP_BYTES])
        file.write(checksum.digest())


def read(path: FilePath) -> tuple[int, Any, dict[str, Array]]:
    """The version, the description, and the arrays as read-only views of the mapped file."""
    with Path(path).open("rb") as file:
        opening = file.read(LENGTH_BYTES + len(SIGNATURE))
        if not SIGNATURE.startswith(opening[LENGTH_BYTES:]) or 0 < len(opening) <= LENGTH_BYTES:
            raise ForeignFileError(f"{path} is not a Kalends model file.")
        _check_size(path, len(opening), LENGTH_BYTES + len(SIGNATURE))
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    data_start = LENGTH_BYTES + int.from_bytes(opening[:LENGTH_BYTES], "little")
    _check_size(path, len(content), data_start)
    try:
        header = json.loads(bytes(content[LENGTH_BYTES:data_start]))
        metadata = header.pop("__metadata__")
        for name, known in VERSIONS.items():
            if int(metadata[name]) > known:
                raise NewerFileError(
                    f"{path} was saved by a newer Kalends ({name} {metadata[name]}; "
                    f"this one reads up to {known}). Upgrade Kalends to open it."
                )
        _check_size(path, len(content), data_start + header["checksum"]["data_offsets"][1])
        if xxhash.xxh3_64_digest(content[:-CHECKSUM_BYTES]) != content[-CHECKSUM_BYTES:]:
            raise ValueError("the checksum does not match")
        arrays = {name: _view(content[data_start:], **place) for name, place in header.items()}
        return int(metadata["version"]), json.loads(metadata["model"]), arrays
    except (NewerFileError, TruncatedFileError):
        raise
    except Exception as error:
        raise corrupted(path, error) from error


def read_checksum(path: FilePath) -> bytes:
    """The stored checksum, which tells one saved model from another."""
    with Path(path).open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - CHECKSUM_BYTES))
        return file.read()


def corrupted(path: FilePath, cause: Exception) -> CorruptedFileError:
    return CorruptedFileError(f"{path} is corrupted ({cause}). Restore it or fit the model again.")


def _check_size(path: FilePath, size: int, expected: int) -> None:
    if size < expected:
        raise TruncatedFileError(
            f"{path} is truncated: it has {size:,} bytes and needs at least {expected:,}. "
            "Copy it again."
        )


def _view(data: memoryview, dtype: str, shape: list[int], data_offsets: list[int]) -> Array:
    start, end = data_offsets
    array = np.frombuffer(data[start:end], DTYPES[dtype])
    if not array.flags.aligned or array.size != math.prod(shape):
        raise ValueError("an array is out of place")
    return array.reshape(shape)

"""Files of numbered parts, any of which can be read without the others.

A file holds the parts' bytes, and then their offsets. The last offset is where the offsets start.
"""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from .._base.atomic import atomic_write

OFFSET = np.dtype("<i8")


def write_parts(path: Path, parts: Iterable[bytes]) -> None:
    with atomic_write(path) as file:
        sizes = [0, *map(file.write, parts)]
        file.write(np.cumsum(sizes, dtype=OFFSET).tobytes())


def read_parts(path: Path, ascending: Sequence[int]) -> list[bytes]:
    first, last = ascending[0], ascending[-1]
    with path.open("rb") as file:
        file.seek(-OFFSET.itemsize, os.SEEK_END)
        file.seek(int.from_bytes(file.read(), "little") + first * OFFSET.itemsize)
        offsets = np.frombuffer(file.read((last - first + 2) * OFFSET.itemsize), OFFSET)
        parts = []
        for number in ascending:
            start = file.seek(offsets.item(number - first))
            parts.append(file.read(offsets.item(number - first + 1) - start))
        return parts

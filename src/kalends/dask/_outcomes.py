"""What becomes of each document, kept in files that Dask arrays read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import dask.array
import numpy as np

from .._base.arrays import Array
from .._base.atomic import atomic_write

# `match` is the row of the text for which a document is dropped, or -1.
OUTCOME = np.dtype([("match", "<i8"), ("similarity", "<f8"), ("contained", "?")])


@dataclass(frozen=True)
class Outcomes:
    """A file for each shard."""

    folder: Path
    shard_starts: Array

    def write(self, shard: int, matches: Array, similarities: Array, contained: Array) -> None:
        with atomic_write(self._path(shard)) as file:
            np.save(file, np.rec.fromarrays([matches, similarities, contained], OUTCOME))

    def read(self, start: int, stop: int) -> Array:
        parts = [np.empty(0, OUTCOME)]
        for shard, first, end in spans_in_shards(self.shard_starts, start, stop):
            parts.append(np.load(self._path(shard), mmap_mode="r")[first:end])
        return np.concatenate(parts)

    def _path(self, shard: int) -> Path:
        return self.folder / f"outcomes-{shard}.npy"


def spans_in_shards(shard_starts: Array, start: int, stop: int) -> list[tuple[int, int, int]]:
    """The shards that hold these rows, each with the range of its own rows that is among them."""
    bounds = shard_starts.clip(start, stop)
    firsts, ends = bounds[:-1] - shard_starts[:-1], bounds[1:] - shard_starts[:-1]
    return [(n, firsts.item(n), ends.item(n)) for n in np.flatnonzero(ends > firsts).tolist()]


def lazy_array(read: Callable[[int, int], Array], starts: Array, dtype: Any) -> dask.array.Array:
    """A chunk for each range of rows, even an empty one, so that it lines up with its input."""
    chunks = (tuple(np.diff(starts).tolist()),)
    return dask.array.map_blocks(partial(_chunk, read), chunks=chunks, meta=np.empty(0, dtype))


def _chunk(read: Callable[[int, int], Array], block_info: Any = None) -> Array:
    return read(*block_info[None]["array-location"][0])

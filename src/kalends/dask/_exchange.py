"""Pass records between tasks through shared files.

Every task writes its files whole, from inputs that never change. So when a worker dies, Dask can
run its tasks again elsewhere, and the finished work of other tasks is safe on disk.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import dask
import numpy as np
from dask.delayed import Delayed

from .._base.arrays import Array
from ._parts import read_parts, write_parts

Result = TypeVar("Result")

MERGED_AT_ONCE = 8
KEYED = np.dtype([("key", "<u8"), ("value", "<i8")])


def run_tasks(work: Callable[..., Result], count: int, *arguments: Any) -> list[Result]:
    """Call ``work(*arguments, number)`` on the cluster for each number below `count`."""
    return list(dask.compute(*tasks(work, count, *arguments)))


def tasks(work: Callable[..., Any], count: int, *arguments: Any) -> list[Delayed]:
    return list(map(dask.delayed(partial(work, *arguments)), range(count)))


def merged_lazily(merge: Callable[[list[Any]], Any], parts: list[Delayed]) -> Any:
    """Merge a few neighbours at a time, so that no task holds many."""
    task = dask.delayed(merge)
    while len(parts) > 1:
        starts = range(0, len(parts), MERGED_AT_ONCE)
        parts = [task(parts[start : start + MERGED_AT_ONCE]) for start in starts]
    return parts[0]


@dataclass(frozen=True)
class Exchange:
    """Each sender writes one file, with a part for each of `size` receivers."""

    stem: Path
    size: int
    dtype: np.dtype
    n_senders: int | None = None  # if not as many

    def send(self, sender: int, parts: Iterable[Array]) -> None:
        write_parts(self._path(sender), (np.asarray(p, self.dtype).tobytes() for p in parts))

    def scatter(self, sender: int, records: Array, receivers: Array) -> None:
        # Small numbers sort in linear time.
        order = np.argsort(receivers.astype(np.min_scalar_type(self.size)), kind="stable")
        ends = np.cumsum(np.bincount(receivers, minlength=self.size))
        self.send(sender, np.split(np.asarray(records).take(order), ends[:-1]))

    def receive(self, receiver: int) -> Iterator[Array]:
        for sender in range(self.n_senders or self.size):
            yield np.frombuffer(read_parts(self._path(sender), [receiver])[0], self.dtype)

    def gathered(self, receiver: int) -> Array:
        return np.frombuffer(b"".join(map(np.ndarray.tobytes, self.receive(receiver))), self.dtype)

    def sent(self, sender: int) -> Array:
        return np.frombuffer(b"".join(read_parts(self._path(sender), range(self.size))), self.dtype)

    def _path(self, sender: int) -> Path:
        return self.stem.with_name(f"{self.stem.name}-{sender}")


class Tally:
    """Combines the values that shards have for the same key, and tells each shard the results.

    The keys are hashes. Their range is cut into as many buckets as there are shards, so that a
    bucket is about as large as a shard.
    """

    def __init__(self, stem: Path, n_shards: int) -> None:
        self._submitted = Exchange(stem, n_shards, KEYED)
        self._results = Exchange(stem.with_name(f"{stem.name}-results"), n_shards, KEYED["value"])

    def submit(self, shard: int, ascending_keys: Array, values: Array) -> None:
        records = np.rec.fromarrays([ascending_keys, values], KEYED).view(np.ndarray)
        starts = bucket_starts(ascending_keys, self._submitted.size)
        self._submitted.send(shard, np.split(records, starts[1:-1]))

    def combine(self, operation: np.ufunc, bucket: int) -> tuple[Array, Array]:
        """Reply to the shards, and return the bucket's keys, ascending, and their results."""
        parts = list(self._submitted.receive(bucket))
        ends = np.cumsum(list(map(len, parts)))
        keys, values = (np.concatenate([part[name] for part in parts]) for name in ("key", "value"))
        del parts
        order = np.argsort(keys)
        keys = keys[order]
        starts = run_starts(keys)
        results = operation.reduceat(values[order], starts)
        values[order] = np.repeat(results, np.diff(starts, append=len(keys)))
        self._results.send(bucket, np.split(values, ends[:-1]))
        return keys[starts], results

    def reply(self, operation: np.ufunc, bucket: int) -> None:
        """`combine`, as a task that sends nothing back to the client."""
        self.combine(operation, bucket)

    def keys(self, shard: int) -> Array:
        """The keys that the shard submitted."""
        return self._submitted.sent(shard)["key"].copy()

    def results(self, shard: int) -> Array:
        """The result for each of those keys."""
        return np.concatenate(list(self._results.receive(shard)))


def bucket_starts(ascending_keys: Array, n_buckets: int) -> Array:
    """Where each bucket's keys start, and then where the last one's end."""
    lowest = np.arange(n_buckets, dtype=np.uint64) * np.uint64((2**64 - 1) // n_buckets)
    return np.append(np.searchsorted(ascending_keys, lowest), len(ascending_keys))


def run_starts(ascending: Array) -> Array:
    """Where each distinct value first stands."""
    is_new = np.ones(len(ascending), bool)
    is_new[1:] = ascending[1:] != ascending[:-1]
    return np.flatnonzero(is_new)

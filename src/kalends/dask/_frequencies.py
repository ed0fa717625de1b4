"""How many documents of the whole corpus have each shingle."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._base.atomic import atomic_write
from .._text.counts import Batch
from .._text.shingle_rules import ShingleRules
from ._exchange import Tally, bucket_starts


@dataclass(frozen=True)
class Shingled:
    """Texts as rows of counts, with a column for each of their own distinct fingerprints."""

    offsets: Array
    columns: Array
    counts: Array
    fingerprints: Array  # ascending

    @classmethod
    def of(cls, texts: Iterable[str], rules: ShingleRules) -> Self:
        offsets, shingles, counts = count_shingles(texts, rules)
        fingerprints, columns = np.unique(shingles, return_inverse=True)
        return cls(offsets, columns.astype(np.int32), counts, fingerprints)

    def __len__(self) -> int:
        return len(self.offsets) - 1


def count_shingles(texts: Iterable[str], rules: ShingleRules) -> Batch:
    batches = [rules.cutter.count([]), *rules.map_batches(rules.cutter.count, texts, 1, False)]
    offsets, shingles, counts = zip(*batches, strict=True)
    sizes = np.concatenate([[0], *map(np.diff, offsets)])
    return Batch(np.cumsum(sizes), np.concatenate(shingles), np.concatenate(counts))


def distinct_shingles(texts: Iterable[str], rules: ShingleRules) -> tuple[Array, Array]:
    """The fingerprints, ascending, and how many of the texts have each."""
    return np.unique(count_shingles(texts, rules).shingles, return_counts=True)


@dataclass(frozen=True)
class FrequencyTable:
    """A file for each bucket of a tally: its fingerprints, and under them their frequencies."""

    folder: Path
    n_buckets: int

    def write(self, tally: Tally, bucket: int) -> None:
        fingerprints, frequencies = tally.combine(np.add, bucket)
        with atomic_write(self._path(bucket)) as file:
            np.save(file, np.stack([fingerprints, frequencies.view(np.uint64)]))

    def look_up(self, ascending: Array) -> Array:
        found, starts = np.zeros(len(ascending), np.int64), bucket_starts(ascending, self.n_buckets)
        for bucket in np.flatnonzero(np.diff(starts)).tolist():
            fingerprints, frequencies = np.load(self._path(bucket), mmap_mode="r")
            if len(fingerprints):
                span = slice(starts[bucket], starts[bucket + 1])
                places = np.searchsorted(fingerprints[:-1], ascending[span])
                found[span] = frequencies[places] * (fingerprints[places] == ascending[span])
        return found

    def _path(self, bucket: int) -> Path:
        return self.folder / f"frequencies-{bucket}.npy"

"""The cosine between weighted sets, from an inverted index."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._native import core
from .._search.postings import LEAST_COMMON, InvertedIndex, count_frequencies
from .._storage import Stored
from .._text.counts import ShingleCounts
from .sparse_rows import SparseRows

# An item gets a bitmap once one set in so many has it. This was the quickest on the charters and
# the inscriptions: each bitmap has a weight of its own, and so costs a pass over all the counters.
COMMON_AMONG = 16


@dataclass(frozen=True)
class WeightedSets(Stored, stored_as="weighted_sets"):
    items: SparseRows
    scales: Array  # one over each set's norm

    def __len__(self) -> int:
        return len(self.scales)


@dataclass(frozen=True)
class SetIndex(Stored, stored_as="set_index"):
    """One set for each labelled document, and an index of some or all of them."""

    sets: WeightedSets
    weights: Array  # whole numbers: what each item adds to the inner product
    holders: InvertedIndex

    @classmethod
    def build(cls, sets: WeightedSets, weights: Array, rows: Array) -> Self:
        indexed = sets.items.take(rows) if len(rows) < len(sets) else sets.items
        frequencies = count_frequencies(_as_counts(indexed), sets.items.width)
        common = max(LEAST_COMMON, len(rows) // COMMON_AMONG)
        holders = InvertedIndex.build(
            _as_counts(sets.items), rows, frequencies, sets.scales, common, progress=False
        )
        return cls(sets, weights, holders)

    @cached_property
    def rows(self) -> Array:
        """The indexed documents, in the order of the columns of `similarities`."""
        return self.holders.row_at.astype(np.int64)

    @cached_property
    def native(self) -> core.Comparer:
        sets = self.sets
        return core.Comparer(sets.items.native, self.weights, sets.scales, self.holders.native)

    def only(self, rows: Array) -> "SetIndex":
        return (
            self if np.array_equal(rows, self.rows) else self.build(self.sets, self.weights, rows)
        )

    def without(self, rows: Array) -> "SetIndex":
        """These documents keep their places, but are at similarity 0 from everything."""
        scales = self.sets.scales.copy()
        scales[rows[rows < len(scales)]] = 0
        return replace(self, sets=replace(self.sets, scales=scales))

    def similarities(self, queries: WeightedSets, rows: Array | None = None) -> Array:
        """Of each query, or of those in `rows`, to each indexed document."""
        rows = np.arange(len(queries)) if rows is None else rows
        return self.native.similarities(queries.items.native, rows, queries.scales)

    def among(self, rows: Array) -> Array:
        """For each row of up to N_NEIGHBORS documents, the matrix of their similarities."""
        return self.native.cosines_among(rows)

    def _check_loaded(self) -> None:
        self.holders.native.check(1)
        if self.rows.min() < 0 or not self.native:
            raise ValueError("it compares texts with documents that it lacks")
        if not 0 <= self.weights.min(initial=0) <= self.weights.max(initial=0) <= 0xFFFF:
            raise ValueError("its weights are out of range")


def _as_counts(rows: SparseRows) -> ShingleCounts:
    return ShingleCounts(rows.offsets, rows.items, counts=None, highest_count=1)

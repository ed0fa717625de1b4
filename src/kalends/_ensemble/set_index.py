"""The cosine between weighted sets, from an inverted index."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._native import core
from .._search.postings import LEAST_COMMON, InvertedIndex
from .._storage import Stored
from .._text.counts import ShingleCounts
from .sparse_rows import SparseRows

# An item gets a bitmap once one set in so many has it. This was the quickest on the charters and
# the inscriptions: each bitmap has a weight of its own, and so costs a pass over all the counters.
COMMON_AMONG = 16
# Among so few sets the same pairs are asked for again and again, and the sets are often long.
MOST_TABULATED = 500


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
        return cls(sets, weights, _holders(sets.items, rows, sets.scales))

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
        if len(self.sets) > MOST_TABULATED or len(self.rows) < len(self.sets):
            return self.native.cosines_among(rows)
        return self._gram[rows[:, :, None], rows[:, None]]

    @cached_property
    def _gram(self) -> Array:
        return self.similarities(self.sets)

    def _check_loaded(self) -> None:
        self.holders.native.check(1)
        if self.rows.min() < 0 or not self.native:
            raise ValueError("it compares texts with documents that it lacks")
        if not 0 <= self.weights.min(initial=0) <= self.weights.max(initial=0) <= 0xFFFF:
            raise ValueError("its weights are out of range")


def rare_holders(sets: WeightedSets, rows: Array, most_holders: int) -> InvertedIndex:
    """An index of only those items that few of all the sets have. `rows` are the last sets."""
    frequencies = sets.items.frequencies(np.arange(len(sets)))
    rare = sets.items.filtered(rows, (frequencies <= most_holders).take)
    rare = replace(rare, offsets=np.pad(rare.offsets, (len(sets) - len(rows), 0)))
    return _holders(rare, rows, sets.scales)


def _holders(items: SparseRows, rows: Array, scales: Array) -> InvertedIndex:
    counts = ShingleCounts(items.offsets, items.items, counts=None, highest_count=1)
    common = max(LEAST_COMMON, len(rows) // COMMON_AMONG)
    return InvertedIndex.build(
        counts, rows, items.frequencies(rows), scales, common, progress=False
    )

"""Sparse rows that a model file can hold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._native import core
from .._storage import Stored

# Work on many rows is done in pieces of about so many items, to bound the memory that it takes.
ITEMS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class SparseRows(Stored, stored_as="sparse_rows"):
    offsets: Array
    items: Array
    width: int
    values: Array | None = None  # None: all ones

    @classmethod
    def of(cls, matrix: Any) -> Self:
        # SciPy may later sort the matrix in place, so neither its items nor its values are shared.
        offsets, items = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
        return cls(offsets, items, matrix.shape[1], matrix.data.copy())

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def native(self) -> core.BoundedRows:
        return core.BoundedRows(self.offsets, self.items, None, self.width)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        values = np.ones(len(self.items), bool) if self.values is None else self.values
        # SciPy would widen and copy every item to match 64-bit offsets.
        offsets = self.offsets.astype(np.int32) if len(self.items) < 2**31 else self.offsets
        return sparse.csr_array((values, self.items, offsets), (len(self), self.width))

    def items_of(self, rows: Array) -> Array:
        """The items of some rows, one row after the other."""
        bounds = zip(self.offsets[rows].tolist(), self.offsets[rows + 1].tolist(), strict=True)
        return np.concatenate([self.items[:0], *(self.items[a:b] for a, b in bounds)])

    def pieces(self, rows: Array) -> Iterator[Array]:
        step = max(1, ITEMS_AT_ONCE * len(self) // (len(self.items) + 1))
        return (rows[start : start + step] for start in range(0, len(rows), step))

    def frequencies(self, rows: Array) -> Array:
        """How many of some rows have each item."""
        frequencies = np.zeros(self.width, np.int32)
        for piece in self.pieces(rows):
            core.count_frequencies(self.items_of(piece), frequencies)
        return frequencies

    def filtered(self, rows: Array, is_kept: Callable[[Array], Array]) -> "SparseRows":
        """Some rows, without values and with only some of their items."""
        offsets = np.append(0, np.cumsum(self.offsets[rows + 1] - self.offsets[rows]))
        # Pages that are never written take no memory.
        kept, n_kept, ends = np.empty(offsets[-1], np.int32), 0, [offsets[:1]]
        for places in self.pieces(np.arange(len(rows))):
            items = self.items_of(rows[places])
            chosen = np.flatnonzero(is_kept(items))
            ends.append(n_kept + chosen.searchsorted(offsets[places + 1] - offsets[places[0]]))
            kept[n_kept : n_kept + len(chosen)] = items[chosen]
            n_kept += len(chosen)
        return SparseRows(np.concatenate(ends), kept[:n_kept], self.width)

    def select_columns(self, columns: Array) -> sparse.csr_array:
        """Only these columns, which are in ascending order. The time does not depend on `width`."""
        places = np.searchsorted(columns, self.items).clip(max=len(columns) - 1)
        kept = np.flatnonzero(columns[places] == self.items)
        entries = np.ones(len(kept), np.float32), places[kept], kept.searchsorted(self.offsets)
        return sparse.csr_array(entries, (len(self), len(columns)))

    def leading(self, rows: Array, n_columns: int) -> sparse.csr_array:
        """The first columns of some rows, without values."""
        return replace(self.filtered(rows, lambda items: items < n_columns), width=n_columns).matrix

    def _check_loaded(self) -> None:
        if not self.native or not (self.values is None or self.values.shape == self.items.shape):
            raise ValueError("its sparse rows lack values")

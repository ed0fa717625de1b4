"""Sparse rows that a model file can hold."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._native import core
from .._storage import Stored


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
        starts, sizes = self.offsets[rows], self.offsets[rows + 1] - self.offsets[rows]
        return self.items[
            np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        ]

    def take(self, rows: Array) -> "SparseRows":
        return self.of(self.matrix[rows])

    def select_columns(self, columns: Array) -> sparse.csr_array:
        """Only these columns, which are in ascending order. The time does not depend on `width`."""
        places = np.searchsorted(columns, self.items).clip(max=len(columns) - 1)
        kept = np.flatnonzero(columns[places] == self.items)
        entries = np.ones(len(kept), np.float32), places[kept], kept.searchsorted(self.offsets)
        return sparse.csr_array(entries, (len(self), len(columns)))

    def leading(self, rows: Array, n_columns: int) -> sparse.csr_array:
        """The first columns of some rows, without ever copying all the other columns."""
        pieces = np.array_split(rows, 1 + len(rows) // 4096)
        return sparse.vstack([self.matrix[piece][:, :n_columns] for piece in pieces], format="csr")

    def _check_loaded(self) -> None:
        if not self.native or not (self.values is None or self.values.shape == self.items.shape):
            raise ValueError("its sparse rows lack values")

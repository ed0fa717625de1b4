"""The ids of an index's documents."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np

from .._base.arrays import Appender, Array
from .._storage import Stored


@dataclass(frozen=True)
class DocumentIds(Stored, stored_as="document_ids"):
    values: Array | None = None  # None while every id is its row
    next_number: int = 0
    # Each id's row. It is built on first use, and shared with later states that only add ids.
    _rows: dict[Any, int] = field(default_factory=dict, compare=False, repr=False)

    @property
    def numbered(self) -> bool:
        return self.values is None or self.values.dtype == np.int64

    def of(self, rows: Array) -> Array:
        return rows if self.values is None else self.values[rows]

    def locate(self, ids: Array, removed: Array | None) -> Array:
        """The row of each id, or -1."""
        if self.values is not None:
            if not self._rows:
                self._rows.update(zip(self.values.tolist(), range(len(self.values)), strict=True))
            found = [self._rows.get(key, -1) for key in ids.ravel().tolist()]
            rows, n_rows = np.array(found, np.int64).reshape(ids.shape), len(self.values)
        else:
            rows = ids if ids.dtype == np.int64 else np.full(ids.shape, -1)
            n_rows = self.next_number
        rows = np.where((rows >= 0) & (rows < n_rows), rows, -1)
        return rows if removed is None else np.where(removed[rows], -1, rows)

    def check_new(self, ids: Array | None, removed: Array | None) -> None:
        if ids is None:
            return
        if (self.next_number or self.values is not None) and self.numbered != (
            ids.dtype == np.int64
        ):
            raise ValueError("An index's ids must be all whole numbers or all str.")
        if len(set(ids.tolist())) < len(ids):
            values, counts = np.unique(ids, return_counts=True)
            raise ValueError(f"The id {values[counts > 1].tolist()[0]!r} is given twice.")
        if len(taken := ids[self.locate(ids, removed) >= 0]):
            raise ValueError(f"The id {taken.tolist()[0]!r} is in the index. Remove it first.")

    def extended(self, ids: Array | None, n_new: int, appender: Appender) -> "DocumentIds":
        if ids is None and self.values is None:
            return DocumentIds(None, self.next_number + n_new)
        if ids is None:
            if not self.numbered or self.next_number + n_new >= 2**63:
                raise ValueError("This index's ids cannot be counted on from, so give new ones.")
            ids = np.arange(self.next_number, self.next_number + n_new)
        if len(ids) != n_new:
            raise ValueError(f"There are {n_new:,} texts and {len(ids):,} ids.")
        old = np.arange(self.next_number).astype(ids.dtype) if self.values is None else self.values
        highest = int(ids.max()) if ids.dtype == np.int64 else -1
        values = appender.append("ids", old, ids)
        if self._rows:
            self._rows.update(zip(ids.tolist(), range(len(old), len(values)), strict=True))
        return DocumentIds(values, max(self.next_number, highest + 1), self._rows)

    def without(self, removed: Array) -> "DocumentIds":
        return DocumentIds(self.of(np.flatnonzero(~removed)), self.next_number)


def as_new_ids(ids: Any) -> Array:
    """The ids of successive texts."""
    if isinstance(ids, set | frozenset):
        raise TypeError("A set of ids has no order to match the texts'. Give a list.")
    if (array := as_ids(ids)).ndim != 1:
        raise ValueError(f"Expected one id for each text, not an array of shape {array.shape}.")
    return array


def as_ids(ids: Any) -> Array:
    """An array of int64, or of str objects."""
    if isinstance(ids, str | bytes | Integral):
        raise TypeError(f"Expected a sequence of ids. Put the one in a list: [{ids!r}].")
    array = np.asarray(ids) if hasattr(ids, "__array__") else np.array(list(ids), object)
    if array.dtype.kind == "i":
        return array.astype(np.int64, copy=False)
    kinds = set(map(type, array.ravel().tolist()))
    if all(issubclass(kind, Integral) and kind is not bool for kind in kinds):
        if array.size and not -(2**63) <= int(array.min()) <= int(array.max()) < 2**63:
            raise ValueError("Ids that are numbers must fit in 64 bits. Give longer ones as str.")
        return array.astype(np.int64)
    if all(issubclass(kind, str) for kind in kinds):
        return array.astype(object)
    raise ValueError("Ids must be all whole numbers or all str, in rows of equal length.")

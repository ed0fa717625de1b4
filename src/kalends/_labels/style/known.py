"""Keep the pieces that style was learnt from, so that any of them can be taken out of the ridge."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..._base.arrays import Array
from ..._storage import Stored
from .style_vectors import SparseVectors


@dataclass(frozen=True)
class KnownPieces(Stored, stored_as="style_known_pieces"):
    """Each array has a row for each piece."""

    vectors: SparseVectors
    codes: Array
    copies: Array  # the number that its document shares with its copies
    dual: Array
    inverse: Array  # of the ridge's system
    is_gone: Array

    def witnesses(self, copies: Array, codes: Array) -> Array:
        """A number that documents share if they are copies with one label."""
        return copies.astype(np.int64) * self.dual.shape[1] + codes

    def keeping(self, witnesses: Array) -> Self:
        return replace(self, is_gone=self.is_gone | ~np.isin(self._witnesses, witnesses))

    @cached_property
    def kept_dual(self) -> Array:
        return self.dual - np.matmul(*self._correction(self.is_gone))

    def score_changes(self, means: Array, witnesses: Array) -> Array:
        """What is added to each text's scores if one witness's pieces are left out."""
        changes = np.zeros((len(means), self.dual.shape[1]), np.float32)
        if not len(rows := np.flatnonzero(np.isin(witnesses, self._witnesses[~self.is_gone]))):
            return changes
        similarities, witnesses = self.vectors.products(means[rows]), witnesses[rows]
        changes[rows] = similarities @ (self.dual - self.kept_dual)
        for witness in np.unique(witnesses):
            columns, residuals = self._correction(self.is_gone | (self._witnesses == witness))
            own = witnesses == witness
            changes[rows[own]] -= similarities[own] @ columns @ residuals
        return changes

    def words_of(self, witnesses: Array) -> Array:
        """How many words were learnt from each."""
        distinct, places = np.unique(np.append(witnesses, self._witnesses), return_inverse=True)
        asked, own = np.split(places, [len(witnesses)])
        return np.bincount(own, self.vectors.n_words * ~self.is_gone, len(distinct))[asked]

    @cached_property
    def _witnesses(self) -> Array:
        return self.witnesses(self.copies, self.codes)

    def _correction(self, is_gone: Array) -> tuple[Array, Array]:
        """Two factors of what the dual loses with some pieces, as in `Ridge.dual_without`."""
        rows = self.inverse[is_gone]
        return rows.T, np.linalg.solve(rows[:, is_gone], self.dual[is_gone])

    def _check_loaded(self) -> None:
        columns = self.codes, self.copies, self.is_gone, self.dual
        if len({*map(len, columns), *self.inverse.shape, len(self.vectors)}) > 1:
            raise ValueError("its pieces of text are inconsistent")

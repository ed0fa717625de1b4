"""Each text's most similar labelled documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._base.arrays import Array
from .._native import core
from .sparse_rows import SparseRows

N_NEIGHBORS = core.N_NEIGHBORS


@dataclass(frozen=True)
class Neighbors:
    """Nearest first, N_NEIGHBORS to a row. A similarity of 0 marks an empty place."""

    rows: Array
    similarities: Array

    @classmethod
    def best_of(
        cls, similarities: Array, rows: Array, folds: Array | None = None, own: Array | None = None
    ) -> "Neighbors":
        """The nearest of the documents in `rows`, which has a row for each text or one for all.

        With `folds`, a text skips the documents in the fold that `own` gives for it.
        """
        theirs = None if folds is None else folds[rows]
        return cls(*core.choose_neighbors(similarities, rows, theirs, own))

    @classmethod
    def join(cls, parts: Sequence["Neighbors"]) -> "Neighbors":
        return cls(np.vstack([p.rows for p in parts]), np.vstack([p.similarities for p in parts]))

    def __getitem__(self, places: Array | slice) -> "Neighbors":
        return Neighbors(self.rows[places], self.similarities[places])

    def similarity_at(self, rank: int) -> Array:
        """Each text's similarity to one of its neighbours. The nearest has rank 1."""
        return self.similarities[:, rank - 1]

    def sum_targets(self, weights: Array, targets: SparseRows) -> Array:
        """Each row's weighted sum of its neighbours' targets."""
        return core.spread_targets(self.rows, weights, targets.native, targets.values)

"""Each text's most similar labelled documents, and which of those are copies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .._base.arrays import Array
from .._native import core
from .lists import SparseRows

N_NEIGHBORS = core.N_NEIGHBORS
# A copy has closed this share of the gap between the background similarity and identity.
# The background is that of the tenth neighbour, so a formula that many share makes no copies.
COPY_SHARE, BACKGROUND_RANK = 0.4, 10
IDENTICAL = 0.95


@dataclass(frozen=True)
class Neighbors:
    """Nearest first, N_NEIGHBORS to a row. A similarity of 0 marks an empty place."""

    rows: Array
    similarities: Array

    @classmethod
    def best_of(
        cls, similarities: Array, rows: Array, folds: Array | None = None, own: Array | None = None
    ) -> "Neighbors":
        """Among each text's `rows`, or one row for all. With `folds`, a text skips its `own`."""
        theirs = None if folds is None else folds[rows]
        return cls(*core.choose_neighbors(similarities, rows, theirs, own))

    @classmethod
    def join(cls, parts: Sequence["Neighbors"]) -> "Neighbors":
        return cls(np.vstack([p.rows for p in parts]), np.vstack([p.similarities for p in parts]))

    def __getitem__(self, places: Array | slice) -> "Neighbors":
        return Neighbors(self.rows[places], self.similarities[places])

    def outside(self, folds: Array, own: Array) -> "Neighbors":
        """Without the documents in each row's own fold."""
        return self.best_of(self.similarities, self.rows, folds, own)

    def spread(self, weights: Array, targets: SparseRows) -> Array:
        """Each row's weighted sum of its neighbours' targets."""
        return core.spread_targets(self.rows, weights, targets.native, targets.values)

    def copies(self, own_rows: Array, n_documents: int) -> Array:
        """A number for each document, which its duplicates and near-copies share."""
        similarities = self.similarities
        rank = (similarities >= IDENTICAL).sum(axis=1) + min(BACKGROUND_RANK, n_documents // 3 + 1)
        background = np.take_along_axis(similarities, np.minimum(rank, N_NEIGHBORS)[:, None] - 1, 1)
        least = np.minimum(background + COPY_SHARE * (1 - background), IDENTICAL)
        row, place = np.nonzero(similarities >= least)
        links = np.ones(len(row), bool), (own_rows[row], self.rows[row, place])
        graph = sparse.csr_array(links, (n_documents, n_documents))
        return connected_components(graph, directed=False)[1].astype(np.int64)

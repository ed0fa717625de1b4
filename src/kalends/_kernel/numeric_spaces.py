"""Distances between things that are not texts: given outright, or measured between vectors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.utils import check_array

from .._native.core import select_nearest
from .distance_space import Encoded, Space, names_of_columns

_BLOCK_CELLS = 1 << 20


def read_matrices(X: Any) -> list[np.ndarray]:
    """One matrix, a list of matrices, or matrices stacked along a last axis."""
    if isinstance(X, list | tuple) and len(X) > 0 and np.ndim(X[0]) == 2:
        layers = list(X)
    else:
        layers = list(np.moveaxis(np.asarray(X), 2, 0)) if np.ndim(X) == 3 else [X]
    try:
        matrices = [np.ascontiguousarray(layer, dtype=float) for layer in layers]
    except (TypeError, ValueError) as error:
        raise ValueError(f"metric='precomputed' needs dense matrices of numbers: {error}") from None
    if not matrices or matrices[0].ndim != 2 or len({matrix.shape for matrix in matrices}) > 1:
        raise ValueError("metric='precomputed' needs one matrix, or several of the same shape.")
    for matrix in matrices:
        # As unsigned integers, the doubles that are negative, infinite or NaN come last,
        # so a single pass clears a sound matrix.
        suspect = matrix.view(np.uint64).max(initial=0) >= np.array(np.inf).view(np.uint64)
        # 1 - similarity often falls a rounding error below zero.
        if suspect and not (matrix.min() > -1e-6 and matrix.max() < np.inf):
            raise ValueError("Distances must be finite and not negative.")
    return matrices


class MatrixSpace(Space, stored_as="matrix_space"):
    """Precomputed distances. `kept` names the labelled ones among the user's `n_given` items."""

    matrices: list[np.ndarray]
    n_given: int
    kept: np.ndarray

    def __init__(self, matrices: list[np.ndarray], kept: np.ndarray, groups: np.ndarray) -> None:
        self.n_given, n_columns = matrices[0].shape
        if self.n_given != n_columns:
            raise ValueError(
                f"Training distances must be square; got {self.n_given} x {n_columns}. "
                "Give several matrices as a list, or stacked along the last axis."
            )
        self.kept, self.groups = kept, groups
        whole = len(kept) == self.n_given
        self.matrices = [matrix if whole else matrix[np.ix_(kept, kept)] for matrix in matrices]
        self.variables = np.empty((len(kept), 0))

    @property
    def n_searched(self) -> int:
        return len(self.matrices)

    def encode(self, X: Any) -> Encoded:
        matrices = read_matrices(X)
        n_rows, n_columns = matrices[0].shape
        if (len(matrices), n_columns) != (self.n_searched, self.n_given):
            raise ValueError(
                f"Expected {self.n_searched} matrix(es) of distances to {self.n_given} training "
                f"items; got {len(matrices)} with {n_columns} columns."
            )
        if len(self) < self.n_given:
            matrices = [matrix.take(self.kept, axis=1) for matrix in matrices]
        return Encoded(matrices, np.empty((n_rows, 0)))

    def _own_parts(self) -> Sequence[Any]:
        return self.matrices

    def _nearest(
        self, queries: Encoded, layer: int, rows: np.ndarray, count: int
    ) -> tuple[np.ndarray, np.ndarray]:
        return select_nearest(queries.parts[layer], rows, count, *_skipped(self, queries, rows))

    def _measure(
        self, queries: Encoded, layer: int, rows: np.ndarray, ids: np.ndarray | None
    ) -> np.ndarray:
        matrix = queries.parts[layer]
        return matrix[rows] if ids is None else matrix[rows[:, None], ids]


def read_vectors(X: Any) -> np.ndarray:
    return check_array(X, dtype=float, order="C", ensure_min_samples=0, input_name="X")


class VectorSpace(Space, stored_as="vector_space"):
    """Attribute vectors under one or several of SciPy's metrics."""

    vectors: np.ndarray
    metrics: list[str | Callable[..., float]]
    options: list[dict[str, Any]]

    def __init__(
        self,
        vectors: np.ndarray,
        groups: np.ndarray,
        metrics: list[str | Callable[..., float]],
        options: dict[str, Any] | None,
        column_names: list[str] | None,
    ) -> None:
        self.column_names = column_names
        self.vectors, self.groups, self.metrics = vectors, groups, metrics
        self.options = [dict(options or _fitted_options(metric, vectors)) for metric in metrics]
        self.variables = np.empty((len(vectors), 0))
        for layer in range(len(metrics)):
            self._between(vectors[:1], vectors[:1], layer)

    @property
    def n_searched(self) -> int:
        return len(self.metrics)

    def encode(self, X: Any) -> Encoded:
        vectors = read_vectors(X)
        if vectors.shape[1] != self.vectors.shape[1]:
            raise ValueError(f"Expected {self.vectors.shape[1]} columns; got {vectors.shape[1]}.")
        self._check_columns(names_of_columns(X))
        return Encoded([vectors] * self.n_searched, np.empty((len(vectors), 0)))

    def _own_parts(self) -> Sequence[Any]:
        return [self.vectors] * self.n_searched

    def _between(self, vectors: np.ndarray, others: np.ndarray, layer: int) -> np.ndarray:
        distances = cdist(vectors, others, self.metrics[layer], **self.options[layer])
        if not (np.isfinite(distances) & (distances > -1e-6)).all():
            raise ValueError(
                f"The metric {self.metrics[layer]!r} is undefined or negative for some of these "
                "vectors. Look for rows of zeros and constant columns."
            )
        return distances

    def _nearest(
        self, queries: Encoded, layer: int, rows: np.ndarray, count: int
    ) -> tuple[np.ndarray, np.ndarray]:
        found, step = [], max(1, _BLOCK_CELLS // len(self))
        for block in np.split(rows, range(step, len(rows), step)):
            distances = self._measure(queries, layer, block, None)
            places = np.arange(len(block), dtype=np.int64)
            found.append(select_nearest(distances, places, count, *_skipped(self, queries, block)))
        nearest, ids = map(np.vstack, zip(*found, strict=True))
        return nearest, ids

    def _measure(
        self, queries: Encoded, layer: int, rows: np.ndarray, ids: np.ndarray | None
    ) -> np.ndarray:
        vectors = queries.parts[layer][rows]
        if ids is None:
            return self._between(vectors, self.vectors, layer)
        pairs = zip(vectors[:, None], ids, strict=True)
        return np.vstack([self._between(one, self.vectors[some], layer) for one, some in pairs])


def _skipped(
    space: Space, queries: Encoded, rows: np.ndarray
) -> tuple[np.ndarray | None, np.ndarray | None]:
    return (None, None) if queries.groups is None else (space.groups, queries.groups[rows])


def _fitted_options(metric: object, vectors: np.ndarray) -> dict[str, Any]:
    """SciPy would estimate these from each batch, making one answer depend on other queries."""
    name = str(getattr(metric, "__name__", metric)).lower()  # as SciPy reads it
    if name in ("seuclidean", "se", "s"):
        return {"V": vectors.var(axis=0, ddof=1)}
    if name in ("mahalanobis", "mahal", "mah"):
        return {"VI": np.linalg.pinv(np.atleast_2d(np.cov(vectors.T)), hermitian=True)}
    return {}

"""The attributes that are averaged (section 3.2): numbers, places and categories.

A category is a point, or vertex. By default the vertices are all equally far apart, which makes
them a regular simplex. An attribute holds the training `labels`. An estimate is a point with
`n_columns` coordinates, all NaN where there was no evidence.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from .._base import sphere
from .._base.medians import weighted_median
from .._storage import Stored


@dataclass
class Numbers(Stored, stored_as="numbers"):
    """Plain numbers, followed if `spherical` by a place as a unit vector."""

    labels: np.ndarray
    spherical: bool
    median: bool

    @property
    def n_columns(self) -> int:
        return self.labels.shape[1]

    @property
    def n_plain(self) -> int:
        return self.n_columns - sphere.N_VECTOR * self.spherical

    @property
    def n_components(self) -> int:
        return self.n_plain + self.spherical

    def baseline(self) -> np.ndarray:
        return self.labels.mean(axis=0)

    def narrowed_columns(self, width: int) -> int:
        return self.n_columns

    def estimate(self, weights: np.ndarray, ids: np.ndarray) -> np.ndarray:
        """Equation (3.2), or the weighted median."""
        points = np.empty((len(weights), self.n_columns))
        for column in range(self.n_columns):
            values = self.labels[ids, column]
            if self.median and column < self.n_plain:
                points[:, column] = weighted_median(values, weights)
            else:
                points[:, column] = (values * weights).sum(axis=1)
        points[~weights.any(axis=1)] = np.nan
        return points

    def errors(self, points: np.ndarray, truth: np.ndarray) -> np.ndarray:
        """(queries, trials, components) distances from (queries, trials, columns) estimates."""
        plain, truth = self.n_plain, truth[:, None]
        errors = np.abs(points[..., :plain] - truth[..., :plain])
        if not self.spherical:
            return errors
        kilometres = sphere.great_circle_km(points[..., plain:], truth[..., plain:])
        return np.concatenate([errors, kilometres[..., None]], axis=-1)


@dataclass
class Categories(Stored, stored_as="categories"):
    """Category codes. An estimate is each category's share of the weight.

    `vertices` has one row for each category, or is None for a regular simplex with unit edges.
    """

    labels: np.ndarray
    n_columns: int
    vertices: np.ndarray | None

    n_components = 1
    median = False

    def baseline(self) -> np.ndarray:
        return np.bincount(self.labels, minlength=self.n_columns) / len(self.labels)

    def estimate(self, weights: np.ndarray, ids: np.ndarray) -> np.ndarray:
        cells = self.labels[ids] + self.n_columns * np.arange(len(weights))[:, None]
        shares = np.bincount(cells.ravel(), weights.ravel(), len(weights) * self.n_columns)
        shares = shares.reshape(len(weights), self.n_columns)
        shares[~weights.any(axis=1)] = np.nan
        return shares

    def errors(self, shares: np.ndarray, truth: np.ndarray) -> np.ndarray:
        """The distance from each estimated point to the true vertex, shaped as for numbers."""
        if self.vertices is not None:
            misses = shares @ self.vertices - self.vertices[truth][:, None]
            return np.linalg.norm(misses, axis=-1, keepdims=True)
        true_share = shares[np.arange(len(truth)), :, truth]
        squared = simplex_squared_errors(np.einsum("qtc,qtc->qt", shares, shares), true_share)
        return np.sqrt(squared)[..., None]

    def narrowed_columns(self, width: int) -> int:
        """The columns needed for a neighbourhood of `width` documents and one true label."""
        return min(self.n_columns, width + 1) if self.vertices is None else self.n_columns

    def narrowed(
        self, ids: np.ndarray, truth: np.ndarray
    ) -> tuple[Categories, np.ndarray, np.ndarray]:
        """The same problem with each row's own categories renumbered from zero, in order.

        If all categories are equally far apart, those that a row lacks do not affect its error.
        Leaving them out saves time and memory.
        """
        codes = np.column_stack(
            [np.broadcast_to(self.labels[ids], (len(truth), ids.shape[1])), truth]
        )
        codes += self.n_columns * np.arange(len(codes))[:, None]
        places = np.unique(codes.ravel(), return_inverse=True)[1].reshape(codes.shape)
        places -= places.min(axis=1, keepdims=True)
        cells = np.arange(places.size, dtype=np.int64).reshape(places.shape)
        return Categories(places.ravel(), places.max() + 1, None), cells[:, :-1], places[:, -1]

    def rounded_errors(self, shares: np.ndarray, truth: np.ndarray) -> np.ndarray:
        """(queries, trials) distances from the vertex nearest each estimate to the true one."""
        answers, truth = self.nearest_vertex(shares), truth[:, None]
        if self.vertices is None:
            return (answers != truth).astype(float)
        return np.linalg.norm(self.vertices[answers] - self.vertices[truth], axis=-1)

    def nearest_vertex(self, shares: np.ndarray) -> np.ndarray:
        if self.vertices is None:
            return shares.argmax(axis=-1)
        closeness = shares @ self.vertices @ self.vertices.T - (self.vertices**2).sum(axis=1) / 2
        return closeness.argmax(axis=-1)


Attribute: TypeAlias = Numbers | Categories


def simplex_squared_errors(sum_of_squares: np.ndarray, true_share: np.ndarray) -> np.ndarray:
    """From shares to the true vertex of a regular simplex with unit edges."""
    return np.maximum((sum_of_squares + 1) / 2 - true_share, 0)


def or_baseline(points: np.ndarray, baseline: np.ndarray) -> np.ndarray:
    """Put the training mean in place of the estimates that had no evidence."""
    unanswered = np.isnan(points[..., :1])
    return np.where(unanswered, baseline, points) if unanswered.any() else points


def simplex_vertices(distances: object, n_categories: int) -> np.ndarray:
    """Points with the given distances between them, by classical scaling."""
    edges = np.asarray(distances, dtype=float)
    if edges.shape != (n_categories, n_categories):
        raise ValueError(
            f"category_distances must have a row and a column for each of the {n_categories} "
            f"categories, but has shape {edges.shape}"
        )
    between = edges[~np.eye(n_categories, dtype=bool)]
    if not (np.isfinite(between) & (between > 0)).all() or edges.diagonal().any():
        raise ValueError("category_distances must be zero on the diagonal and positive elsewhere")
    if not np.allclose(edges, edges.T, atol=0):
        raise ValueError("category_distances must be symmetric")
    centring = np.eye(n_categories) - 1 / n_categories
    variances, axes = np.linalg.eigh(-centring @ edges**2 @ centring / 2)
    tolerance = 1e-9 * variances[-1]
    if variances[0] < -tolerance:
        raise ValueError(
            "no simplex has these category_distances: no points in Euclidean space are that far "
            "from one another. Shorten the longest distances or lengthen the shortest"
        )
    used = variances > tolerance
    return axes[:, used] * np.sqrt(variances[used])

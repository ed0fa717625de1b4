"""What the smoother needs to know of the training documents: how far each is from a query."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from .._storage import Stored
from .neighborhoods import Neighborhoods, RankedNeighborhoods, rank_union


@dataclass(frozen=True)
class Encoded:
    """Queries in the form that one space measures."""

    parts: Sequence[Any]  # one for each searched layer
    variables: np.ndarray  # (queries, further variables)
    groups: np.ndarray | None = None  # if given, each query skips the documents of its group
    with_words: np.ndarray | None = None  # which queries are not empty, if they are a user's texts

    def __len__(self) -> int:
        return len(self.variables)

    def take(self, rows: np.ndarray) -> Encoded:
        groups = None if self.groups is None else self.groups[rows]
        with_words = None if self.with_words is None else self.with_words[rows]
        parts = [part[rows] for part in self.parts]
        return Encoded(parts, self.variables[rows], groups, with_words)


def names_of_columns(X: Any, first: int = 0) -> list[str] | None:
    return [str(name) for name in list(X.columns)[first:]] if hasattr(X, "columns") else None


class Space(Stored):
    """The training documents, and the distances that equation (3.1) takes a kernel of.

    Each of those distances is called a layer. Neighbours are searched for under the first
    `n_searched` layers. Each later layer is the difference in a further variable, such as length,
    which changes the neighbours' weights but finds no new ones.
    """

    # The distance between documents with nothing in common.
    unrelated: ClassVar[float] = np.inf

    variables: np.ndarray
    groups: np.ndarray  # documents with the same number are held out together
    column_names: list[str] | None = None

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def n_searched(self) -> int:
        raise NotImplementedError

    @property
    def n_layers(self) -> int:
        return self.n_searched + self.variables.shape[1]

    def encode(self, X: Any) -> Encoded:
        raise NotImplementedError

    def work_with(self, n_jobs: int | None, progress: bool) -> None:
        """Take up the estimator's settings, which may have changed since it was fitted."""

    def _own_parts(self) -> Sequence[Any]:
        raise NotImplementedError

    def _nearest(
        self, queries: Encoded, layer: int, rows: np.ndarray, count: int
    ) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError

    def _measure(
        self, queries: Encoded, layer: int, rows: np.ndarray, ids: np.ndarray | None
    ) -> np.ndarray:
        raise NotImplementedError

    def held_out(self) -> Encoded:
        """The training documents as queries that skip themselves and the rest of their group."""
        if not self.most_neighbors(held_out=True):
            raise ValueError(
                "Cross-validation needs at least two labelled documents, in at least two groups. "
                "Add some, or give n_neighbors and bandwidth as numbers."
            )
        return Encoded(self._own_parts(), self.variables, self.groups)

    def most_neighbors(self, held_out: bool) -> int:
        return len(self) - (int(np.bincount(self.groups).max()) if held_out else 0)

    def width(self, n_neighbors: int | None, layers: Sequence[int]) -> int:
        """The most documents that a neighbourhood can hold."""
        return len(self) if n_neighbors is None else n_neighbors * len(self._searched(layers))

    def neighborhoods(
        self, queries: Encoded, rows: np.ndarray, n_neighbors: int | None, layers: Sequence[int]
    ) -> Neighborhoods:
        if n_neighbors is not None:
            ranked = self.ranked(queries, rows, n_neighbors, layers)
            return ranked.cut(n_neighbors, range(len(layers)))
        distances = np.stack([self._distances(queries, layer, rows, None) for layer in layers])
        if queries.groups is not None:
            np.copyto(distances, np.inf, where=queries.groups[rows, None] == self.groups)
        nearest = distances[: len(self._searched(layers))].min(axis=(0, 2))
        distances[:, nearest >= self.unrelated] = np.inf
        return Neighborhoods(np.arange(len(self), dtype=np.int64)[None], distances)

    def ranked(
        self, queries: Encoded, rows: np.ndarray, depth: int, layers: Sequence[int]
    ) -> RankedNeighborhoods:
        depth = min(depth, self.most_neighbors(held_out=queries.groups is not None))
        found = [self._nearest(queries, layer, rows, depth) for layer in self._searched(layers)]
        ids, ranks = rank_union(found, self.unrelated, len(layers))
        # A single search has already measured its own layer. Several leave gaps in the union.
        known = [distances for distances, _ in found] if len(found) == 1 else []
        rest = [self._distances(queries, layer, rows, ids) for layer in layers[len(known) :]]
        return RankedNeighborhoods(Neighborhoods(ids, np.stack(known + rest)), ranks)

    def _searched(self, layers: Sequence[int]) -> list[int]:
        return [layer for layer in layers if layer < self.n_searched]

    def _distances(
        self, queries: Encoded, layer: int, rows: np.ndarray, ids: np.ndarray | None
    ) -> np.ndarray:
        if layer < self.n_searched:
            return self._measure(queries, layer, rows, ids)
        column = layer - self.n_searched
        fitted = self.variables[slice(None) if ids is None else ids, column]
        return np.abs(queries.variables[rows, column, None] - fitted)

    def _check_columns(self, names: list[str] | None) -> None:
        if names and self.column_names and names != self.column_names:
            raise ValueError(f"Expected the columns {self.column_names}; got {names}.")

    def _check_loaded(self) -> None:
        groups = self.groups
        if groups.ndim != 1 or groups.min() < 0 or groups.max() >= len(groups):
            raise ValueError("its groups are not numbered from zero")
        if self.variables.ndim != 2 or len(self.variables) != len(groups):
            raise ValueError("its variables do not match its documents")

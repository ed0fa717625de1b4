"""The documents that each query is smoothed over, with their distances."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

NEVER = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Neighborhoods:
    """One row for each query, one layer of `distances` for each factor of (3.1).

    A place that holds no neighbour is at infinite distance in every layer.
    """

    ids: np.ndarray  # (queries, width); a single row serves all queries
    distances: np.ndarray  # (factors, queries, width)

    def __getitem__(self, rows: np.ndarray | slice) -> Neighborhoods:
        ids = self.ids if len(self.ids) == 1 else self.ids[rows]
        return Neighborhoods(ids, self.distances[:, rows])

    @property
    def present(self) -> np.ndarray:
        return np.isfinite(self.distances[0])


@dataclass(frozen=True)
class RankedNeighborhoods:
    """The union of the nearest under each distance, from which smaller unions can be cut."""

    whole: Neighborhoods
    ranks: np.ndarray  # like `whole.distances`; NEVER where a factor did not find the document

    def cut(self, n_neighbors: int, layers: Sequence[int]) -> Neighborhoods:
        """Keep the given layers, and the `n_neighbors` nearest under each of them."""
        if len(self.ranks) == 1:  # already in order of rank
            first = np.s_[..., :n_neighbors]
            distances = np.where(self.ranks[first] == NEVER, np.inf, self.whole.distances[first])
            return Neighborhoods(self.whole.ids[first], distances)
        kept = self.ranks[list(layers)].min(axis=0) < n_neighbors
        width = max(1, kept.sum(axis=1).max())
        places = np.argsort(~kept, axis=1, kind="stable")[:, :width]
        cells = places + kept.shape[1] * np.arange(len(kept))[:, None]
        distances = np.stack([self.whole.distances[layer].take(cells) for layer in layers])
        distances[:, ~kept.take(cells)] = np.inf
        return Neighborhoods(self.whole.ids.take(cells), distances)


def rank_union(
    found: Sequence[tuple[np.ndarray, np.ndarray]], unrelated: float, n_layers: int
) -> tuple[np.ndarray, np.ndarray]:
    """Merge several (distances, ids) lists into ids and each list's rank of them.

    A document found twice is ranked in one place only. Documents at the distance `unrelated`
    are not ranked: they all tie, so which of them were found is an accident of the corpus order.
    """
    ids = np.concatenate([ids for _, ids in found], axis=1).astype(np.int64, copy=False)
    ranks = np.full((n_layers, *ids.shape), NEVER, dtype=np.int32)
    first_distances, _ = found[0]
    n_rows, depth = first_distances.shape
    if len(found) == 1:
        np.copyto(ranks[0], np.arange(depth, dtype=np.int32), where=first_distances < unrelated)
        return ids, ranks
    keys = ids + (ids.max() + 1) * np.arange(n_rows)[:, None]
    _, first, inverse = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    home = (first[inverse] % ids.shape[1]).reshape(ids.shape)
    for layer, (distances, _) in enumerate(found):
        rows, places = np.nonzero(distances < unrelated)
        ranks[layer, rows, home[rows, layer * depth + places]] = places
    return ids, ranks

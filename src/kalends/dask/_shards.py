"""Build one shard of an index, search it, and merge the answers of several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from sklearn.base import clone

from .._base.arrays import Appender, Array
from .._search.approximate import LshSettings
from .._search.measure import Measure
from .._search.neighbor_index import NeighborIndex
from .._search.queries import Queries
from .._search.snapshot import Snapshot
from .._search.store import Store
from .._text.counts import ShingleCounts
from .._text.shingle_rules import ShingleRules
from ._frequencies import Shingled


class Neighbors(NamedTuple):
    """A row for each query, nearest first."""

    distances: Array
    ids: Array


@dataclass(frozen=True)
class WeightedQueries:
    texts: Shingled
    weights: Array | None  # with IDF, one for each of their fingerprints


def measure_of(index: NeighborIndex) -> Measure:
    return Measure(index.metric, index.alpha, index.g, index.idf)


def fit_shard(
    settings: NeighborIndex, texts: list[str], ids: Array, weighted: tuple[Array, Array] | None
) -> NeighborIndex:
    """With IDF, `weighted` has the texts' distinct fingerprints and their weights in the corpus."""
    snapshot = Snapshot.empty(ShingleRules.of(settings), measure_of(settings), texts)
    snapshot = snapshot.added(texts, ids, Appender(), 1, False)
    snapshot.vocabulary.trim()
    weights = None
    if weighted is not None:
        weights = np.ones(snapshot.n_columns + 1)
        weights[snapshot.vocabulary.find(weighted[0])] = weighted[1]
    shard, lsh = clone(settings), LshSettings.of(settings)
    shard._state = Store(snapshot.rebuilt(lsh, 1, False, weights), lsh, 1)
    return shard


def search_shard(shard: NeighborIndex, queries: WeightedQueries, n_neighbors: int) -> Neighbors:
    snapshot, texts = shard._fitted.snapshot, queries.texts
    columns = snapshot.vocabulary.find(texts.fingerprints)
    if queries.weights is not None and snapshot.weights is not None:
        # A shingle that only other shards have still counts in the query's norm, by its weight in
        # the corpus. It gets a column past the shard's own, which has a weight and no documents.
        absent = np.flatnonzero(columns < 0)
        columns[absent] = len(snapshot.weights) + np.arange(len(absent))
        weights = np.concatenate([snapshot.weights, queries.weights[absent], [1.0]])
        snapshot = replace(snapshot, weights=weights)
    counts = texts.counts if snapshot.measure.counted else None
    highest_count = 1 if counts is None else int(counts.max(initial=1))
    rows = ShingleCounts(texts.offsets, columns[texts.columns], counts, highest_count)
    encoded = Queries(rows, np.arange(len(rows)), snapshot.vocabulary, snapshot.n_columns)
    exact = snapshot.exact(encoded, 1, False)
    distances, found = exact.nearest(encoded, min(n_neighbors, len(snapshot)))
    if snapshot.measure.idf or snapshot.measure.transforms_counts:
        # Large sums of fractions are rounded, and search adds them in an order that depends on the
        # shard. Measured one by one, identical documents tie wherever they are.
        found.sort(axis=1)
        distances = exact.distances_to(encoded, found)
    return merged(n_neighbors, [Neighbors(distances, snapshot.ids.of(found))])


def merged(n_neighbors: int, answers: Sequence[Neighbors]) -> Neighbors:
    """The answers come in the order of their shards, so ties go to the earlier document."""
    distances, ids = (np.hstack(side) for side in zip(*answers, strict=True))
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :n_neighbors]
    return Neighbors(*(np.take_along_axis(side, nearest, axis=1) for side in (distances, ids)))

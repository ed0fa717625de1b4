"""From a join to the clusters that its pairs form, without listing all those pairs."""

from collections.abc import Iterable

import numpy as np

from .._base.arrays import Array
from .._native import core
from .join import Join

# A set is crowded if its lists are this many times as long as itself.
CROWDED = 32
# Crowded sets are searched in waves, the first of this size and each so many times the last.
FIRST_WAVE, WAVE_GROWTH = 64, 8


def find_clusters(join: Join) -> Array:
    """A number for each row, which it shares with every row that a chain of pairs leads to.

    A search passes over the sets that are known to be in its own cluster. So most of a large
    cluster is first joined by guessing, and those left outside it are searched before the others.
    """
    is_crowded = join.lengths > CROWDED * join.size_at
    crowded, clusters = np.flatnonzero(is_crowded), np.arange(len(join), dtype=np.int32)
    clusters = _merged(clusters, join.guess(crowded))
    clusters = _merged(clusters, join.search(np.flatnonzero(~is_crowded), clusters))
    waiting, size = np.random.default_rng(0).permutation(crowded), FIRST_WAVE
    while len(waiting):
        smallest_first = np.argsort(np.bincount(clusters)[clusters[waiting]], kind="stable")
        wave, waiting = np.split(waiting[smallest_first], [size])
        clusters = _merged(clusters, join.search(np.sort(wave), clusters))
        size *= WAVE_GROWTH
    by_row = np.empty_like(clusters)
    by_row[join.row_at] = clusters
    return numbered_in_order(by_row)


def link(ones: Array, others: Array, n_documents: int) -> Array:
    """A number for each document, counted from 0, that it shares with all it is linked to."""
    ones, others = (np.ascontiguousarray(ends, np.int64) for ends in (ones, others))
    return core.find_components(ones, others, n_documents)


def numbered_in_order(clusters: Array) -> Array:
    """The same clusters, numbered from 0 in the order of their first members."""
    _, firsts, places = np.unique(clusters, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[places]


def _merged(clusters: Array, batches: Iterable[Array]) -> Array:
    """Pairs are merged whenever they outnumber the documents, so that memory stays linear."""

    def merge(held: list[Array]) -> Array:
        pairs = np.concatenate(held)
        return link(clusters[pairs["earlier"]], clusters[pairs["later"]], len(clusters))[clusters]

    held, n_held = [], 0
    for batch in batches:
        held.append(batch)
        if (n_held := n_held + len(batch)) > len(clusters):
            clusters, held, n_held = merge(held), [], 0
    return merge(held) if n_held else clusters

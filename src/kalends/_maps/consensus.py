"""Ward's tree, and the consensus of several."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from .._base.arrays import Array
from .._results.trees import Tree


def as_tree(linkage: Array) -> Tree:
    n_leaves = len(linkage) + 1
    parents = np.full(2 * n_leaves - 1, -1)
    parents[linkage[:, :2].astype(int)] = n_leaves + np.arange(len(linkage))[:, None]
    return Tree(parents, np.append(np.zeros(n_leaves), linkage[:, 2]), support=None)


def consensus_tree(linkages: Sequence[Array], strength: float) -> Tree:
    """The clusters that more than half of the trees have, and at least the share `strength`.

    Any two of these are in one tree together, so they are either nested or apart.
    """
    n_leaves = len(linkages[0]) + 1
    counts = Counter(cluster for linkage in linkages for cluster in _clusters(linkage))
    shares = {cluster: count / len(linkages) for cluster, count in counts.items()}
    kept = [cluster for cluster, share in shares.items() if share > 0.5 and share >= strength]
    kept.sort(key=lambda cluster: (cluster.bit_count(), cluster))

    parents, heights = np.full(n_leaves + len(kept), -1), np.zeros(n_leaves + len(kept))
    highest = np.arange(n_leaves)  # the largest cluster so far around each leaf
    for node, cluster in enumerate(kept, n_leaves):
        bits = np.frombuffer(cluster.to_bytes(n_leaves // 8 + 1, "little"), np.uint8)
        leaves = np.flatnonzero(np.unpackbits(bits, bitorder="little"))
        parents[highest[leaves]], heights[node] = node, heights[highest[leaves]].max() + 1
        highest[leaves] = node
    return Tree(parents, heights, np.array([1.0] * n_leaves + [shares[each] for each in kept]))


def _clusters(linkage: Array) -> list[int]:
    """Each has a bit for each of its leaves."""
    clusters = [1 << leaf for leaf in range(len(linkage) + 1)]
    for first, second in linkage[:, :2].astype(int).tolist():
        clusters.append(clusters[first] | clusters[second])
    return clusters[len(linkage) + 1 :]

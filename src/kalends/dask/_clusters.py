"""Join linked documents into clusters, one shard at a time.

A link is kept by the shard of its later document. Going from the last shard to the first, each
joins what its links connect, and passes what that says about earlier documents on to their shards.
Going back, every document then finds its parent already numbered.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .._base.arrays import Array
from .._base.atomic import atomic_write
from ._exchange import Exchange, run_starts
from ._staging import StagedCorpus

LINK = np.dtype([("later", "<i8"), ("earlier", "<i8")])


def links_within(ascending_rows: Array, clusters: Array) -> Array:
    """A link from each row to the first of its cluster."""
    _, firsts, places = np.unique(clusters, return_index=True, return_inverse=True)
    links = np.rec.fromarrays([ascending_rows, ascending_rows[firsts][places]], LINK)
    return np.asarray(links[links["later"] != links["earlier"]], LINK)


@dataclass(frozen=True)
class Clusters:
    corpus: StagedCorpus

    def submit(self, shard: int, links: Array) -> None:
        self._exchange("links").scatter(shard, links, self.corpus.shards_of(links["later"]))

    def _join(self, shard: int) -> None:
        """The later shards must have been joined."""
        passed_on = self._exchange("passed-links")
        found = self._exchange("links").receive(shard)
        links = np.concatenate([*found, *passed_on.receive(shard, shard + 1)])
        rows, places = np.unique([links["later"], links["earlier"]], return_inverse=True)
        edges = np.ones(len(links), bool), tuple(places.reshape(2, -1))
        graph = sparse.csr_array(edges, (len(rows), len(rows)))
        links = links_within(rows, connected_components(graph, directed=False)[1])
        passed_on.scatter(shard, links, self.corpus.shards_of(links["later"]))

    def _number(self, shard: int, n_earlier: int) -> int:
        """Go on from the earlier shards' number of clusters, and return the new number."""
        rows, links = self.corpus.rows(shard), self._exchange("passed-links").part(shard, shard)
        parents = rows.copy()
        parents[links["later"] - rows[0]] = links["earlier"]
        numbers = n_earlier + np.cumsum(parents == rows) - 1
        order = np.argsort(parents)
        shards = self.corpus.shards_of(parents[order])
        starts = run_starts(shards)
        for other, children in zip(shards[starts], np.split(order, starts[1:]), strict=True):
            known = numbers if other == shard else np.load(self.path(other), mmap_mode="r")
            numbers[children] = known[parents[children] - self.corpus.shard_starts[other]]
        with atomic_write(self.path(shard)) as file:
            np.save(file, numbers)
        return n_earlier + len(rows) - len(links)

    def sweep(self) -> None:
        for shard in reversed(range(self.corpus.n_shards)):
            self._join(shard)
        n_clusters = 0
        for shard in range(self.corpus.n_shards):
            n_clusters = self._number(shard, n_clusters)

    def path(self, shard: int) -> Path:
        return self.corpus.scratch.with_name(f"clusters-{shard}.npy")

    def _exchange(self, name: str) -> Exchange:
        return Exchange(self.corpus.scratch / name, self.corpus.n_shards, LINK)

"""Link the texts that resemble each other, wherever they are.

Texts that share a band of MinHash values form a group, which one task compares exactly. A text is
in at most one group for each band, so its cost has a bound that does not depend on the corpus.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .._base.arrays import Array
from .._copies.common_wording import Wording
from .._copies.copy_rules import CopyRules
from .._search.bands import MOST_ROWS, Plan, band_keys, bands_needed
from .._search.clusters import find_clusters
from .._search.join import Join, spans_costing
from .._search.sets import scrambled
from ._clusters import Clusters, links_within
from ._exchange import Exchange, run_starts, run_tasks
from ._partitions import batched
from ._staging import ROW_SIZE, StagedCorpus

# The chance that a pair exactly at the threshold shares a band. Closer pairs do far better.
RECALL = 0.99
# Longer bands bring fewer unlike texts together, but more of them are needed.
AFFORDABLE_BANDS = 80
# Close copies meet in most bands, so repeated members are thrown out as they come in.
HELD_MEMBERS = 1 << 20

BAND = np.dtype([("key", "<u8"), ("row", "<i8"), ("length", "<i4")])
# A group is known by one of its rows, and is compared by that row's shard.
MEMBER = np.dtype([("group", "<i8"), ("row", "<i8"), ("length", "<i4")])


def plan_bands(least: float) -> Plan:
    for rows in range(MOST_ROWS, 0, -1):
        if (bands := bands_needed(least, rows, RECALL)) and (
            bands <= AFFORDABLE_BANDS or rows == 1
        ):
            return Plan(0, bands, rows)
    raise ValueError(f"On a cluster, min_similarity must be at least 0.01; got {least!r}.")


@dataclass(frozen=True)
class Shingling:
    """The wording of any rows of a corpus."""

    corpus: StagedCorpus
    rules: CopyRules
    common: Array

    def of_rows(self, rows: Array) -> Wording:
        ascending, places = np.unique(rows, return_inverse=True)
        texts = list(self.corpus.texts(ascending))
        return self.of_texts([texts[place] for place in places.tolist()])

    def of_texts(self, texts: Iterable[str]) -> Wording:
        return Wording.of(self.rules.sets(texts, 1, False), self.common)


@dataclass(frozen=True)
class Chains:
    shingling: Shingling
    clusters: Clusters
    bands: Exchange
    members: Exchange

    @classmethod
    def find(cls, shingling: Shingling) -> Clusters:
        """Texts have the same number if a chain of similar pairs leads from one to the other."""
        corpus = shingling.corpus
        chains = cls(
            shingling,
            Clusters(corpus, corpus.scratch / "chains.npy", 2 * corpus.n_shards),
            corpus.exchange("bands", BAND),
            corpus.exchange("members", MEMBER),
        )
        for step in (chains._hash, chains._group, chains._compare):
            run_tasks(step, corpus.n_shards)
        chains.clusters.number()
        return chains.clusters

    def _hash(self, shard: int) -> None:
        corpus = self.shingling.corpus
        texts = list(corpus.texts(rows := corpus.rows(shard)))
        sets, lengths = self.shingling.of_texts(texts).own, np.array(list(map(len, texts)))
        del texts
        # A shard sends one of its equal sets, so that a much repeated text makes no huge group.
        filled = np.flatnonzero(sets.sizes)
        digests = sets.digests[filled]
        self.clusters.submit(corpus.n_shards + shard, links_within(rows[filled], digests))
        firsts = filled[np.unique(digests, return_index=True)[1]]
        plan = plan_bands(self.shingling.rules.least)
        keys = band_keys(sets, plan, 1, False)
        bands = np.empty((len(firsts), plan.bands), BAND)
        bands["key"] = keys.fingerprints.reshape(-1, plan.bands)[keys.offsets[firsts] // plan.bands]
        bands["row"], bands["length"] = rows[firsts, None], lengths[firsts, None]
        buckets = bands["key"].ravel() % np.uint64(corpus.n_shards)
        self.bands.scatter(shard, bands.ravel(), buckets.view(np.int64))

    def _group(self, bucket: int) -> None:
        bands = self.bands.gathered(bucket)
        bands = bands.take(np.argsort(bands["key"]))
        sizes = np.diff(run_starts(bands["key"]), append=len(bands))
        bands, sizes = bands[np.repeat(sizes > 1, sizes)], sizes[sizes > 1]
        # Rows are ranked at random, which spreads the groups evenly over the shards. The ranks are
        # the same for every band, so copies that share many bands are still fetched only once.
        order = np.lexsort([scrambled(bands["row"].astype(np.uint64)), bands["key"]])
        groups = np.repeat(bands["row"][order[np.cumsum(sizes) - sizes]], sizes)
        members = _distinct(np.rec.fromarrays([groups, bands["row"], bands["length"]], MEMBER))
        self.members.scatter(bucket, members, self.shingling.corpus.shards_of(members["group"]))

    def _compare(self, shard: int) -> None:
        members, links = np.empty(0, MEMBER), [links_within(*np.empty((2, 0), int))]
        for parts in batched(self.members.receive(shard), HELD_MEMBERS, len):
            members = _distinct(np.concatenate([members, *parts]))
        costs = members["length"].astype(int) + ROW_SIZE
        for start, stop in spans_costing(costs, self.shingling.corpus.step_size):
            rows = np.union1d(members["group"][start:stop], members["row"][start:stop])
            join = Join.of(self.shingling.of_rows(rows).own, self.shingling.rules.least, 1, False)
            links.append(links_within(rows, find_clusters(join)))
        self.clusters.submit(shard, np.concatenate(links))


def _distinct(members: Array) -> Array:
    """In the order of their groups."""
    members = np.asarray(members, MEMBER).take(np.lexsort([members["row"], members["group"]]))
    return members[np.union1d(run_starts(members["group"]), run_starts(members["row"]))]

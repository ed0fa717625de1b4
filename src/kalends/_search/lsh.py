"""MinHash bands that propose candidates for exact ranking.

Ordinary LSH finds only near copies, but a text's true neighbours often have a resemblance as low as
0.05. So the search takes these steps:

1. Signatures are made only from rare shingles. A shingle's holders are the documents that have it,
   and it needs at least two, and at most a number that `tuning` chooses.
2. A document gets a vote for each band on which it agrees with the query. Those with the most votes
   are the first candidates.
3. The nearest of those, the seconders, serve as further queries and add their votes. This finds
   documents that share no rare shingle with the query, but do with its neighbours.
4. Exact search takes over if there are too few candidates, or if `tuning` expects a miss.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from .._base.arrays import Array
from .._base.parallel import run_ranges
from .._native import core
from .._storage import Stored
from .._text.counts import ShingleCounts
from .._text.permutations import affine_permutations
from .exact import ExactSearch, empty_neighbors, mean_size
from .queries import Queries

DOCUMENTS_PER_SLOT = 4
STEP_HASHES = 1 << 28


class Proposal(NamedTuple):
    distances: Array
    rows: Array
    support: Array  # the harmonic mean of the answers' votes, or 0 if there were too few candidates
    n_votes: Array


@dataclass(frozen=True)
class Bands(Stored, stored_as="lsh_bands"):
    permutations: Array
    holders: Array  # for each shingle, how many documents have it, or 0 if too many do
    directory: Array
    entries: Array

    @classmethod
    def build(
        cls,
        rows: ShingleCounts,
        frequencies: Array,
        most_holders: int,
        shape: tuple[int, int],
        seed: int,
        n_jobs: int | None,
        progress: bool,
    ) -> Self:
        n_bands, band_rows = shape
        holders_at = np.minimum(np.arange(len(rows) + 1), 255).astype(np.uint8)
        holders_at[most_holders + 1 :] = 0
        bands = cls(
            affine_permutations(n_bands * band_rows, seed),
            holders_at[frequencies],
            np.empty((n_bands, len(rows) // DOCUMENTS_PER_SLOT + 2), np.uint32),
            np.empty((n_bands, len(rows)), np.uint32),
        )
        native, title = bands.native, "Hashing" if progress else None
        step = rows.step(STEP_HASHES // (n_bands * band_rows))
        run_ranges(lambda *span: native.sketch(rows.native, *span), len(rows), step, n_jobs, title)
        run_ranges(lambda band, _: native.arrange(band), n_bands, 1, n_jobs, title)
        return bands

    @cached_property
    def native(self) -> core.Lsh:
        permutations = core.Permutations(self.permutations)
        return core.Lsh(permutations, self.holders, self.directory, self.entries)

    def propose(
        self,
        exact: ExactSearch,
        queries: Queries,
        n_neighbors: int,
        n_candidates: int,
        n_seconders: int,
        least_holders: int = 2,
    ) -> Proposal:
        distances, rows = empty_neighbors(len(queries), n_neighbors)
        support, n_votes = np.empty(len(queries)), np.empty(len(queries), np.int64)
        distances.fill(1)
        n_candidates = min(max(n_candidates, n_neighbors), exact.n_rows)

        def work(start: int, stop: int) -> None:
            part = slice(start, stop)
            request = queries[part].native, n_candidates, n_seconders, least_holders
            support[part], n_votes[part] = self.native.search(
                exact.corpus, *request, distances[part], rows[part]
            )

        cost = 40.0 * len(self.entries) * (1 + n_seconders)
        cost += n_candidates * mean_size(queries) + exact.unindexed_entries
        exact.run(work, queries, cost)
        return Proposal(distances, rows, support, n_votes)

    def _check_loaded(self) -> None:
        self.native.check()

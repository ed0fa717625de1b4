"""Exact search, spread over threads."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from .._base.arguments import check_cells
from .._base.arrays import Array
from .._base.parallel import map_ranges, run_ranges, thread_count
from .._native import core
from .queries import Queries

# The work given to a thread at once, roughly in nanoseconds. It must be enough to repay handing it
# over, and short enough for Ctrl-C to be answered well within a second.
LEAST_STEP, MOST_STEP = 500_000, 50_000_000
STEPS_PER_THREAD = 8
ROOM_PER_QUERY = 64


@dataclass(frozen=True)
class ExactSearch:
    corpus: core.Corpus
    n_rows: int
    unindexed_entries: int
    n_jobs: int | None
    progress: bool

    def nearest(self, queries: Queries, n_neighbors: int) -> tuple[Array, Array]:
        distances, rows = empty_neighbors(len(queries), n_neighbors)

        def work(start: int, stop: int) -> None:
            offsets = np.empty(stop - start + 1, np.int64)
            out = distances[start:stop].ravel(), rows[start:stop].ravel()
            self.corpus.search(queries[start:stop].native, n_neighbors, 1, offsets, *out)
            if offsets[-1] < out[0].size:
                raise ValueError(
                    f"n_neighbors is {n_neighbors:,}, but a query has only "
                    f"{np.diff(offsets).min():,} documents outside its group."
                )

        self.run(work, queries, self._scan_cost(queries) + 50 * n_neighbors)
        return distances, rows

    def within(self, queries: Queries, radius: float) -> Iterator[tuple[Array, Array, Array]]:
        """For successive queries: how many documents are within `radius`, how far, and which."""

        def work(start: int, stop: int) -> list[tuple[Array, Array, Array]]:
            parts, room = [], self.n_rows + ROOM_PER_QUERY * (stop - start)
            distances, rows = np.empty(2 * room), np.empty(2 * room, np.int64)
            while start < stop:
                offsets, native = np.empty(stop - start + 1, np.int64), queries[start:stop].native
                done = self.corpus.search(native, self.n_rows, radius, offsets, distances, rows)
                found = slice(offsets[done])
                sizes = np.diff(offsets[: done + 1])
                parts.append((sizes, distances[found].copy(), rows[found].copy()))
                start += done
            return parts

        step = self._step(queries, self._scan_cost(queries) + self.n_rows)
        for parts in map_ranges(work, len(queries), step, self.n_jobs, self._title):
            yield from parts

    def distances(self, queries: Queries) -> Array:
        check_cells(len(queries), self.n_rows, "Ask for nearest neighbours, or use batches.")
        out = np.empty((len(queries), self.n_rows))

        def work(start: int, stop: int) -> None:
            self.corpus.distances(queries[start:stop].native, out[start:stop])

        self.run(work, queries, self._scan_cost(queries) + self.n_rows)
        return out

    def distances_to(self, queries: Queries, rows: Array) -> Array:
        out = np.empty(rows.shape)

        def work(start: int, stop: int) -> None:
            self.corpus.distances_to(queries[start:stop].native, rows[start:stop], out[start:stop])

        self.run(work, queries, 2 * (rows.shape[1] + 5) * mean_size(queries))
        return out

    def run(self, work: Callable[[int, int], None], queries: Queries, cost: float) -> None:
        """Call `work` on ranges of the queries, each of which takes about `cost` nanoseconds."""
        run_ranges(work, len(queries), self._step(queries, cost), self.n_jobs, self._title)

    @property
    def _title(self) -> str | None:
        return "Searching" if self.progress else None

    def _scan_cost(self, queries: Queries) -> float:
        return (
            mean_size(queries) * (10 + self.n_rows / 200)
            + self.n_rows / 10
            + self.unindexed_entries
        )

    def _step(self, queries: Queries, cost: float) -> int:
        n_threads = thread_count(self.n_jobs)
        fair_share = len(queries) * cost / (STEPS_PER_THREAD * n_threads if n_threads > 1 else 1)
        return max(1, int(min(max(fair_share, LEAST_STEP), MOST_STEP) / cost))


def mean_size(queries: Queries) -> float:
    return 1 + len(queries.rows.columns) / max(len(queries.rows), 1)


def empty_neighbors(n_queries: int, n_neighbors: int) -> tuple[Array, Array]:
    check_cells(n_queries, n_neighbors, "Ask for fewer neighbours, or use batches.")
    return np.empty((n_queries, n_neighbors)), np.empty((n_queries, n_neighbors), np.int64)

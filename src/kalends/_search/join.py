"""List sets under their rarest shingles, and search those lists for similar pairs.

csrc/pairs/prefixes.h says why no pair is missed. Sets take their positions by size, and each
searches only for earlier ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from .._base.arrays import Array
from .._base.parallel import map_ordered, map_ranges, with_progress
from .._native import core
from .sets import ShingleSets

# How common each shingle is only steers the work, so a sample and a small table tell it.
SAMPLED_SHARE, LEAST_SAMPLED, SAMPLED_PER_SLOT, LEAST_SLOTS = 1 / 8, 1 << 21, 4, 1 << 20
LEVELS_PER_DOUBLING = 4
# Prefixes are longer than they must be by this share of a set. Two sets must then meet in several
# lists to be worth comparing.
SPARE_SHARE = 0.03
CHUNK_SHINGLES, LEAST_CHUNKS, LEAST_CHUNK_SHINGLES = 1 << 20, 8, 1 << 16
PARTITION_SHINGLES, PARTITIONS_PER_STEP = 1 << 16, 4
# The listed positions that a thread is given to read at once. Each might lead to a comparison, and
# Ctrl-C must still be answered well within a second.
STEP_LENGTH = 1 << 21
# Rounding must not exclude a pair that is exactly at the threshold.
ROUNDING = 2**-50


class Lists(NamedTuple):
    words: Array  # laid out as csrc/pairs/lists.h says
    offsets: Array  # of each position's part of `searched`
    searched: Array  # where each list starts among the words
    lengths: Array  # for each position, the total length of the lists that it searches


@dataclass(frozen=True)
class Join:
    native: core.Join
    row_at: Array
    size_at: Array
    lengths: Array
    n_jobs: int | None
    progress: bool

    @classmethod
    def of(cls, sets: ShingleSets, least: float, n_jobs: int | None, progress: bool) -> Self:
        """Ready to find all pairs with at least this resemblance, which is above 0."""
        least, row_at = least * (1 - ROUNDING), np.argsort(sets.sizes, kind="stable")
        # A set shares at least 2t / (1 + t) of itself with a larger one, and t with a smaller one.
        rests = 2 * least / (1 + least) - SPARE_SHARE, least - SPARE_SHARE
        prefixes, lists = _list_prefixes(sets, row_at, _levels(sets), rests, n_jobs, progress)
        size_at = sets.sizes[row_at]
        native = core.Join(sets.native, row_at, size_at, prefixes, *lists[:3], least)
        return cls(native, row_at, size_at, lists.lengths, n_jobs, progress)

    def __len__(self) -> int:
        return len(self.row_at)

    def search(self, positions: Array, clusters: Array | None = None) -> Iterator[Array]:
        """In batches of `core.PAIR`, the pairs of these positions with earlier ones.

        Given each position's cluster so far, only one pair for each other cluster that it reaches.
        """
        known = None if clusters is None else core.Clusters(self.native, clusters)
        positions = positions[self.lengths[positions] > 0]

        def work(span: tuple[int, int]) -> tuple[int, Array]:
            remaining, parts = positions[slice(*span)], []
            while len(remaining):
                pairs, n_searched, _ = self.native.search(remaining, known)
                parts.append(pairs)
                remaining = remaining[n_searched:]
            return span[1] - span[0], np.concatenate(parts)

        # A step begins by clearing a counter for each set, so it must do more than that.
        spans = _spans(self.lengths[positions] + self.size_at[positions], STEP_LENGTH + len(self))
        title = "Comparing" if self.progress else None
        found = map_ordered(work, spans, self.n_jobs)
        return (pairs for _, pairs in with_progress(found, title, len(positions), lambda x: x[0]))

    def guess(self, positions: Array) -> Iterator[Array]:
        """A few of the pairs of these positions, in time that does not depend on their lists."""
        spans = _spans(self.size_at[positions], CHUNK_SHINGLES)
        return map_ordered(
            lambda span: self.native.guess(positions[slice(*span)]), spans, self.n_jobs
        )


def check_resemblance(value: Any) -> float:
    if not (isinstance(value, Real) and 0 < float(value) <= 1):
        raise ValueError(f"min_similarity must be above 0 and at most 1; got {value!r}.")
    return float(value)


def _levels(sets: ShingleSets) -> Array:
    total = max(len(sets.fingerprints), 1)
    n_sampled = min(total, max(LEAST_SAMPLED, int(SAMPLED_SHARE * total)))
    rows = np.flatnonzero(np.random.default_rng(0).random(len(sets)) < n_sampled / total)
    counts = np.zeros(max(n_sampled // SAMPLED_PER_SLOT, min(total, LEAST_SLOTS)), np.uint32)
    for start, stop in _spans(sets.sizes[rows], 16 * CHUNK_SHINGLES):
        sets.native.count(rows[start:stop], counts)
    levels = LEVELS_PER_DOUBLING * np.log2(counts + np.uint32(1), dtype=np.float32)
    return np.minimum(levels, core.N_LEVELS - 1).astype(np.uint8)


def _list_prefixes(
    sets: ShingleSets,
    row_at: Array,
    levels: Array,
    rests: tuple[float, float],
    n_jobs: int | None,
    progress: bool,
) -> tuple[Array, Lists]:
    total, native = len(sets.fingerprints), sets.native
    n_partitions = min(1 << (total // PARTITION_SHINGLES).bit_length(), core.MOST_PARTITIONS)
    prefixes = np.empty(len(sets), core.PREFIXES)

    def choose(span: tuple[int, int]) -> core.Chunk:
        return core.Chunk(native, None, levels, *rests, row_at, *span, n_partitions, prefixes)

    step = min(max(total // LEAST_CHUNKS, LEAST_CHUNK_SHINGLES), CHUNK_SHINGLES)
    spans = _spans(sets.sizes[row_at], step) or [(0, 0)]
    title = "Indexing" if progress else None
    chunks = list(with_progress(map_ordered(choose, spans, n_jobs), title, len(spans), lambda _: 1))

    def build(start: int, stop: int) -> list[Array]:
        return core.build_lists(chunks, start, stop)

    built = map_ranges(build, n_partitions, PARTITIONS_PER_STEP, n_jobs, title)
    partitions = [words for some in built for words in some]
    starts, words = np.cumsum([0, *map(len, partitions)]), np.concatenate(partitions)
    # Each chunk is let go as soon as it has been read.
    waiting = (chunks.pop(0) for _ in spans)
    assigned = map_ordered(lambda chunk: chunk.assign(starts, words), waiting, n_jobs)
    n_lists, lengths, searched = map(np.concatenate, zip(*assigned, strict=True))
    return prefixes, Lists(words, np.concatenate([[0], np.cumsum(n_lists)]), searched, lengths)


def _spans(costs: Array, step: int) -> list[tuple[int, int]]:
    """Successive ranges that each cost about `step`, or hold one item that costs more."""
    starts = np.flatnonzero(np.diff((np.cumsum(costs) - costs) // step, prepend=-1))
    return list(pairwise([*starts.tolist(), len(costs)]))

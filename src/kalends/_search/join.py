"""List sets under their rarest shingles, and search those lists for similar pairs.

csrc/pairs/prefixes.h says why no pair is missed. Sets take their positions by size, and each
searches only for earlier ones. A sample tells which shingles are rare, and a wrong guess costs
time, never a pair. Two sets are compared only if their sizes are alike and they meet in enough
lists.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from operator import itemgetter
from typing import Any, NamedTuple, Self

import numpy as np

from .._base.arrays import Array
from .._base.parallel import map_ordered, map_ranges, thread_count, with_progress
from .._native import core
from .sets import ShingleSets

# How common each shingle is only steers the work, so a sample and a small table tell it.
SAMPLED_SHARE, LEAST_SAMPLED, SAMPLED_PER_SLOT, LEAST_SLOTS = 1 / 6, 1 << 18, 4, 1 << 18
LEVELS_PER_DOUBLING = 4
# Prefixes are longer than they must be by this share of a set. Two sets must then meet in several
# lists to be worth comparing.
SPARE_SHARE = 0.03
CHUNK_SHINGLES, LEAST_CHUNKS, LEAST_CHUNK_SHINGLES = 1 << 20, 8, 1 << 16
PARTITION_SHINGLES, PARTITIONS_PER_STEP = 1 << 16, 4
# In listed positions and shingles read. Ctrl-C must be answered well within a second.
LEAST_STEP, STEP_BUDGET, STEPS_PER_THREAD = 1 << 18, 1 << 25, 8
# Parities have about four bits for each shingle of a large set, up to so many words.
SHINGLES_PER_WORD, LARGE_QUANTILE, MOST_PARITY_WORDS = 16, 0.9, 256
# Rounding must not exclude a pair that is exactly at the threshold.
ROUNDING = 2**-50
# Nanoseconds for each listed position that a search is given, as measured.
LISTED_COST = 2


class PrefixRule(NamedTuple):
    levels: Array  # how common the shingles are
    shares: tuple[float, float]  # of the earlier and the later set of a pair, that the other has
    weights: Array | None = None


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
    least: float
    n_jobs: int | None
    progress: bool
    # For measures other than resemblance: keeps the similar ones among possible pairs.
    measured: Callable[[Array], Array] = np.asarray

    @classmethod
    def of(cls, sets: ShingleSets, least: float, n_jobs: int | None, progress: bool) -> Self:
        """Ready to find all pairs with at least this resemblance, which is above 0."""
        row_at = np.argsort(sets.sizes, kind="stable")
        # A set shares at least 2t / (1 + t) of itself with a larger one, and t with a smaller one.
        rule = PrefixRule(commonness(sets), (2 * least / (1 + least), least))
        prefixes, lists = _list_prefixes(sets, row_at, rule, n_jobs, progress)
        return cls._of_lists(sets, row_at, prefixes, lists, least, n_jobs, progress)

    @classmethod
    def of_keys(
        cls, sets: ShingleSets, keys: ShingleSets, least: float, n_jobs: int | None, progress: bool
    ) -> Self:
        """Ready to find those of the pairs whose rows of `keys` have one in common."""
        row_at = np.argsort(sets.sizes, kind="stable")
        everything = PrefixRule(np.zeros(1, np.uint8), (0, 0))
        _, lists = _list_prefixes(keys, row_at, everything, n_jobs, progress)
        return cls._of_lists(sets, row_at, None, lists, least, n_jobs, progress)

    @classmethod
    def of_weighted(
        cls,
        sets: ShingleSets,
        weights: Array,
        row_at: Array,
        shares: tuple[float, float],
        n_jobs: int | None,
        progress: bool,
    ) -> Self:
        """Ready to find possible pairs, in which each set has its share of the other's weight."""
        rule = PrefixRule(commonness(sets), shares, weights)
        prefixes, lists = _list_prefixes(sets, row_at, rule, n_jobs, progress)
        return cls._of_lists(sets, row_at, prefixes, lists, 0, n_jobs, progress)

    @classmethod
    def _of_lists(
        cls,
        sets: ShingleSets,
        row_at: Array,
        prefixes: Array | None,
        lists: Lists,
        least: float,
        n_jobs: int | None,
        progress: bool,
    ) -> Self:
        size_at = sets.sizes[row_at]
        # Parities repay reading every shingle again only if many sets are likely to be compared.
        many = least > 0 and (prefixes is None or lists.lengths.sum() > len(sets.fingerprints))
        parities = _parities(sets, row_at, n_jobs) if many else None
        native = core.Join(
            sets.native, row_at, size_at, prefixes, parities, *lists[:3], least * (1 - ROUNDING)
        )
        return cls(native, row_at, size_at, lists.lengths, least, n_jobs, progress)

    def __len__(self) -> int:
        return len(self.row_at)

    @property
    def cost(self) -> float:
        """Roughly the nanoseconds that searching every position takes."""
        return LISTED_COST * float(self.lengths.sum())

    def search(self, positions: Array, clusters: Array | None = None) -> Iterator[Array]:
        """In batches of `core.PAIR`, the pairs of these positions with earlier ones.

        Given each position's cluster so far, only one pair for each other cluster that it reaches.
        """
        known = None if clusters is None else core.Clusters(self.native, clusters)
        positions = positions[self.lengths[positions] > 0]
        title = "Comparing" if self.progress else None
        found = with_progress(self._steps(positions, known), title, len(positions), itemgetter(1))
        return (pairs for pairs, _ in found)

    def _steps(self, waiting: Array, known: core.Clusters | None) -> Iterator[tuple[Array, int]]:
        """A step's work is not known ahead, so it stops at a budget. The rest is dealt again."""

        def work(positions: Array) -> tuple[Array, int]:
            # A step begins by clearing a counter for each set, so it must do more than that.
            pairs, n_searched = self.native.search(positions, known, STEP_BUDGET + len(self))
            return self.measured(pairs), n_searched

        while len(waiting):
            costs = self.lengths[waiting] + self.size_at[waiting]
            share = max(costs.sum() // (STEPS_PER_THREAD * thread_count(self.n_jobs)), LEAST_STEP)
            shares, left = [waiting[start:stop] for start, stop in spans_costing(costs, share)], []
            for positions, found in zip(
                shares, map_ordered(work, shares, self.n_jobs), strict=True
            ):
                left.append(positions[found[1] :])
                yield found
            waiting = np.concatenate(left)

    def guess(self, positions: Array) -> Iterator[Array]:
        """A few of the pairs of these positions, in time that does not depend on their lists."""
        spans = spans_costing(self.size_at[positions], CHUNK_SHINGLES)
        return map_ordered(
            lambda span: self.native.guess(positions[slice(*span)]), spans, self.n_jobs
        )


def check_resemblance(value: Any) -> float:
    if not (isinstance(value, Real) and 0 < float(value) <= 1):
        raise ValueError(f"min_similarity must be above 0 and at most 1; got {value!r}.")
    return float(value)


def commonness(sets: ShingleSets, rows: Array | None = None) -> Array:
    """The levels of a `PrefixRule`, among these rows or all."""
    rows = np.arange(len(sets)) if rows is None else rows
    total = max(int(sets.sizes[rows].sum()), 1)
    n_sampled = min(total, max(LEAST_SAMPLED, int(SAMPLED_SHARE * total)))
    rows = rows[np.random.default_rng(0).random(len(rows)) < n_sampled / total]
    counts = np.zeros(max(n_sampled // SAMPLED_PER_SLOT, min(total, LEAST_SLOTS)), np.uint32)
    for start, stop in spans_costing(sets.sizes[rows], 16 * CHUNK_SHINGLES):
        sets.native.count(rows[start:stop], counts)
    levels = LEVELS_PER_DOUBLING * np.log2(counts + np.uint32(1), dtype=np.float32)
    return np.minimum(levels, core.N_LEVELS - 1).astype(np.uint8)


def _parities(sets: ShingleSets, row_at: Array, n_jobs: int | None) -> Array:
    sizes, native = sets.sizes[row_at], sets.native
    width = min(1 + int(np.quantile(sizes, LARGE_QUANTILE)) // SHINGLES_PER_WORD, MOST_PARITY_WORDS)
    parities = np.empty((len(sets), width), np.uint64)

    def write(span: tuple[int, int]) -> None:
        native.write_parities(row_at[slice(*span)], parities[slice(*span)])

    list(map_ordered(write, spans_costing(sizes, CHUNK_SHINGLES), n_jobs))
    return parities


def _list_prefixes(
    sets: ShingleSets,
    row_at: Array,
    rule: PrefixRule,
    n_jobs: int | None,
    progress: bool,
) -> tuple[Array, Lists]:
    total, native = len(sets.fingerprints), sets.native
    n_partitions = min(1 << (total // PARTITION_SHINGLES).bit_length(), core.MOST_PARTITIONS)
    prefixes = np.empty(len(sets), core.PREFIXES)

    def choose(span: tuple[int, int]) -> core.Chunk:
        shares = *rule.shares, SPARE_SHARE
        return core.Chunk(
            native, rule.weights, rule.levels, shares, row_at, *span, n_partitions, prefixes
        )

    step = min(max(total // LEAST_CHUNKS, LEAST_CHUNK_SHINGLES), CHUNK_SHINGLES)
    spans = spans_costing(sets.sizes[row_at], step) or [(0, 0)]
    title = "Indexing" if progress else None
    chunks = list(with_progress(map_ordered(choose, spans, n_jobs), title, len(spans), lambda _: 1))

    def build(start: int, stop: int) -> list[Array]:
        return core.build_lists(chunks, start, stop)

    built = map_ranges(build, n_partitions, PARTITIONS_PER_STEP, n_jobs, title)
    partitions = [words for some in built for words in some]
    starts, words = np.cumsum([0, *map(len, partitions)]), np.concatenate(partitions)
    del partitions
    # Each chunk is let go as soon as it has been read.
    waiting = (chunks.pop(0) for _ in spans)
    assigned = map_ordered(lambda chunk: chunk.assign(starts, words), waiting, n_jobs)
    n_lists, lengths, searched = map(np.concatenate, zip(*assigned, strict=True))
    return prefixes, Lists(words, np.concatenate([[0], np.cumsum(n_lists)]), searched, lengths)


def spans_costing(costs: Array, step: int) -> list[tuple[int, int]]:
    """Successive ranges that each cost about `step`, or hold one item that costs more."""
    starts = np.flatnonzero(np.diff((np.cumsum(costs) - costs) // step, prepend=-1))
    return list(pairwise([*starts.tolist(), len(costs)]))

"""Build the inverted index that exact search reads."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .._base.arrays import Array, aligned_zeros
from .._base.parallel import map_ranges, run_ranges
from .._native import core
from .._storage import Stored
from .._text.counts import ShingleCounts
from .measure import Measure

STEP_ENTRIES = 1 << 21
# A shingle gets a bitmap, in place of a list, if at least one document in so many has it. The
# values were measured. A search adds bitmaps as whole numbers, if need be as estimates. Adding them
# as fractions, for every distance, repays only those of commoner shingles.
COMMON_AMONG_WHOLE, COMMON_AMONG_FRACTIONAL = 128, 16
# A bitmap also has a cost that does not fall with the number of documents, and that is far higher
# if it has a weight of its own. A few long documents would otherwise give a query thousands.
LEAST_COMMON, LEAST_COMMON_FRACTIONAL = 8, 128
# Each bitmap in an estimate is also read again for every document that may be near.
LEAST_COMMON_ESTIMATED = 192


def count_frequencies(rows: ShingleCounts, n_columns: int) -> Array:
    """How many documents have each shingle."""
    frequencies = np.zeros(n_columns, np.int32)
    for start in range(0, len(rows.columns), STEP_ENTRIES):
        core.count_frequencies(rows.columns[start : start + STEP_ENTRIES], frequencies)
    return frequencies


def common_from(measure: Measure, n_documents: int, searched: bool) -> int:
    """The fewest documents for which a shingle gets a bitmap."""
    common = n_documents // COMMON_AMONG_WHOLE
    if measure.idf or measure.transforms_counts:
        estimated = max(common, LEAST_COMMON_ESTIMATED) if searched else n_documents
        return max(LEAST_COMMON_FRACTIONAL, min(estimated, n_documents // COMMON_AMONG_FRACTIONAL))
    return max(LEAST_COMMON, common)


def compute_norms(
    measure: core.Measure, rows: ShingleCounts, first: int, n_jobs: int | None
) -> Array:
    """Each document's norm, the sum of the paper's f(u, u), from row `first` on."""
    native = rows.native

    def work(start: int, stop: int) -> Array:
        return measure.norms(native, first + start, first + stop)

    return np.concatenate([*map_ranges(work, len(rows) - first, rows.step(STEP_ENTRIES), n_jobs)])


@dataclass(frozen=True)
class InvertedIndex(Stored, stored_as="inverted_index"):
    starts: Array
    words: Array
    row_at: Array
    norms: Array
    counted: bool

    @classmethod
    def build(
        cls,
        rows: ShingleCounts,
        row_at: Array,
        frequencies: Array,
        norms: Array,
        common: int,
        progress: bool,
    ) -> Self:
        """Of the rows in `row_at`, whose shingles have these `frequencies`."""
        starts, n_words = core.plan_postings(rows.native, len(row_at), frequencies, common)
        words, counted = aligned_zeros(n_words, np.uint32), rows.counts is not None
        index = cls(starts, words, row_at.astype(np.int32), norms, counted)
        run_ranges(
            lambda start, stop: index.native.fill(rows.native, start, stop),
            len(row_at),
            rows.step(STEP_ENTRIES),
            n_jobs=1,
            progress="Indexing" if progress else None,
        )
        return index

    def __len__(self) -> int:
        return len(self.row_at)

    @cached_property
    def native(self) -> core.Postings:
        return core.Postings(self.starts, self.words, self.counted, self.row_at, self.norms)

    def check(self, highest_count: int) -> None:
        if not np.array_equal(np.sort(self.row_at), np.arange(len(self))):
            raise ValueError("its documents are out of order")
        self.native.check(highest_count)

"""Documents as compressed rows of shingle counts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import length_hint
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from scipy import sparse

from .._base.arguments import MAX_DOCUMENTS
from .._base.arrays import Appender, Array
from .._base.parallel import map_ranges
from .._native import core
from .._storage import Stored
from .shingle_rules import ShingleRules
from .vocabulary import Vocabulary

Result = TypeVar("Result")

BATCH_ENTRIES = 1 << 16
# Room is reserved for the whole input as estimated from the part read so far. That estimate can be
# far too high at first, so it is capped at this multiple.
MOST_GROWTH = 32
MAX_ROW_TOTAL = 2**31 - 1


class Batch(NamedTuple):
    """Some documents' distinct shingles. Document i has those from offsets[i] to offsets[i + 1]."""

    offsets: Array
    shingles: Array  # their fingerprints or, once looked up, their columns
    counts: Array


@dataclass(frozen=True)
class ShingleCounts(Stored, stored_as="shingle_counts"):
    """A sparse matrix in CSR form, with a row for each document and a column for each shingle."""

    offsets: Array
    columns: Array  # -1 for a query's shingle that the vocabulary lacks
    counts: Array | None  # None where only presence matters
    highest_count: int

    @classmethod
    def empty(cls, counted: bool) -> Self:
        nothing = np.empty(0, np.int32)
        return cls(np.zeros(1, np.int64), nothing, nothing if counted else None, 1)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def native(self) -> core.Rows:
        return core.Rows(self.offsets, self.columns, self.counts)

    def shingles_of(self, row: int) -> Array:
        return self.columns[self.offsets[row] : self.offsets[row + 1]]

    def step(self, entries: int) -> int:
        """The number of rows that together hold about this many entries."""
        return max(1, entries * len(self) // (len(self.columns) + len(self) + 1))

    def without(self, dropped: Array) -> "ShingleCounts":
        sizes = np.diff(self.offsets)
        kept = np.repeat(~dropped, sizes)
        offsets = np.concatenate([[0], np.cumsum(sizes[~dropped])])
        counts = None if self.counts is None else self.counts[kept]
        return ShingleCounts(offsets, self.columns[kept], counts, self.highest_count)

    def _check_loaded(self) -> None:
        counts = np.ones(1) if self.counts is None else self.counts
        in_range = 1 <= counts.min(initial=1) <= counts.max(initial=1) <= self.highest_count
        if not (self.native and in_range and (self.offsets[1:] >= self.offsets[:-1]).all()):
            raise ValueError("its shingle counts are out of range")


@dataclass(frozen=True)
class Counter:
    """Reads texts, or a sparse matrix of counts, into rows."""

    rules: ShingleRules
    vocabulary: Vocabulary
    n_jobs: int | None
    progress: bool

    def learn(self, source: Any, rows: ShingleCounts, appender: Appender) -> ShingleCounts:
        """`rows` and then the source's rows. New shingles join the vocabulary."""
        total = len(rows) + count_documents(source)
        check_corpus_size(total)
        if sparse.issparse(source):
            # Columns are numbered as they come, which must not depend on how a row is stored.
            source = _as_counts(source)
        for batch in self._map(lambda batch: batch, source):
            n_rows, n_entries = len(rows) + len(batch.offsets) - 1, len(rows.columns)
            check_corpus_size(n_rows)
            growth = min(total / n_rows, MOST_GROWTH)
            columns = appender.lengthen(
                "columns", rows.columns, len(batch.shingles), 1 + max(growth, 1)
            )
            self.vocabulary.add(batch.shingles, columns[n_entries:], growth)
            rows = _extended(rows, batch, columns, appender, growth)
        return rows

    def look_up(self, source: Any, counted: bool) -> ShingleCounts:
        def find(batch: Batch) -> Batch:
            return batch._replace(shingles=self.vocabulary.find(batch.shingles))

        total, batches = count_documents(source), self._map(find, source)
        if (first := next(batches, None)) is None:
            return ShingleCounts.empty(counted)
        counts, highest = (first.counts, _highest(first.counts)) if counted else (None, 1)
        rows, appender = ShingleCounts(first.offsets, first.shingles, counts, highest), Appender()
        for batch in batches:
            growth = min(total / (len(rows) + len(batch.offsets) - 1), MOST_GROWTH)
            columns = appender.append("columns", rows.columns, batch.shingles, 1 + max(growth, 1))
            rows = _extended(rows, batch, columns, appender, growth)
        return rows

    def _map(self, finish: Callable[[Batch], Result], source: Any) -> Iterator[Result]:
        if not sparse.issparse(source):
            count = self.rules.cutter.count
            return self.rules.map_batches(
                lambda texts: finish(Batch(*count(texts))), source, self.n_jobs, self.progress
            )
        matrix = _as_rows(source)
        step = max(1, BATCH_ENTRIES * matrix.shape[0] // (matrix.nnz + 1))
        return map_ranges(
            lambda *bounds: finish(_batch_of(matrix, *bounds)), matrix.shape[0], step, self.n_jobs
        )


def count_documents(source: Any) -> int:
    """How many there are, or 0 for a stream of unknown length."""
    return source.shape[0] if sparse.issparse(source) else length_hint(source)


def check_corpus_size(n_documents: int) -> None:
    if n_documents > MAX_DOCUMENTS:
        raise ValueError(f"There are {n_documents:,} documents; the limit is {MAX_DOCUMENTS:,}.")


def _extended(
    rows: ShingleCounts, batch: Batch, columns: Array, appender: Appender, growth: float
) -> ShingleCounts:
    offsets = appender.append("offsets", rows.offsets, batch.offsets[1:] + rows.offsets[-1])
    if rows.counts is None:
        return ShingleCounts(offsets, columns, None, 1)
    counts = appender.append("counts", rows.counts, batch.counts, 1 + max(growth, 1))
    return ShingleCounts(offsets, columns, counts, max(_highest(batch.counts), rows.highest_count))


def _highest(counts: Array) -> int:
    return int(counts.max(initial=1))


def _as_rows(source: Any) -> Any:
    matrix = sparse.csr_array(source)
    if matrix.ndim != 2:
        raise ValueError("A sparse matrix must have two dimensions, with a row for each document.")
    return matrix


def _as_counts(source: Any) -> Any:
    """A copy in which each row has its columns in order, once each, and no zeros."""
    matrix = _as_rows(source).copy()
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    values = matrix.data
    if not ((values > 0) & (values == np.floor(values))).all():
        raise ValueError("A sparse matrix must hold counts: whole numbers, none negative.")
    if matrix.sum(axis=1, dtype=float).max(initial=0) > MAX_ROW_TOTAL:
        raise ValueError(f"A row's counts add up to more than {MAX_ROW_TOTAL:,}.")
    return matrix


def _batch_of(matrix: Any, start: int, stop: int) -> Batch:
    """Sorting rows would take longer than a search with them, so sound ones are read as stored."""
    batch = _stored_batch(matrix, start, stop)
    values = matrix.data[matrix.indptr[start] : matrix.indptr[stop]]
    if (
        np.array_equal(batch.counts, values)
        and batch.counts.min(initial=1) > 0
        and _highest(batch.counts) * np.diff(batch.offsets).max() <= MAX_ROW_TOTAL
        and not core.shingles_repeat(batch.offsets, batch.shingles)
    ):
        return batch
    return _stored_batch(_as_counts(matrix[start:stop]), 0, stop - start)


def _stored_batch(matrix: Any, start: int, stop: int) -> Batch:
    offsets = matrix.indptr[start : stop + 1].astype(np.int64)
    entries = slice(offsets[0], offsets[-1])
    # An odd multiplier spreads column numbers evenly and keeps them distinct.
    fingerprints = matrix.indices[entries].astype(np.uint64)
    fingerprints += 1
    fingerprints *= np.uint64(0x9E3779B97F4A7C15)
    with np.errstate(invalid="ignore"):
        return Batch(offsets - offsets[0], fingerprints, matrix.data[entries].astype(np.int32))

"""One unchanging state of an index. Queries read a snapshot; changes make a new one."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from .._base.arrays import Appender, Array
from .._native import core
from .._storage import Stored
from .._text.counts import Counter, ShingleCounts
from .._text.shingle_rules import ShingleRules
from .._text.vocabulary import Vocabulary
from .approximate import Approximation, LshSettings
from .exact import ExactSearch
from .ids import DocumentIds
from .measure import Measure
from .postings import InvertedIndex, common_from, compute_norms, count_frequencies
from .queries import Queries


@dataclass(frozen=True)
class Snapshot(Stored, stored_as="index_snapshot"):
    rules: ShingleRules
    measure: Measure
    matrix_width: int | None  # if the documents came as a sparse matrix
    vocabulary: Vocabulary
    n_columns: int  # the vocabulary may have grown since
    rows: ShingleCounts
    ids: DocumentIds
    g_table: Array | None = None
    norms: Array | None = None
    removed: Array | None = None
    n_removed: int = 0
    # What `rebuilt` makes. It covers the rows that there were then.
    weights: Array | None = None
    inverted: InvertedIndex | None = None
    approximation: Approximation | None = None

    @classmethod
    def empty(cls, rules: ShingleRules, measure: Measure, source: Any) -> Self:
        rows = ShingleCounts.empty(measure.counted)
        return cls(rules, measure, _width(source), Vocabulary(), 0, rows, DocumentIds())

    def __len__(self) -> int:
        return len(self.rows) - self.n_removed

    @property
    def n_indexed(self) -> int:
        return 0 if self.inverted is None else len(self.inverted)

    @property
    def n_changed(self) -> int:
        return len(self.rows) - self.n_indexed + self.n_removed

    @property
    def unindexed_entries(self) -> int:
        return int(self.rows.offsets[-1] - self.rows.offsets[self.n_indexed])

    def added(
        self, source: Any, ids: Array | None, appender: Appender, n_jobs: int | None, progress: bool
    ) -> Self:
        if ids is not None and not len(ids):
            ids = np.empty(0, np.int64 if self.ids.values is None else self.ids.values.dtype)
        self.ids.check_new(ids, self.removed)
        rows = self._counter(source, n_jobs, progress).learn(source, self.rows, appender)
        n_new = len(rows) - len(self.rows)
        if not n_new and (ids is None or not len(ids)):
            return self
        grown = replace(self, rows=rows, n_columns=len(self.vocabulary))
        grown = replace(grown, g_table=grown._g_table(rows.highest_count))
        if self.norms is not None and n_new:
            new_norms = compute_norms(grown._native_measure(), rows, len(self.rows), n_jobs)
            grown = replace(grown, norms=appender.append("norms", self.norms, new_norms))
        if self.removed is not None:
            removed = appender.append("removed", self.removed, np.zeros(n_new, bool))
            grown = replace(grown, removed=removed)
        return replace(grown, ids=self.ids.extended(ids, n_new, appender))

    def locate(self, ids: Array) -> Array:
        rows = self.ids.locate(ids, self.removed)
        if (rows < 0).any():
            raise KeyError(f"The index has no document with the id {ids[rows < 0].tolist()[0]!r}.")
        return rows

    def without(self, ids: Array) -> Self:
        rows = np.unique(self.locate(ids))
        if not len(rows):
            return self
        removed = np.zeros(len(self.rows), bool) if self.removed is None else self.removed.copy()
        removed[rows] = True
        return replace(self, removed=removed, n_removed=self.n_removed + len(rows))

    def rebuilt(
        self,
        lsh: LshSettings | None,
        n_jobs: int | None,
        progress: bool,
        weights: Array | None = None,
    ) -> Self:
        """With every row indexed and the removed ones gone. Without `lsh`, for distances only.

        A shard of a larger corpus is given that corpus's `weights`.
        """
        rows, ids = self.rows, self.ids
        if self.removed is not None:
            rows, ids = rows.without(self.removed), ids.without(self.removed)
        fresh = replace(self, rows=rows, ids=ids, removed=None, n_removed=0, approximation=None)
        if not len(rows):
            return replace(fresh, norms=None, weights=None, inverted=None)
        frequencies = count_frequencies(rows, self.n_columns)
        if weights is None:
            weights = self.measure.weigh(frequencies, len(rows))
        fresh = replace(fresh, weights=weights)
        norms = compute_norms(fresh._native_measure(), rows, 0, n_jobs)
        common = common_from(self.measure, len(rows), searched=lsh is not None)
        # Sorted by norm, the documents of a block are alike in size. Search can then skip a whole
        # block whose highest counter is too low.
        row_at = np.arange(len(rows)) if lsh is None else np.argsort(norms)
        inverted = InvertedIndex.build(rows, row_at, frequencies, norms, common, progress)
        fresh = replace(fresh, norms=norms, inverted=inverted)
        if lsh is None or not lsh.worth_trying(len(rows)):
            return fresh
        documents = fresh.documents(skip_self=True)
        exact = fresh.exact(documents, n_jobs, progress)
        return replace(
            fresh, approximation=Approximation.build(lsh, exact, documents, frequencies, common)
        )

    def encode(self, source: Any, n_jobs: int | None, progress: bool) -> Queries:
        if isinstance(source, Queries):
            if source.vocabulary is not self.vocabulary or source.n_columns != self.n_columns:
                raise ValueError("These queries are for another index, or it has grown since.")
            return source
        rows = self._counter(source, n_jobs, progress).look_up(source, self.measure.counted)
        return Queries(rows, np.arange(len(rows)), self.vocabulary, self.n_columns)

    def documents(self, skip_self: bool) -> Queries:
        rows = np.arange(len(self.rows))
        return Queries(
            self.rows, rows, self.vocabulary, self.n_columns, rows if skip_self else None
        )

    def exact(self, queries: Queries, n_jobs: int | None, progress: bool) -> ExactSearch:
        if self.inverted is None or self.norms is None:
            raise ValueError("The index is empty: every document has been removed.")
        removed = None if self.removed is None else self.removed.view(np.uint8)
        measure = self._native_measure(queries.rows.highest_count)
        corpus = core.Corpus(self.rows.native, measure, self.norms, removed, self.inverted.native)
        return ExactSearch(corpus, len(self.rows), self.unindexed_entries, n_jobs, progress)

    def _counter(self, source: Any, n_jobs: int | None, progress: bool) -> Counter:
        if _width(source) != self.matrix_width:
            given, fitted = map(_describe, (_width(source), self.matrix_width))
            raise ValueError(f"The index was fitted on {fitted}, and cannot take {given}.")
        return Counter(self.rules, self.vocabulary, n_jobs, progress)

    def _g_table(self, highest_count: int) -> Array | None:
        if self.g_table is not None and highest_count < len(self.g_table):
            return self.g_table
        return self.measure.tabulate(highest_count)

    def _native_measure(self, highest_count: int = 1) -> core.Measure:
        g_table = self._g_table(max(highest_count, self.rows.highest_count))
        return core.Measure(str(self.measure.metric), g_table, self.weights)

    def _check_loaded(self) -> None:
        columns = self.rows.columns.view(np.uint32)
        if not (
            (self.inverted is None or self.inverted.counted == self.measure.counted)
            and self.removed is None
            and not self.n_changed
            and (self.rows.counts is not None) == self.measure.counted
            and (not len(columns) or columns.max() < self.n_columns <= len(self.vocabulary))
            and (self.g_table is None or self.measure.transforms_counts)
            and (self.weights is None) != (self.measure.idf and len(self) > 0)
        ):
            raise ValueError("the parts of its index do not agree")
        if self.inverted is not None:
            self.inverted.check(self.rows.highest_count)


def _width(source: Any) -> int | None:
    return int(source.shape[-1]) if sparse.issparse(source) else None


def _describe(width: int | None) -> str:
    return "texts" if width is None else f"a sparse matrix of {width:,} columns"

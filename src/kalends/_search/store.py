"""The changing part of an index: its latest snapshot, and when to rebuild that."""

import os
import threading
import weakref
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np

from .._base.arrays import Appender, Array
from .._base.types import Ids
from .._storage import Stored
from .approximate import LshSettings
from .ids import as_new_ids
from .postings import count_frequencies
from .snapshot import Snapshot

# Past this share of added and removed documents, the measured recall is stale.
STALE_SHARE = 0.1
# Indexing a shingle costs about as much as comparing it with this many queries.
REBUILD_COST, REBUILD_COST_WITH_LSH = 20, 60
# What removed documents leave behind is cleared once they come to this share of the index.
WASTED_SHARE = 0.2

_stores: "weakref.WeakSet[Store]" = weakref.WeakSet()


class Store(Stored, stored_as="index_store"):
    """Changes are made one at a time. A query waits only if it needs the index rebuilt."""

    snapshot: Snapshot
    lsh: LshSettings
    n_jobs: int | None  # for the rebuild that saving may need

    def __init__(self, snapshot: Snapshot, lsh: LshSettings, n_jobs: int | None) -> None:
        self.__setstate__({"snapshot": snapshot, "lsh": lsh, "n_jobs": n_jobs})

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            if self._waste:
                snapshot = _compacted(self.snapshot).rebuilt(self.lsh, self.n_jobs, progress=False)
            else:
                snapshot = self.current(self.n_jobs, progress=False, whole=True)
            ids = replace(snapshot.ids, _rows={})
            snapshot = replace(snapshot, vocabulary=snapshot.vocabulary.frozen(), ids=ids)
        return {"snapshot": snapshot, "lsh": self.lsh, "n_jobs": self.n_jobs}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._appender, self._lock, self._entries_compared = Appender(), threading.RLock(), 0
        self._changing = False
        self._waste = 0  # the rows and entries that were removed since the last compaction
        _stores.add(self)

    _to_fields = __getstate__

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Self:
        return cls(**fields)

    def add(self, source: Any, ids: Ids | None, n_jobs: int | None, progress: bool) -> None:
        new_ids = None if ids is None else as_new_ids(ids)

        def added(old: Snapshot) -> Snapshot:
            grown = old.added(source, new_ids, self._appender, n_jobs, progress)
            # Compacting renumbers the shingles. It waits for an addition, since that is the only
            # thing that takes more room, and it outdates encoded queries anyway.
            size = len(grown.rows) + len(grown.rows.columns)
            if grown is old or self._waste <= WASTED_SHARE * size:
                return grown
            compacted = _compacted(grown)
            self._appender, self._waste = Appender(), 0
            return compacted

        self._change(added)

    def remove(self, ids: Array) -> None:
        def removed(old: Snapshot) -> Snapshot:
            rows, offsets = np.unique(old.locate(ids)), old.rows.offsets
            self._waste += len(rows) + int((offsets[rows + 1] - offsets[rows]).sum())
            return old.without(ids)

        self._change(removed)

    def _change(self, successor: Callable[[Snapshot], Snapshot]) -> None:
        with self._lock:
            if self._changing:
                raise RuntimeError("The texts being added to an index cannot themselves change it.")
            try:
                self._changing = True
                self.snapshot = successor(self.snapshot)
            finally:
                self._changing = False

    def current(
        self, n_jobs: int | None, progress: bool, n_queries: int = 0, whole: bool = False
    ) -> Snapshot:
        """The snapshot, rebuilt first if that is due. With `whole`, any change makes it due."""
        snapshot = self.snapshot
        if not snapshot.n_changed:
            return snapshot
        # Comparing new documents one by one until that has cost as much as a rebuild is never
        # worse than twice the best choice in hindsight.
        self._entries_compared += n_queries * snapshot.unindexed_entries
        cost = REBUILD_COST if snapshot.approximation is None else REBUILD_COST_WITH_LSH
        if not (
            whole
            or snapshot.measure.idf  # every change moves every weight
            or snapshot.n_changed > STALE_SHARE * snapshot.n_indexed
            or self._entries_compared > cost * len(snapshot.rows.columns)
        ):
            return snapshot
        with self._lock:
            if self.snapshot.n_changed:
                self.snapshot = self.snapshot.rebuilt(self.lsh, n_jobs, progress)
                self._entries_compared = 0
            return self.snapshot


def _compacted(snapshot: Snapshot) -> Snapshot:
    """Without the removed documents and the shingles that only they had. It must be rebuilt."""
    rows, ids = snapshot.rows, snapshot.ids
    if snapshot.removed is not None:
        rows, ids = rows.without(snapshot.removed), ids.without(snapshot.removed)
    is_used = count_frequencies(rows, snapshot.n_columns) > 0
    rows = replace(rows, columns=(np.cumsum(is_used, dtype=np.int32) - 1)[rows.columns])
    vocabulary = snapshot.vocabulary.of_columns(np.flatnonzero(is_used))
    unchanged = snapshot.rules, snapshot.measure, snapshot.matrix_width
    return Snapshot(*unchanged, vocabulary, len(vocabulary), rows, ids, snapshot.g_table)


def _unlock_in_child() -> None:
    """A thread that held a lock does not exist after fork."""
    for store in _stores:
        if store._lock.acquire(blocking=False):
            store._lock.release()
        else:
            store._lock, store._changing = threading.RLock(), False
            store.snapshot.vocabulary.forget_from(store.snapshot.n_columns)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_in_child)

"""Texts that have been shingled for one index."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .._base.arrays import Array
from .._native import core
from .._text.counts import ShingleCounts
from .._text.vocabulary import Vocabulary


@dataclass(frozen=True, repr=False)
class Queries:
    """What `NeighborIndex.encode` returns. Index it with a slice or an array to take some."""

    rows: ShingleCounts
    chosen: Array
    vocabulary: Vocabulary
    n_columns: int
    # A query skips the documents of its group. Without `corpus_groups`, each document's group is
    # its row number, which lets an indexed document skip just itself.
    groups: Array | None = None
    corpus_groups: Array | None = None

    def __len__(self) -> int:
        return len(self.chosen)

    def __getitem__(self, which: Any) -> Self:
        chosen = np.ascontiguousarray(self.chosen[which])
        groups = None if self.groups is None else np.ascontiguousarray(self.groups[which])
        return type(self)(
            self.rows, chosen, self.vocabulary, self.n_columns, groups, self.corpus_groups
        )

    @property
    def sizes(self) -> Array:
        """Each text's number of distinct shingles."""
        return self.rows.offsets[self.chosen + 1] - self.rows.offsets[self.chosen]

    @property
    def known(self) -> Array:
        """How many of each text's distinct shingles the index has seen."""
        unknown = np.flatnonzero(self.rows.columns.view(np.uint32) >= self.n_columns)
        return self.sizes - np.diff(np.searchsorted(unknown, self.rows.offsets))[self.chosen]

    @property
    def native(self) -> core.Queries:
        return core.Queries(self.rows.native, self.chosen, self.groups, self.corpus_groups)

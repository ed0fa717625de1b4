"""Take each text's nearest document out of the evidence, to see whether the answer hangs on it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arrays import Array
from .indexed_corpus import IndexedCorpus
from .neighbors import Neighbors

NOTHING = -2


@dataclass(frozen=True)
class Omission:
    """A document goes with its copies that have the same label, since they are the same witness."""

    witnesses: Array  # for each text, its number among the corpus's `witnesses`, or NOTHING
    texts: Array  # these two list each text beside each entry that it loses
    entries: Array
    neighbors: Neighbors  # the others
    totals: Array  # for each text, the sum of the targets that are left

    @classmethod
    def of_nearest(cls, corpus: IndexedCorpus, nearest: Neighbors, n_labels: Array) -> Self:
        """An entry with several labels is no one document, and stays."""
        first, related = nearest.rows[:, 0], nearest.similarities > 0
        witnesses = np.where(related[:, 0] & (n_labels == 1), corpus.witnesses[first], NOTHING)
        omitted = related & (corpus.witnesses[nearest.rows] == witnesses[:, None])
        texts, ranks = omitted.nonzero()
        others = Neighbors.best_of(nearest.similarities * ~omitted, nearest.rows)
        lost = nearest.sum_targets(omitted.astype(np.float32), corpus.targets)
        totals = np.maximum(corpus.totals - lost, 0)
        return cls(witnesses, texts, nearest.rows[texts, ranks], others, totals)

    def among_first(self, n_entries: int) -> tuple[Array, Array]:
        kept = self.entries < n_entries
        return self.texts[kept], self.entries[kept]

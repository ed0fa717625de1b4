"""Group matches into families."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._native import core
from .._search.clusters import link


@dataclass(frozen=True)
class Families:
    matches: Array
    of_matches: Array  # each match's family
    witnesses: Array  # spans in the row of words, ascending
    of_witnesses: Array
    count: int

    @classmethod
    def of(cls, matches: Array) -> Self:
        """Spans of a text that overlap by two thirds are one witness. Matches join witnesses."""
        witnesses, numbers = _merge_spans(np.concatenate([matches["ours"], matches["theirs"]]))
        ours, theirs = numbers.reshape(2, -1)
        # The search between two corpora finds most matches from both sides.
        best_first = np.argsort(~matches["n_matched"], kind="stable")
        pairs = (ours * len(witnesses) + theirs)[best_first]
        kept = best_first[np.unique(pairs, return_index=True)[1]]
        families = link(ours, theirs, len(witnesses))
        count = int(families.max(initial=-1)) + 1
        return cls(matches[kept], families[ours[kept]], witnesses, families, count)

    @property
    def in_common_wording(self) -> Array:
        """Whether most of each family's matches have little but common wording."""
        return np.bincount(self.of_matches, self.matches["formula"] - 0.5, self.count) > 0


def _merge_spans(spans: Array) -> tuple[Array, Array]:
    """The spans that stand for all that coincide with them, and each span's number among those."""
    keys = spans[:, 0].astype(np.int64) << 32 | spans[:, 1]
    keys, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
    starts, ends = np.divmod(keys, 1 << 32)
    distinct = np.column_stack([starts, ends]).astype(np.uint32)
    # The extent that most matches agree on leads, and then the longest.
    leaders = core.choose_leaders(distinct, np.lexsort([starts - ends, -counts]))
    leaders, witnesses = np.unique(leaders, return_inverse=True)
    return distinct[leaders], witnesses[numbers]

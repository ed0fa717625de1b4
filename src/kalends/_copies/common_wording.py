"""Set apart the wording that much of a corpus shares, such as a licence, which makes no copies."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._native import core
from .._search.sets import ShingleSets
from .copy_rules import CopyRules

# Each shingle becomes common at its own share of the texts, between these two. A notice therefore
# counts for less and less as it spreads, and for nothing once a quarter of them have it.
# That is well below half, since each source of a corpus may have a notice of its own.
LOWEST_SHARE, HIGHEST_SHARE = 0.1, 0.25
# A few copies of one text may be most of a small corpus, so shares are of at least so many texts.
FEWEST_TEXTS = 80
NOTHING_COMMON = np.empty(0, np.uint64)


def common_shingles(sample: Mapping[int, str], rules: CopyRules) -> Array:
    """The ascending fingerprints of the common wording, from a `Census`'s sample."""
    batches = rules.map_batches(rules.sets_of_batch, list(sample.values()), 1, False)
    fingerprints = np.concatenate([NOTHING_COMMON, *(batch.fingerprints for batch in batches)])
    fingerprints.sort()
    n_texts = max(len(sample), FEWEST_TEXTS)
    # Only those that recur often enough are counted, which spares long texts much memory.
    fewest = int(LOWEST_SHARE * n_texts)
    recurring = np.unique(fingerprints[fewest:][fingerprints[fewest:] == fingerprints[:-fewest]])
    counts = fingerprints.searchsorted(recurring, "right") - fingerprints.searchsorted(recurring)
    shares = LOWEST_SHARE + (HIGHEST_SHARE - LOWEST_SHARE) * (recurring / 2.0**64)
    return recurring[counts > shares * n_texts]


@dataclass(frozen=True)
class Wording:
    """Each text's own shingles and its common ones. One with only common ones owns them."""

    own: ShingleSets
    common: ShingleSets

    @classmethod
    def of(cls, sets: ShingleSets, common: Array = NOTHING_COMMON) -> Self:
        """This uses up `sets`, whose arrays it changes."""
        if not len(common):
            return cls(sets, ShingleSets(np.zeros_like(sets.offsets), NOTHING_COMMON))
        apart = ShingleSets(*core.set_apart(sets.offsets, sets.fingerprints, common))
        return cls(ShingleSets(sets.offsets, sets.fingerprints[: sets.offsets[-1]]), apart)

    @property
    def native(self) -> tuple[core.Sets, core.Sets]:
        return self.own.native, self.common.native

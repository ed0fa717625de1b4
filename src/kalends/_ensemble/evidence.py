"""What the labelled documents say about texts, and about each other when held out."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._base.arrays import Array
from .neighbors import Neighbors

# What a document held out with its group counts for, and the most that documents left beside
# their copies count for, as a share of the corpus.
STRANGER_WEIGHT, COPIED_SHARE = 0.5, 0.1


@dataclass(frozen=True)
class Evidence:
    ridges: list[Array]  # curves whose weights may be negative and need not sum to one
    vote: Array  # the neighbours' curve, by powers of their similarities
    prior: Array  # a row for each text, or one for all
    neighbors: Neighbors
    n_words: Array
    lacking: Array

    def __len__(self) -> int:
        return len(self.vote)

    def __getitem__(self, texts: slice) -> "Evidence":
        """Needs a prior for each text."""
        others: Any = self.vote, self.prior, self.neighbors, self.n_words, self.lacking
        return Evidence([each[texts] for each in self.ridges], *(each[texts] for each in others))

    @property
    def familiarity(self) -> Array:
        """Measures of how well the labelled documents cover each text."""
        nearest = np.log(self.neighbors.similarities[:, [0, 4, 24]] + 0.01)
        return np.column_stack(
            [
                nearest,
                self.neighbors.similarities[:, 0] ** 2,
                self.ridges[0].sum(axis=1),
                np.log1p(self.n_words),
            ]
        )


@dataclass(frozen=True)
class Rehearsal:
    """Evidence about documents of the core, each gathered as if its fold were unlabelled."""

    rows: Array
    evidence: Evidence
    weights: Array  # how much each row should teach; copies share the weight of one document


def rehearsal_weights(copies: Array, groups: Array, core: Array) -> tuple[Array, Array, Array]:
    """For the core's documents when held out with their copies, with their groups, and alone."""
    own = copies[core]
    weights = 1 / np.bincount(own)[own]
    # A document is no stranger if another group has a copy of it.
    firsts = np.unique(copies, return_index=True)[1]
    strange = np.bincount(copies, groups != groups[firsts][copies])[own] == 0
    # Left beside their copies, documents teach how far a copy's label can be trusted.
    copied = weights * (np.bincount(copies)[own] > 1)
    copied *= min(1, COPIED_SHARE * weights.sum() / max(copied.sum(), 1))
    return weights, weights * strange * STRANGER_WEIGHT, copied

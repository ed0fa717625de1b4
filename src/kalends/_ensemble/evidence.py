"""What the labelled documents say about some texts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arrays import Array
from .neighbors import Neighbors
from .sources import Source


@dataclass(frozen=True)
class Evidence:
    # Each source's curves, by its name. They have a row for each text and a column for each cell.
    ridges: dict[str, Array]
    votes: dict[str, Array]
    prior: Array  # each cell's share of the documents; one row for each text, or one for all
    neighbors: Neighbors
    n_words: Array  # distinct words
    lacking: Array

    @classmethod
    def gather(
        cls,
        sources: list[Source],
        curves: list[Array],
        totals: Array,
        neighbors: Neighbors,
        n_words: Array,
        lacking: Array,
    ) -> Self:
        """`totals` is the sum of the targets of the documents that the curves could draw on."""
        pairs = list(zip(sources, curves, strict=True))
        # Where a fold took every document with it, all cells are equally likely.
        totals = totals + (totals.sum(axis=1, keepdims=True) < 0.5)
        return cls(
            ridges={source.name: curve for source, curve in pairs if source.is_ridge},
            votes={source.name: curve for source, curve in pairs if not source.is_ridge},
            prior=(totals / totals.sum(axis=1, keepdims=True)).astype(np.float32),
            neighbors=neighbors,
            n_words=n_words,
            lacking=lacking,
        )

    def __len__(self) -> int:
        return len(self.lacking)

    def __getitem__(self, texts: slice) -> "Evidence":
        return Evidence(
            ridges={name: curves[texts] for name, curves in self.ridges.items()},
            votes={name: curves[texts] for name, curves in self.votes.items()},
            prior=self.prior if len(self.prior) == 1 else self.prior[texts],
            neighbors=self.neighbors[texts],
            n_words=self.n_words[texts],
            lacking=self.lacking[texts],
        )

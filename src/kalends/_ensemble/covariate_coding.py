"""Turn what else is known of a document into a set, so that two documents can be compared on it.

A category is one item of the set. A number is several: the bins that it falls into, from coarse to
fine, so that close numbers share more items than distant ones. Two or three numeric columns, such
as latitude and longitude, also share a grid of bins.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._results.covariates import Covariates
from .._storage import Stored
from .set_index import WeightedSets
from .sparse_rows import SparseRows

MOST_JOINED = 3
N_QUANTILES = 243
# A number between two known ones is supported if it is no farther from either than that one is
# from the known number so many places on, away from the gap.
SUPPORT_RANK = 10


def is_supported(known: Covariates, name: str, others: Covariates | None = None) -> Array:
    """Which `others` have a value that the known documents say something of.

    Without `others`, it is which known documents have one that the rest say something of.
    """
    if name in known.numeric:
        values = np.unique(known.numbers(name))
        return _is_near(values[~np.isnan(values)], (others or known).numbers(name))
    counts = Counter(filter(None, known.categories(name)))
    cells = (others or known).categories(name)
    return np.array([counts[cell or ""] > (others is None) for cell in cells], bool)


def _is_near(values: Array, numbers: Array) -> Array:
    """`values` are distinct and ascending. No number beyond them is near, nor one deep in a gap."""
    if not len(values):
        return np.zeros(len(numbers), bool)
    places = values.searchsorted(numbers)
    before, below, above, after = (
        values.take(places + step, mode="clip") for step in (-1 - SUPPORT_RANK, -1, 0, SUPPORT_RANK)
    )
    is_near = (numbers - below <= below - before) | (above - numbers <= after - above)
    return is_near & (values[0] <= numbers) & (numbers <= values[-1])


@dataclass(frozen=True)
class CovariateCoding(Stored, stored_as="covariate_coding"):
    quantiles: dict[str, Array]  # of each numeric column
    values: dict[str, Array]  # its distinct ones, ascending
    categorical: list[str]
    joined: bool
    items: list[str]
    bins: tuple[int, ...] = (3, 9, 27, 81)

    @classmethod
    def learn(cls, covariates: Covariates) -> Self:
        shares = np.arange(1, N_QUANTILES) / N_QUANTILES
        quantiles = {
            name: np.nanquantile(column, shares)
            for name, column in covariates.numeric.items()
            if not np.isnan(column).all()
        }
        values = {
            name: np.unique(column[~np.isnan(column)])
            for name, column in covariates.numeric.items()
        }
        coding = cls(
            quantiles, values, list(covariates.categorical), 1 < len(quantiles) <= MOST_JOINED, []
        )
        return replace(coding, items=sorted(set(chain.from_iterable(coding._describe(covariates)))))

    @property
    def weights(self) -> Array:
        return np.ones(len(self.items))

    def encode(self, covariates: Covariates) -> WeightedSets:
        """All sets are scaled alike, so a missing value makes a document less like every other."""
        columns = self._columns
        for name, values in self.values.items():
            covariates = covariates.hiding(name, ~_is_near(values, covariates.numbers(name)))
        rows = [
            [columns[item] for item in row if item in columns] for row in self._describe(covariates)
        ]
        items = np.fromiter(chain.from_iterable(rows), np.int32)
        offsets = np.cumsum([0, *map(len, rows)], dtype=np.int64)
        n_grids = 1 if self.joined else len(self.quantiles)
        size = len(self.bins) * (n_grids + len(self.categorical)) + len(self.quantiles)
        scales = np.full(len(rows), max(size, 1) ** -0.5, np.float32)
        return WeightedSets(SparseRows(offsets, items, len(self.items)), scales)

    def _describe(self, covariates: Covariates) -> list[list[str]]:
        rows: list[list[str]] = [[] for _ in range(len(covariates))]
        for name in self.categorical:
            for row, value in zip(rows, covariates.categories(name), strict=True):
                # A category is repeated, so that it weighs as much as a number with all its bins.
                row += [] if value is None else [f"{name}/{n}={value}" for n in self.bins]
        for name in self.quantiles:
            for row, number in zip(rows, covariates.numbers(name).tolist(), strict=True):
                row += [] if np.isnan(number) else [f"{name}={number}"]
        for names in [list(self.quantiles)] if self.joined else [[name] for name in self.quantiles]:
            numbers = np.column_stack([covariates.numbers(name) for name in names])
            ranks = np.column_stack([self._ranks(name, covariates) for name in names])
            complete = np.flatnonzero(~np.isnan(numbers).any(axis=1)).tolist()
            for n_bins in self.bins:
                for place, cell in zip(
                    complete, (ranks[complete] * n_bins).astype(int).tolist(), strict=True
                ):
                    rows[place].append(f"{names[0]}/{n_bins}{cell}")
        return rows

    def _ranks(self, name: str, covariates: Covariates) -> Array:
        """Each number's place among the training values, from 0 to just below 1."""
        quantiles = self.quantiles[name]
        return np.searchsorted(quantiles, covariates.numbers(name)) / (len(quantiles) + 1)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {item: column for column, item in enumerate(self.items)}

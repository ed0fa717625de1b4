"""What the estimators of dates agree on about a distribution over years."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from .._base.arrays import Array

# Year y is the stretch from y - 1/2 to y + 1/2. Add this to a range of years to get its stretch.
HALF_YEARS = np.array([-0.5, 0.5])


class Intervals(NamedTuple):
    lower: Array
    median: Array
    upper: Array


class DateDistributions(ABC):
    """One distribution for each of some texts. `limits` has an earliest and a latest year each."""

    @property
    @abstractmethod
    def grid(self) -> Array:
        """The successive years that `by_year` runs over."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __getitem__(self, rows: Array) -> Self: ...

    @abstractmethod
    def below(self, points: Array) -> Array:
        """Each text's probability of a date before each point in its row."""

    @abstractmethod
    def quantiles(self, shares: Array, limits: Array) -> Array:
        """A row for each text, with the year below which each share lies, given its limits."""

    @abstractmethod
    def by_year(self, limits: Array) -> Array:
        """A row for each text, in proportion to the probability of each year within its limits."""

    def outside_grid(self, limits: Array) -> Array:
        """Which texts have limits that leave none of the grid's years."""
        return (limits[:, 1] < self.grid[0]) | (limits[:, 0] > self.grid[-1])

    def intervals(self, level: float, limits: Array | None = None) -> Intervals:
        """Each text's median, and the central interval that has the probability `level`."""
        limits = np.tile([-np.inf, np.inf], (len(self), 1)) if limits is None else limits
        shares = 0.5 + np.array([-level, 0, level]) / 2
        return Intervals(*np.clip(self.quantiles(shares, limits).T, *limits.T))

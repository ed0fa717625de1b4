"""What the estimators of dates agree on about a distribution over years."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from .._base.arrays import Array
from .._base.years import stretches


class Intervals(NamedTuple):
    lower: Array
    median: Array
    upper: Array

    def take(self, rows: Array) -> "Intervals":
        return Intervals(*(each[rows] for each in self))


class DateDistributions(ABC):
    """One distribution for each of some texts. `limits` has an earliest and a latest year each."""

    @property
    @abstractmethod
    def grid(self) -> Array:
        """The successive years that `by_year` runs over."""

    @property
    @abstractmethod
    def step(self) -> float:
        """The distance between two of those years."""

    @property
    def period(self) -> Array:
        """The first and last year that the corpus says anything about."""
        return self.grid[[0, -1]]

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

    def outside_period(self, limits: Array) -> Array:
        """Which texts have limits that leave none of the period's years."""
        (first, last), (earliest, latest) = self.period, limits.T
        return (latest < first) | (earliest > last)

    def tail_probabilities(self, ranges: Array) -> Array:
        """The probability of a date as far out as each range, on either side."""
        before_start, before_end = self.below(stretches(ranges, self.step)).T
        return 2 * np.minimum(before_end, 1 - before_start)

    def intervals(self, level: float, limits: Array | None = None) -> Intervals:
        """Each text's median, and the central interval that has the probability `level`."""
        limits = np.tile([-np.inf, np.inf], (len(self), 1)) if limits is None else limits
        shares = 0.5 + np.array([-level, 0, level]) / 2
        return Intervals(*np.clip(self.quantiles(shares, limits).T, *limits.T))

"""Turn the paper's error estimate s(i) into intervals that hold as often as they say.

s(i) ranks errors well but is too small, and real errors have much longer tails than a normal
distribution. So an error is taken to follow Student's t, scaled by s(i), and both the scale and the
tails are fitted to held-out documents.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import stats

from .._base.arrays import Array
from .._base.year_arrays import stretches
from .._results.distributions import DateDistributions
from .._storage import Stored

# The central interval whose coverage is matched exactly. The 50% interval then decides the tails.
MATCHED_LEVEL = 0.9
DEGREES_OF_FREEDOM = np.geomspace(0.5, 32, 37)
# Neighbours that all agree give s(i) = 0, and a distribution needs some width.
LEAST_SCALE = 0.1
N_QUANTILES = 31


@dataclass(frozen=True)
class ErrorLaw(Stored, stored_as="error_law"):
    """error = factor * max(s(i), least_spread) * t"""

    factor: float
    least_spread: float
    degrees_of_freedom: float
    # The long tails would reach centuries that the corpus says nothing about, so they end here.
    earliest: float
    latest: float

    @classmethod
    def learn(cls, errors: Array, spreads: Array, grid: Array) -> Self:
        """From the absolute errors of held-out documents, and their s(i)."""
        ends = float(grid[0]), float(grid[-1])
        if not len(errors):
            return cls(1.0, float(np.ptp(grid)), np.inf, *ends)
        # Where s(i) is near zero, errors are still about as large as the median error.
        least_spread = max(float(np.median(errors)), LEAST_SCALE * float(grid[1] - grid[0]))
        ratios = np.sort(errors / np.maximum(spreads, least_spread))
        # A new ratio is below the k-th of n known ones with probability k / (n + 1).
        rank = min(int(np.ceil(MATCHED_LEVEL * (len(ratios) + 1))), len(ratios))
        level = min(MATCHED_LEVEL, rank / (len(ratios) + 1))
        factors = max(ratios[rank - 1], LEAST_SCALE) / stats.t.ppf(
            (1 + level) / 2, DEGREES_OF_FREEDOM
        )
        medians = factors * stats.t.ppf(0.75, DEGREES_OF_FREEDOM)
        best = np.abs(medians - np.median(ratios)).argmin()
        return cls(factors.item(best), least_spread, DEGREES_OF_FREEDOM.item(best), *ends)

    def around(self, estimates: Array, spreads: Array, grid: Array) -> "StudentDistributions":
        scales = self.factor * np.fmax(spreads, self.least_spread)
        return StudentDistributions(self, estimates[:, None], scales[:, None], grid)


@dataclass(frozen=True, eq=False)
class StudentDistributions(DateDistributions):
    law: ErrorLaw
    centers: Array  # a column, with NaN where there is no evidence
    scales: Array
    years: Array

    @property
    def grid(self) -> Array:
        return self.years

    @property
    def step(self) -> float:
        return float(self.years[1] - self.years[0])

    def __len__(self) -> int:
        return len(self.centers)

    def __getitem__(self, rows: Array) -> Self:
        return replace(self, centers=self.centers[rows], scales=self.scales[rows])

    def below(self, points: Array) -> Array:
        return stats.t.cdf((points - self.centers) / self.scales, self.law.degrees_of_freedom)

    def quantiles(self, shares: Array, limits: Array) -> Array:
        law = self.law
        # Without limits the median must stay the paper's estimate, so the tails are only clipped.
        limited = np.isfinite(limits).any(axis=1, keepdims=True)
        allowed = np.where(limited, limits.clip(law.earliest, law.latest), limits)
        cuts = (stretches(allowed, self.step) - self.centers) / self.scales
        # Probabilities near 1 lose their digits, so limits in the upper tail are mirrored.
        sides = np.where(cuts[:, :1] > 0, -1, 1)
        first, last = stats.t.cdf(sides * cuts, law.degrees_of_freedom).T[:, :, None]
        steps = sides * stats.t.ppf(first + (last - first) * shares, law.degrees_of_freedom)
        # If the limits are so far out that even then nothing is left, take the nearer of them.
        steps = np.where(first == last, np.clip(0, cuts[:, :1], cuts[:, 1:]), steps)
        years = np.clip(self.centers + self.scales * steps, law.earliest, law.latest)
        years[self.outside_period(limits)] = np.nan
        return years

    def mean_deviations(self, limits: Array) -> Array:
        """The mean distance of each distribution from its median, within the limits."""
        years = self.quantiles((np.arange(N_QUANTILES) + 0.5) / N_QUANTILES, limits).clip(
            *limits.T[:, :, None]
        )
        return np.abs(years - years[:, [N_QUANTILES // 2]]).mean(axis=1)

    def by_year(self, limits: Array) -> Array:
        edges = np.append(self.years - self.step / 2, self.years[-1] + self.step / 2)
        earliest, latest = stretches(limits, self.step).T[:, :, None]
        return np.nan_to_num(np.diff(self.below(np.clip(edges, earliest, latest))))

"""Distributions over the cells of a timeline."""

from dataclasses import dataclass

import numpy as np

from .._base.arrays import Array
from .._base.year_arrays import open_limits, stretches
from .._ensemble.coverage import Coverage
from .._native import core
from .._results.distributions import DateDistributions
from .._scoring.validation import VALIDATION_LEVEL
from .timeline import Timeline


@dataclass(frozen=True, eq=False)
class Tails:
    """What decides how much of each text's distribution an interval leaves out."""

    outside: Array  # the probabilities that the text lies before the period, and after it
    scales: Array  # below 1 for a text whose distribution is too narrow
    coverage: Coverage | None

    def usual(self, level: float) -> float:
        share = level if self.coverage is None else float(self.coverage.share_for(level))
        # Texts that are sure of one year must not excuse a far too narrow interval for the others.
        return (1 - max(share, level**3)) / 2


@dataclass(frozen=True, eq=False)
class CellDistributions(DateDistributions):
    """Each text's probability of each cell, given that it lies within the corpus's period."""

    timeline: Timeline
    masses: Array
    calibration: Tails | None = None

    @property
    def step(self) -> float:
        return self.timeline.step

    @property
    def grid(self) -> Array:
        return self.timeline.years

    def __len__(self) -> int:
        return len(self.masses)

    def __getitem__(self, rows: Array | list[int]) -> "CellDistributions":
        own = self.calibration
        own = own and Tails(own.outside[rows], own.scales[rows], own.coverage)
        return CellDistributions(self.timeline, self.masses[rows], own)

    def below(self, points: Array) -> Array:
        return core.mass_below(self.masses, self.timeline.edges, points)

    def quantiles(self, shares: Array, limits: Array) -> Array:
        first, last = self.below(stretches(limits, self.step)).T[:, :, None]
        points = core.quantiles(self.masses, self.timeline.edges, first + (last - first) * shares)
        return self.step * np.rint(points / self.step)

    def tails(self, level: float, limits: Array) -> Array:
        if (own := self.calibration) is None:
            return super().tails(level, limits)
        return (own.usual(level) - self.beyond_period(limits)).clip(0) * own.scales[:, None]

    def least_shares(self, years: Array) -> Array:
        """The least share that `Coverage` must ask for, if each interval is to hold a year."""
        assert self.calibration is not None
        steps = years / self.step
        edges = np.column_stack([np.floor(steps + 1e-6) + 0.5, np.ceil(steps - 1e-6) - 0.5])
        tails = np.abs(self.below(self.step * edges) - [0, 1]) / self.calibration.scales[:, None]
        tails += self.beyond_period(open_limits(len(self)))
        return (1 - 2 * tails.min(axis=1)).clip(0)

    def beyond_period(self, limits: Array) -> Array:
        """Each text's probabilities of a date before the period and after it, given its limits."""
        assert self.calibration is not None
        first, last = self.below(stretches(limits, self.step)).T
        within = (1 - self.calibration.outside.sum(axis=1)) * (last - first)
        outside = self.calibration.outside * (limits * [-1, 1] > self.period * [-1, 1])
        return outside / (outside.sum(axis=1) + within + 1e-300)[:, None]

    def by_year(self, limits: Array) -> Array:
        widths, (earliest, latest) = self.timeline.widths, limits.T[:, :, None]
        shares = np.repeat(self.masses / widths, np.rint(widths / self.step).astype(int), axis=1)
        shares *= (self.grid > earliest - self.step) & (self.grid < latest + self.step)
        if (own := self.calibration) is None:
            return shares
        # The tails are thinned or thickened as much as those of the intervals are.
        left_out = (2 * own.usual(VALIDATION_LEVEL) * own.scales[:, None]).clip(0.01)
        offsets = 2 * shares.cumsum(axis=1) / shares.sum(axis=1, keepdims=True).clip(1e-300) - 1
        further = (1 - np.abs(offsets)).clip(0) ** (np.log(1 - VALIDATION_LEVEL) / np.log(left_out))
        return np.diff(np.sign(offsets) * (1 - further), prepend=-1).clip(0) * (shares > 0)

    def mean_deviations(self, limits: Array | None = None) -> Array:
        """The mean distance of each distribution from its median, within any limits."""
        return self.mean_distances(self.medians(limits), limits)

    def mean_distances(self, years: Array, limits: Array | None = None) -> Array:
        """From a year to a date that follows each distribution, within any limits."""
        timeline, masses, centers = self.timeline, self.masses, self.timeline.centers
        if limits is not None:
            masses, centers = masses * timeline.allowed(limits), centers.clip(*limits.T[:, :, None])
        # Within the year's own cell, the distance is about a quarter of the cell's width.
        distances = np.maximum(np.abs(centers - years[:, None]), timeline.widths / 4)
        return (masses * distances).sum(axis=1) / np.maximum(masses.sum(axis=1), 1e-300)

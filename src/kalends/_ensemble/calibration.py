"""Widen or narrow distributions until their intervals hold the truth as often as they say.

A distribution's cumulative probability is passed through a mixture of symmetric Beta distribution
functions. That changes the width of every central interval, but keeps the median where it is and
keeps separate peaks apart.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.optimize import nnls
from scipy.special import betainc

from .._base.arrays import Array
from .._native import core
from .._storage import Stored
from .timeline import CellDistributions

# A shape below 1 widens a distribution, a shape above 1 narrows it, and 1 changes nothing.
SHAPES = np.array([0.5, 0.75, 1, 1.5, 2.5, 5])
# The central intervals whose coverage is matched.
LEVELS = np.array([0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.99])
# This many imaginary documents need no change. They keep a small corpus from asking for much.
PRIOR_COUNT = 20
# Mass is even within a cell, so where a few cells hold most of it one round falls short.
N_ROUNDS = 3
# The shape 1 always gets about this weight, so that no tail is thinned to nothing.
LEAST_UNCHANGED = 0.05


@dataclass(frozen=True)
class Calibration(Stored, stored_as="calibration"):
    """One mixture for narrow distributions and one for wide ones, blended in between."""

    spreads: Array  # up to the first a distribution is narrow, and from the second it is wide
    mixtures: Array  # a row of the shapes' weights for each of the two
    shapes: Array = field(default_factory=SHAPES.copy)
    n_steps: int = 512  # of the table of the Beta functions
    # This share goes evenly to all years. No year is then ruled out, so limits that lie far from
    # a text's own date still leave a distribution.
    floor: float = 1e-6

    @classmethod
    def learn(cls, held_out: CellDistributions, ranges: Array, weights: Array) -> Self:
        """From held-out distributions and their true ranges, by least squares on the coverage."""
        spreads = held_out.spreads()
        narrow_and_wide = np.quantile(spreads, [0.25, 0.75]) + np.array([0, 1e-6])
        wideness = np.interp(spreads, narrow_and_wide, [0, 1])
        blend = np.column_stack([1 - wideness, wideness])
        normal_matrix = blend.T * weights @ blend + PRIOR_COUNT * np.eye(2)
        # The probability that each shape gives to the central interval of each level.
        offered = 2 * betainc(SHAPES, SHAPES, (1 + LEVELS[:, None]) / 2) - 1
        unchanged = np.tile(SHAPES == 1, (2, 1)).astype(float)

        calibration = cls(narrow_and_wide, unchanged)
        for _ in range(N_ROUNDS):
            covered = _coverage(replace(held_out, masses=calibration._warp(held_out)), ranges)
            present = calibration.mixtures @ offered.T
            excess = blend.T * weights @ (covered - LEVELS) + PRIOR_COUNT * (LEVELS - present)
            wanted = present + np.linalg.solve(normal_matrix, excess)
            mixtures = np.array([_nearest_mixture(offered, each) for each in wanted])
            mixtures += LEAST_UNCHANGED * unchanged
            calibration = cls(narrow_and_wide, mixtures / mixtures.sum(axis=1, keepdims=True))
        return calibration

    def apply(self, distributions: CellDistributions, lacking: Array) -> CellDistributions:
        """A text without evidence has the corpus's own distribution, which needs no change."""
        masses = self._warp(distributions)
        masses[lacking] = distributions.masses[lacking]
        masses *= 1 - self.floor
        masses += self.floor * distributions.timeline.even.astype(float)
        return replace(distributions, masses=masses)

    def _warp(self, distributions: CellDistributions) -> Array:
        wideness = np.interp(distributions.spreads(), self.spreads, [0, 1])
        return core.warp(distributions.masses, self._table, wideness)

    @cached_property
    def _table(self) -> Array:
        """Both mixtures, at the shares from 0 to 1/2 that csrc/ensemble/distribution.h reads."""
        shares = np.linspace(0, 1, self.n_steps + 1)[:, None] ** 2 / 2
        return betainc(self.shapes, self.shapes, shares) @ self.mixtures.T

    def _check_loaded(self) -> None:
        if self.mixtures.shape != (2, len(self.shapes)) or not 0 < self.n_steps <= 1 << 16:
            raise ValueError("its calibration is incomplete")


def _coverage(distributions: CellDistributions, ranges: Array) -> Array:
    """For each document and level, the share of its true range that the interval covers."""
    # Users ask whether an interval holds the year as a number, so a year has no width here. The
    # tiny offsets only keep an exact year from dividing by zero.
    first, last = (distributions.below(ranges) + np.array([-1e-12, 1e-12])).T[:, :, None]
    lower, upper = (1 - LEVELS) / 2, (1 + LEVELS) / 2
    return (np.clip(last, lower, upper) - np.clip(first, lower, upper)) / (last - first)


def _nearest_mixture(offered: Array, wanted: Array) -> Array:
    """The weights of the shapes that come nearest to giving each level its wanted probability."""
    # Each level counts by its precision. One more heavy equation makes the weights sum to one.
    precision = np.append((LEVELS * (1 - LEVELS)) ** -0.5, 100)
    system = np.vstack([offered, np.ones(len(SHAPES))]) * precision[:, None]
    return nnls(system, np.append(wanted, 1) * precision)[0]

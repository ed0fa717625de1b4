"""Make a distribution's quantiles hold as often as they say.

The cumulative probability is passed through a mixture of symmetric Beta distribution functions.
That widens or narrows every central interval, keeps the median, and keeps separate peaks apart.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import nnls
from scipy.special import betainc

from .._base.arrays import Array
from .._native import core
from .._storage import Storable

SHAPES = np.array([0.5, 0.75, 1, 1.5, 2.5, 5])
# The central intervals whose coverage is matched.
LEVELS = np.array([0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.99])
# Imaginary documents that are calibrated as they stand.
PRIOR_COUNT = 20
N_ROUNDS = 3
# No tail is ever thinned to much less than this share of itself.
LEAST_UNCHANGED = 0.05
_NUDGE = np.array([-1e-12, 1e-12])  # gives an exact year's range a width
# At the shares that core.warp reads.
_TABLE = betainc(SHAPES, SHAPES, np.linspace(0, 1, 513)[:, None] ** 2 / 2)


@dataclass(frozen=True)
class Calibration(Storable):
    """One mixture for narrow distributions and one for wide, blended between two spreads."""

    spreads: Array
    mixtures: Array

    @classmethod
    def learn(
        cls, spreads: Array, masses: Array, locate: Callable[[Array], Array], weights: Array
    ) -> Self:
        """From held-out distributions, by least squares on their coverage.

        `locate` gives their probabilities below each end of the true ranges.
        """
        ends = np.quantile(spreads, [0.25, 0.75]) + np.array([0, 1e-6])
        wide = np.interp(spreads, ends, [0, 1])
        blend = np.column_stack([1 - wide, wide])
        normal = blend.T * weights @ blend + PRIOR_COUNT * np.eye(2)
        lower, upper = (1 - LEVELS) / 2, (1 + LEVELS) / 2
        offered = 2 * betainc(SHAPES, SHAPES, upper[:, None]) - 1
        # Each level counts by its precision, and a last, heavy, row makes a mixture sum to one.
        precision = np.append((LEVELS * (1 - LEVELS)) ** -0.5, 100)
        system = np.vstack([offered, np.ones(len(SHAPES))]) * precision[:, None]
        unchanged = np.tile(SHAPES == 1, (2, 1)).astype(float)
        found = cls(ends, unchanged)
        # Mass stays even within a cell, so one round falls short where a few cells hold most.
        for _ in range(N_ROUNDS):
            first, last = np.hsplit(locate(found.apply(spreads, masses)) + _NUDGE, 2)
            covered = (np.clip(last, lower, upper) - np.clip(first, lower, upper)) / (last - first)
            present = found.mixtures @ offered.T
            excess = blend.T * weights @ (covered - LEVELS) + PRIOR_COUNT * (LEVELS - present)
            wanted = np.column_stack([present + np.linalg.solve(normal, excess), np.ones(2)])
            mixtures = np.array([nnls(system, each * precision)[0] for each in wanted])
            mixtures += LEAST_UNCHANGED * unchanged
            found = cls(ends, mixtures / mixtures.sum(axis=1, keepdims=True))
        return found

    def apply(self, spreads: Array, masses: Array) -> Array:
        return core.warp(masses, _TABLE @ self.mixtures.T, np.interp(spreads, self.spreads, [0, 1]))

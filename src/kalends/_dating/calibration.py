"""Make a distribution's quantiles hold as often as they say.

The cumulative probability is passed through a mixture of symmetric Beta distribution functions.
That widens or narrows every central interval, keeps the median, and keeps separate peaks apart.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import nnls
from scipy.special import betainc

from .._arrays import Array
from .._model_file import Storable

SHAPES = np.array([0.5, 0.75, 1, 1.5, 2.5, 5])
# The central intervals whose coverage is matched.
LEVELS = np.array([0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.99])
# Imaginary documents that are calibrated as they stand.
PRIOR_COUNT = 20
# Even in angle, so the table is finest at the ends, where the functions are steepest.
_ANGLES = np.linspace(0, np.pi / 2, 1025)
_SHARES = np.sin(_ANGLES) ** 2
_TABLE = betainc(SHAPES[:, None], SHAPES[:, None], _SHARES)


@dataclass(frozen=True)
class Calibration(Storable):
    """One mixture for narrow distributions and one for wide, blended between two spreads."""

    spreads: Array
    mixtures: Array

    @classmethod
    def learn(cls, spreads: Array, bounds: Array, weights: Array) -> Self:
        """By least squares, from the probability below each end of held-out documents' ranges."""
        ends = np.quantile(spreads, [0.25, 0.75]) + np.array([0, 1e-6])
        wide = np.interp(spreads, ends, [0, 1])
        blend = np.column_stack([1 - wide, wide])
        lower, upper = (1 - LEVELS) / 2, (1 + LEVELS) / 2
        first, last = bounds[:, :1] - 1e-12, bounds[:, 1:] + 1e-12
        covered = (np.clip(last, lower, upper) - np.clip(first, lower, upper)) / (last - first)
        # The coverage that each end of the blend should have, at each level.
        normal = blend.T * weights @ blend + PRIOR_COUNT * np.eye(2)
        wanted = np.linalg.solve(normal, blend.T * weights @ covered + PRIOR_COUNT * LEVELS)
        offered = 2 * betainc(SHAPES, SHAPES, upper[:, None]) - 1
        # Each level counts by its precision, and a last, heavy, row makes the mixture sum to one.
        precision = np.append((LEVELS * (1 - LEVELS)) ** -0.5, 100)
        system = np.vstack([offered, np.ones(len(SHAPES))]) * precision[:, None]
        mixtures = np.array([nnls(system, np.append(each, 1) * precision)[0] for each in wanted])
        mixtures[:, SHAPES == 1] += 0.05  # no tail is ever thinned to less than this share
        return cls(ends, mixtures / mixtures.sum(axis=1, keepdims=True))

    def apply(self, spreads: Array, masses: Array) -> Array:
        totals, share = masses.cumsum(axis=1), np.interp(spreads, self.spreads, [0, 1])[:, None]
        narrow, wide = (np.interp(totals, _SHARES, table) for table in self.mixtures @ _TABLE)
        masses = np.maximum(np.diff((1 - share) * narrow + share * wide, prepend=0), 0)
        return masses / masses.sum(axis=1, keepdims=True)

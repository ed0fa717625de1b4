"""Learn from held-out documents how large an interval or region must be, and its likely error.

The network's probabilities are nearly right for narrow and wide answers alike, and for familiar and
unfamiliar texts. So one correction of the level serves all of them.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.linear_model import PoissonRegressor
from threadpoolctl import ThreadpoolController

from .._base.arrays import Array
from .._storage import Stored
from .network import ContextScaling

# The probabilities at which coverage is measured. They lie closest together near 0 and 1.
SHARES = np.concatenate([[0], expit(np.linspace(-6, 12, 145)), [1]])
# This many imaginary documents need no change. They keep a small corpus from asking for much.
PRIOR_COUNT = 5


@dataclass(frozen=True)
class Coverage(Stored, stored_as="coverage"):
    """How often the truth lies in the interval or region that has each share of the probability."""

    shares: Array
    coverages: Array

    @classmethod
    def learn(cls, first: Array, last: Array, weights: Array, n_works: int) -> Self:
        """Each truth begins to be held at the share `first`, and is wholly held at `last`."""
        held = ((SHARES[:, None] - first + 1e-12) / (last - first + 1e-12)).clip(0, 1)
        found = held @ weights / weights.sum() if weights.any() else SHARES
        coverages = (n_works * found + PRIOR_COUNT * SHARES) / (n_works + PRIOR_COUNT)
        # As in conformal prediction, the next document may be further out than all of these.
        return cls(SHARES.copy(), coverages * n_works / (n_works + 1))

    def share_for(self, levels: Array | float) -> Array:
        return np.asarray(np.interp(levels, self.coverages, self.shares))

    def level_of(self, shares: Array) -> Array:
        return np.interp(shares, self.shares, self.coverages)

    def _check_loaded(self) -> None:
        if self.shares.ndim != 1 or self.shares.shape != self.coverages.shape:
            raise ValueError("its calibration is incomplete")


@dataclass(frozen=True)
class ErrorScale(Stored, stored_as="error_scale"):
    """The real error over the one that a text's probabilities imply."""

    floor: float  # a hundredth of the mean error, since an implied one can be 0
    scaling: ContextScaling
    coefficients: Array  # of the ratio's logarithm
    intercept: float
    most: float = 3

    @classmethod
    def learn(cls, implied: Array, familiarity: Array, errors: Array, weights: Array) -> Self:
        floor = float(implied.mean() / 100 + 1e-12)
        implied, errors = implied + floor, errors + floor
        scaling = ContextScaling.learn(measures := _measures(implied, familiarity))
        # Imaginary documents of average measures pull the ratio towards 1.
        rows = np.vstack([scaling.apply(measures), np.zeros(measures.shape[1])])
        weights = np.append(weights * np.sqrt(implied / np.median(implied)), [2 * PRIOR_COUNT])
        model = PoissonRegressor(alpha=weights[-1] / weights.sum(), max_iter=1000)
        # OpenMP's threads would ignore n_jobs, and hang in a process that is forked later.
        with _openmp().limit(limits=1):
            model.fit(rows, np.append(errors / implied, [1]), sample_weight=weights)
        return cls(floor, scaling, model.coef_, float(model.intercept_))

    def ratios(self, implied: Array, familiarity: Array) -> Array:
        measures = self.scaling.apply(_measures(implied + self.floor, familiarity))
        return np.exp(measures @ self.coefficients + self.intercept).clip(max=self.most)


@cache
def _openmp() -> Any:
    return ThreadpoolController().select(user_api="openmp")


def _measures(implied: Array, familiarity: Array) -> Array:
    return np.column_stack([np.log(implied), familiarity, familiarity.clip(max=0) ** 2])

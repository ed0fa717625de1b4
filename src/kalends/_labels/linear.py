"""A small generalised linear model that a model file can hold."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._ensemble.logistic import fit_logistic
from .._ensemble.network import ContextScaling
from .._storage import Stored

# Of the Gaussian prior on the coefficients of the log-odds.
PRECISION = 1 / 3


@dataclass(frozen=True)
class LinearScore(Stored, stored_as="linear_score"):
    scaling: ContextScaling
    coefficients: Array
    intercept: float

    @classmethod
    def log_odds(cls, negatives: Array, positives: Array) -> Self:
        """Of being a positive, whatever their numbers. Without examples they are 0."""
        measures = np.vstack([negatives, positives])
        scaling = ContextScaling.learn(measures)
        if not len(negatives) or not len(positives):
            return cls(scaling, np.zeros(measures.shape[1]), 0.0)
        sizes = np.array([len(negatives), len(positives)])
        rows = np.column_stack([scaling.apply(measures), np.ones(len(measures))])
        found = fit_logistic(
            rows,
            positive=np.repeat([False, True], sizes),
            weights=np.repeat(sizes.mean() / sizes, sizes),
            prior=np.zeros(rows.shape[1]),
            precision=np.append(np.full(measures.shape[1], PRECISION), 0),
        )
        return cls(scaling, found[:-1], float(found[-1]))

    def __call__(self, measures: Array) -> Array:
        return self.scaling.apply(measures) @ self.coefficients + self.intercept

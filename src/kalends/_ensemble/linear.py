"""A small generalised linear model that a model file can hold."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from .._base.arrays import Array
from .._base.blas import blas_threads
from .._storage import Stored
from .network import ContextScaling


@dataclass(frozen=True)
class LinearScore(Stored, stored_as="linear_score"):
    scaling: ContextScaling
    coefficients: Array
    intercept: float

    @classmethod
    def log_odds(cls, negatives: Array, positives: Array, prior_odds: float = 1) -> Self:
        """Of being a positive, whatever their numbers. Without examples it is the prior's."""
        measures = np.vstack([negatives, positives])
        scaling = ContextScaling.learn(measures)
        if not len(negatives) or not len(positives):
            return cls(scaling, np.zeros(measures.shape[1]), np.log(prior_odds))
        model = LogisticRegression(class_weight="balanced", max_iter=1000)
        # This weakens the penalty, whose own parameter has no one name in all of scikit-learn's
        # supported versions.
        weights = np.full(len(measures), 3.0)
        with blas_threads(1):
            model.fit(scaling.apply(measures), np.arange(len(measures)) >= len(negatives), weights)
        return cls(scaling, model.coef_.ravel(), model.intercept_.item() + np.log(prior_odds))

    @classmethod
    def log_ratio(cls, measures: Array, found: Array, expected: Array, weights: Array) -> Self:
        """Of what was found to what was expected. A few imaginary cases pull it towards 1."""
        scaling, n_imaginary = ContextScaling.learn(measures), 10
        rows = np.vstack([scaling.apply(measures), np.zeros(measures.shape[1])])
        weights = np.append(weights * np.sqrt(expected / np.median(expected)), [n_imaginary])
        model = PoissonRegressor(alpha=n_imaginary / weights.sum(), max_iter=1000)
        with blas_threads(1):
            model.fit(rows, np.append(found / expected, [1]), sample_weight=weights)
        return cls(scaling, model.coef_, float(model.intercept_))

    def __call__(self, measures: Array) -> Array:
        return self.scaling.apply(measures) @ self.coefficients + self.intercept

"""Logistic regression with a Gaussian prior on a few coefficients."""

import numpy as np
from scipy.optimize import minimize

from .._base.arrays import Array
from .._base.blas import blas_threads


def fit_softmax(
    features: Array,
    codes: Array,
    weights: Array,
    prior: Array,
    precision: Array | float,
    least: float | None = None,
    competing: Array | float = 1,
) -> Array:
    """The likeliest coefficients of `features`, whose axes are feature, case and class.

    Each has a mean in `prior`, and none falls below `least`. A class's odds are multiplied by
    its value in `competing`.
    """
    chosen = features[:, np.arange(len(codes)), codes] @ weights

    def loss(coefficients: Array) -> tuple[float, Array]:
        odds, pull = np.tensordot(coefficients, features, 1), precision * (coefficients - prior)
        odds += np.log(np.maximum(competing, 1e-300))
        highest = odds.max(axis=1)
        ratios = np.exp(odds - highest[:, None])
        totals = ratios.sum(axis=1)
        expected = np.tensordot(features, ratios * (weights / totals)[:, None], 2)
        value = weights @ (highest + np.log(totals)) - chosen @ coefficients
        return value + pull @ (coefficients - prior) / 2, expected - chosen + pull

    bounds = [(least, None)] * len(prior)
    # The products are too small to gain from more threads.
    with blas_threads(1):
        return minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-9).x


def fit_logistic(
    measures: Array, positive: Array, weights: Array, prior: Array, precision: Array | float
) -> Array:
    """The same for two classes: `measures @ coefficients` are the log-odds of being positive."""
    features = np.stack([np.zeros_like(measures.T), measures.T], axis=2)
    return fit_softmax(features, positive.astype(np.int64), weights, prior, precision)

"""Logistic regressions with a few coefficients, some of which may not be negative."""

import numpy as np
from scipy.optimize import minimize

from ..._base.arrays import Array
from ..._base.blas import blas_threads

# For features in units of their standard deviation, this precision does no more than keep a
# coefficient finite where the trials are told apart without error.
PRECISION = 0.003


def fit_softmax(
    features: Array,
    codes: Array,
    weights: Array,
    start: Array,
    precision: float,
    least: list[float | None],
) -> Array:
    """The likeliest coefficients of `features`, whose axes are feature, trial and label.

    They have a Gaussian prior around `start`, and `least` bounds them from below.
    """
    chosen = features[:, np.arange(len(codes)), codes] @ weights

    def loss(coefficients: Array) -> tuple[float, Array]:
        odds, shift = np.tensordot(coefficients, features, 1), coefficients - start
        highest = odds.max(axis=1)
        ratios = np.exp(odds - highest[:, None])
        totals = ratios.sum(axis=1)
        expected = np.tensordot(features, ratios * (weights / totals)[:, None], 2)
        value = (
            weights @ (highest + np.log(totals))
            - chosen @ coefficients
            + precision * shift @ shift / 2
        )
        return value, expected - chosen + precision * shift

    bounds = [(each, None) for each in least]
    # The products are too small to gain from more threads.
    with blas_threads(1):
        return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6).x


def tell_apart(
    known: Array, known_weights: Array, strangers: Array, stranger_weights: Array
) -> tuple[Array, float]:
    """Slopes and an intercept that give the log-odds of being known, from even odds.

    Each row holds some measures of one text. The first can only speak for its being known.
    """
    measures = np.vstack([known, strangers])
    middles, scales = measures.mean(axis=0), measures.std(axis=0).clip(1e-9)
    features = np.zeros((len(middles) + 1, len(measures), 2))
    features[:-1, :, 1], features[-1, :, 1] = ((measures - middles) / scales).T, 1
    balance = known_weights.sum() / stranger_weights.sum()
    found = fit_softmax(
        features,
        codes=np.repeat([1, 0], [len(known), len(strangers)]),
        weights=np.append(known_weights, balance * stranger_weights),
        start=np.zeros(len(features)),
        precision=PRECISION,
        least=[0, *[None] * len(middles)],
    )
    slopes = found[:-1] / scales
    return slopes, float(found[-1] - slopes @ middles)


def quantile(values: Array, weights: Array, share: float) -> float:
    order = np.argsort(values)
    return float(np.interp(share * weights.sum(), np.cumsum(weights[order]), values[order]))

"""The weighted median, and other weighted quantiles."""

import numpy as np

from .arrays import Array


def weighted_median(values: Array, weights: Array) -> Array:
    return weighted_quantile(values, weights, 0.5)


def weighted_quantile(values: Array, weights: Array, share: float) -> Array:
    """For each row, the value that has a share of the weight below it. Weights sum to one.

    Where two values qualify it is their midpoint, so equal weights give the ordinary median.
    """
    order = np.argsort(values, axis=1)
    values = np.take_along_axis(values, order, axis=1)
    below = np.take_along_axis(weights, order, axis=1).cumsum(axis=1)
    lower, upper = (
        np.take_along_axis(values, (below >= least).argmax(axis=1)[:, None], axis=1)[:, 0]
        for least in (share - 1e-12, share + 1e-12)
    )
    return (lower + upper) / 2

"""The weighted median."""

import numpy as np

from .arrays import Array


def weighted_median(values: Array, weights: Array) -> Array:
    """For each row, the value that has half of the weight on each side. Weights sum to one.

    Where two values qualify it is their midpoint, so equal weights give the ordinary median.
    """
    order = np.argsort(values, axis=1)
    values = np.take_along_axis(values, order, axis=1)
    below = np.take_along_axis(weights, order, axis=1).cumsum(axis=1)
    lower, upper = (
        np.take_along_axis(values, (below >= half).argmax(axis=1)[:, None], axis=1)[:, 0]
        for half in (0.5 - 1e-12, 0.5 + 1e-12)
    )
    return (lower + upper) / 2

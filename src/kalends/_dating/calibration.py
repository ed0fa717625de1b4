"""Make a distribution's quantiles hold as often as they say.

The cumulative probability is passed through a mixture of symmetric Beta distribution functions.
That widens or narrows every central interval, keeps the median, and keeps separate peaks apart.
"""

import numpy as np
from scipy.special import betainc

from .._arrays import Array

SHAPES = np.array([0.5, 1, 2, 4, 8])
# Imaginary documents that vote for no change, and for tails that are never quite empty.
PRIOR_COUNTS = np.array([0.5, 20, 0, 0, 0])
N_ROUNDS = 300


def learn_mixture(bounds: Array, weights: Array) -> Array:
    """By EM, from the probability below each end of each held-out document's true range."""
    likelihoods = np.diff(betainc(SHAPES, SHAPES, bounds[:, :, None]), axis=1)[:, 0] + 1e-300
    mixture = np.full(len(SHAPES), 1 / len(SHAPES))
    for _ in range(N_ROUNDS):
        counts = mixture * (weights / (likelihoods @ mixture) @ likelihoods) + PRIOR_COUNTS
        mixture = counts / counts.sum()
    return mixture


def recalibrate(masses: Array, mixture: Array) -> Array:
    # Even in angle, so the table is finest at the ends, where the function is steepest.
    table = np.sin(np.linspace(0, np.pi / 2, 513)) ** 2
    mapped = betainc(SHAPES, SHAPES, table[:, None]) @ mixture
    masses = np.diff(np.interp(masses.cumsum(axis=1), table, mapped), prepend=0)
    return masses / masses.sum(axis=1, keepdims=True)

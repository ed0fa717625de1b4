"""Notice years that were rounded, such as 1225, 1275 and 1325 for three half centuries."""

import numpy as np
from scipy.special import rel_entr

from .arrays import Array

# The steps that people round years to.
STEPS = (5, 10, 20, 25, 50, 100, 200, 250, 500)
# The logarithm of the likelihood ratio from which years that lie a step apart are not by chance.
LEAST_EVIDENCE = 15
# At least this share of the documents at those years must be more than chance would put there.
LEAST_EXCESS = 0.75


def rounding_of(ranges: Array) -> tuple[int, Array]:
    """The step that years were rounded to, or 0, and which of the ranges are such years."""
    exact = ranges[:, 0] == ranges[:, 1]
    years, counts = np.unique(ranges[exact, 0], return_counts=True)
    # The documents of one year may be parts of one work, so they count for less than their number.
    weights = np.log1p(counts)
    best, rounded = (LEAST_EVIDENCE, 0), np.zeros(len(ranges), bool)
    # Other steps compete, so that years that come every four or eight are not taken for rounded.
    for step in sorted({*range(2, 13), *STEPS}):
        remainders, places = np.unique(years % step, return_inverse=True)
        if len(remainders) == len(years):
            continue
        on_step = places == np.bincount(places, weights).argmax()
        # Every step runs through any one year, so the commonest of those on it is no evidence.
        others = np.arange(len(years)) != (counts * on_step).argmax()
        n_on, n_off = weights @ (on_step & others), weights @ ~on_step
        evidence = rel_entr([n_on, n_off], (n_on + n_off) * np.array([1, step - 1]) / step).sum()
        by_chance = counts @ ~on_step / (step - 1)
        if by_chance < (1 - LEAST_EXCESS) * (counts @ (on_step & others)) and evidence > best[0]:
            best, rounded = (evidence, step), exact & np.isin(ranges[:, 0], years[on_step])
    return (best[1], rounded) if best[1] in STEPS else (0, rounded & False)

"""Find dates that are slips or stand-ins, such as 9999 for "unknown" or 124 for 1240."""

import numpy as np

from .arrays import Array

# A date is a stray if a gap parts it from the bulk of the corpus. The gap must be this many years,
# and this many times the span of the bulk. Under MANY_DATES it must be wider in proportion, since
# a few dates can easily miss a part of the period.
LEAST_GAP, LEAST_RATIO, MANY_DATES = 100, 2, 50
# The bulk is all but this share of the dates at each end, and at least one of them.
END_SHARE = 0.03
# Fewer distinct dates say too little about where the bulk is.
LEAST_DISTINCT = 10
N_EXAMPLES = 3


def stray_ends(ranges: Array) -> Array:
    """Which ends of the ranges are strays."""
    years = np.sort(ranges[np.isfinite(ranges)])
    if len(np.unique(years)) < LEAST_DISTINCT:
        return np.zeros(ranges.shape, bool)
    n_outer = max(2, int(END_SHARE * len(years)))
    first, last = years[n_outer], years[-1 - n_outer]
    ratio = LEAST_RATIO * max(1, MANY_DATES / len(ranges))
    gaps = np.flatnonzero(np.diff(years) > max(LEAST_GAP, ratio * (last - first)))
    before, after = years[gaps][years[gaps] < first], years[gaps + 1][years[gaps + 1] > last]
    apart = (ranges <= before.max(initial=-np.inf)) | (ranges >= after.min(initial=np.inf))
    # Many different years out there are a second period of the corpus, and no slips.
    is_period = len(np.unique(ranges[apart & np.isfinite(ranges)])) >= LEAST_DISTINCT
    return apart & np.isfinite(ranges) & (not is_period)


def describe_strays(ranges: Array, strays: Array, ids: Array) -> str:
    rows, rest = np.flatnonzero(strays.any(axis=1)), ranges[np.isfinite(ranges) & ~strays]
    examples = [
        f"{ranges[row][strays[row]][0]:.0f} in {ids.item(row)!r}" for row in rows[:N_EXAMPLES]
    ]
    return (
        f"The dates run from {rest.min():.0f} to {rest.max():.0f}, except in {len(rows):,} of the "
        f"documents ({', '.join(examples)}). Those years were taken for slips, and not used."
    )

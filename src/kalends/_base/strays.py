"""Find dates and places that are slips or stand-ins, such as 9999 for "unknown" or 124 for 1240.

Only the distinct years are looked at, so it makes no difference how many documents have each.
"""

import numpy as np

from .arrays import Array
from .year_arrays import year_label

# The years that databases and spreadsheets put in the place of a missing one.
STAND_INS = (-9999, -999, -99, -1, 0, 1, 99, 999, 1000, 1899, 1900, 1970, 2000, 2099, 3000, 9999)
# A year is a stray if a gap parts it from the others that is so many years and so many times their
# spread. A stand-in needs only a share of that gap.
LEAST_GAP, LEAST_RATIO, STAND_IN_SHARE = 100, 2, 0.2
# A few years can easily miss a part of the period, so among this many the gap must be doubled.
FEW_YEARS = 40
# So it must if there are this many years beyond it, since those may be a second period.
SEVERAL_STRAYS = 6
N_EXAMPLES = 3


def stray_ends(ranges: Array) -> Array:
    """Which ends of the ranges are strays. None is found among those that are left."""
    years = kept = np.unique(np.floor(ranges[np.isfinite(ranges)]))
    while len(rest := _without_strays(kept)) < len(kept):
        kept = rest
    return np.isin(np.floor(ranges), np.setdiff1d(years, kept))


def _without_strays(years: Array) -> Array:
    """The ascending years, less those beyond the innermost wide gap at one of their ends."""
    for side in years, years[::-1]:
        for n_beyond in range(min(len(years) // 3, 5 * SEVERAL_STRAYS), 0, -1):
            beyond, rest = side[:n_beyond], side[n_beyond:]
            spread = 2 * np.ptp(np.quantile(rest, [0.25, 0.75]))
            least = max(LEAST_GAP, LEAST_RATIO * spread) * (1 + FEW_YEARS / (len(rest) - 1))
            least *= 1 + (n_beyond / SEVERAL_STRAYS) ** 4
            if abs(rest[0] - beyond[-1]) > least * (
                STAND_IN_SHARE if beyond[-1] in STAND_INS else 1
            ):
                return np.sort(rest)
    return years


def stray_places(places: Array) -> Array:
    """Which places are at 0, 0: open sea, and what geocoders give when they find nothing."""
    return np.asarray((places == 0).all(axis=1))


def describe_strays(ranges: Array, strays: Array, ids: Array) -> str:
    rows, rest = np.flatnonzero(strays.any(axis=1)), ranges[np.isfinite(ranges) & ~strays]
    examples = [
        f"{year_label(np.floor(ranges[row][strays[row]][0]))} in {ids.item(row)!r}"
        for row in rows[:N_EXAMPLES]
    ]
    first, last = map(year_label, np.floor([rest.min(), rest.max()]))
    return (
        f"The dates run from {first} to {last}, except in {len(rows):,} of the "
        f"documents ({', '.join(examples)}). Those years were taken for slips, and not used."
    )

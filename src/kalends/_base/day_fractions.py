"""Calendar days, and the years with fractions by which a short corpus is dated."""

import numpy as np

from .arrays import Array

NO_DAY = np.datetime64("NaT", "D")
_EPOCH = 1970


def years_of(days: Array) -> Array:
    """Each day's year, or NaN."""
    return np.where(np.isnat(days), np.nan, days.astype("M8[Y]").astype(np.int64) + float(_EPOCH))


def as_decimal_years(days: Array) -> Array:
    """`decimal_year` for an array of days, with NaN for a missing one."""
    years = years_of(days)
    first, lengths = _first_days_and_lengths(years)
    return years + ((days - first) / np.timedelta64(1, "D") + 0.5) / lengths


def as_days(decimal_years: Array) -> Array:
    """The day in which each year with a fraction falls."""
    known = np.isfinite(decimal_years)
    years, fractions = np.divmod(np.where(known, decimal_years, _EPOCH), 1)
    first, lengths = _first_days_and_lengths(years)
    return np.where(known, first + (fractions * lengths).astype("m8[D]"), NO_DAY)


def whole_years_as_days(ranges: Array) -> Array:
    """The first day of each earliest year, and the last day of each latest one."""
    return as_days(np.floor(ranges) + np.array([0, 0.9999]))


def _first_days_and_lengths(years: Array) -> tuple[Array, Array]:
    starts = (np.nan_to_num(years) - _EPOCH).astype(np.int64).astype("M8[Y]")
    first, following = starts.astype("M8[D]"), (starts + np.timedelta64(1, "Y")).astype("M8[D]")
    return first, (following - first).astype(int)

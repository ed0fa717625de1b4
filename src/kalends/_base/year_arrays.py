"""Users' years, limits and levels."""

from calendar import isleap
from datetime import date
from numbers import Real
from typing import Any

import numpy as np

from .arrays import Array
from .label_arrays import is_missing, unmasked

DAY = 1 / 365.25
# Dates are told apart by the day only in a corpus of at most so many years.
MOST_YEARS_BY_DAY = 40
MAX_STEPS = 20_000


def as_ranges(years: Any, name: str, by_day: bool = False) -> Array:
    """Floats of shape (n, 2), with infinities for open ends.

    A calendar date becomes its year or, `by_day`, a year with a fraction.
    """
    return _in_order(read_ends(years, name, by_day), name)


def as_dates(years: Any, name: str, step: float) -> Array:
    """`as_ranges` for a corpus with this step. By the day, a whole year has all its days."""
    ends = read_ends(years, name, fractions=step < 1)
    whole = (step == DAY) & (ends == np.floor(ends))
    return _in_order(ends + whole * np.array([DAY / 2, 1 - DAY / 2]), name)


def read_ends(years: Any, name: str, fractions: bool) -> Array:
    """The ends of the ranges as they are given, which may be out of order."""
    try:
        # NumPy would move a polars time from its own zone to UTC, and perhaps to another day.
        has_zone = getattr(getattr(years, "dtype", None), "time_zone", None)
        values = np.asarray(years.to_list() if has_zone else unmasked(years))
        if values.dtype.kind == "M":
            values = values.astype("M8[D]").astype(object)
        if values.dtype.kind in "mcb" or values.ndim == 0:
            raise TypeError(f"got {values.dtype if values.ndim else repr(years)}")
        if values.dtype.kind not in "iuf":
            cells = [_as_year(cell, fractions) for cell in values.ravel().tolist()]
            values = np.array(cells, float).reshape(values.shape)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold a number, or an earliest and a latest, for each text ({error}). "
            "kalends.parse_date reads dates that are written out."
        ) from None
    if values.shape[1:] not in ((), (1,), (2,)):
        raise ValueError(f"{name} must have shape (n,) or (n, 2); got {values.shape}.")
    values = values[:, None] if values.ndim == 1 else values
    return np.where(np.isfinite(values), values, [-np.inf, np.inf])


def _in_order(ranges: Array, name: str) -> Array:
    if (backward := ranges[:, 0] > ranges[:, 1]).any():
        row = backward.argmax()
        raise ValueError(
            f"Row {row} of {name} ends in {ranges[row, 1]:g} and begins in {ranges[row, 0]:g}, so "
            "it ends before it begins. Put the earliest first; BCE is negative."
        )
    return ranges


def _as_year(cell: Any, by_day: bool) -> Any:
    if is_missing(cell):
        return np.nan
    if isinstance(cell, date):
        return decimal_year(cell) if by_day else cell.year
    return cell


def decimal_year(day: date) -> float:
    """The year plus the part of it that has passed at noon, so 2 July 2021 is 2021.5."""
    return day.year + (day.timetuple().tm_yday - 0.5) / (365 + isleap(day.year))


def time_step(ranges: Array) -> float:
    """A day for a short corpus with full dates, and otherwise a year."""
    ends = ranges[np.isfinite(ranges)]
    # A half is only the middle of two years.
    by_day = len(ends) and np.mean(ends % 0.5 != 0) > 0.1
    return (
        DAY if by_day and np.subtract(*np.quantile(ends, [0.99, 0.01])) <= MOST_YEARS_BY_DAY else 1
    )


def check_span(ends: Array, step: float) -> None:
    if np.ptp(ends) > MAX_STEPS * step or np.abs(ends).max() > 1e12 * step:
        advice = "Give years" if step in (1, DAY) else "Give a larger resolution"
        raise ValueError(
            f"The values run from {ends.min():.10g} to {ends.max():.10g}; the limit is a span of "
            f"{MAX_STEPS * step:,.6g}. {advice}, and NaN for what is unknown."
        )


def stretches(ranges: Array, step: float) -> Array:
    """The time that ranges cover. Year y is the stretch from y - 1/2 to y + 1/2, as a day is."""
    return ranges + step * np.array([-0.5, 0.5])


def open_limits(n_texts: int) -> Array:
    return np.tile([-np.inf, np.inf], (n_texts, 1))


def as_limits(limits: Any, n_texts: int, step: float) -> Array:
    if limits is None:
        return open_limits(n_texts)
    ranges = as_dates(limits, "limits", step)
    if np.shape(limits) != (n_texts, 2) and (n_texts or len(ranges)):
        raise ValueError(f"limits must have shape ({n_texts}, 2); got {np.shape(limits)}.")
    return ranges


def check_level(level: Any) -> None:
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise ValueError(f"level must lie between 0 and 1, such as 0.9; got {level!r}.")


def is_closed(ranges: Array) -> Array:
    """Which ranges have both their ends."""
    return np.asarray(np.isfinite(ranges).all(axis=1))


def middles(ranges: Array) -> Array:
    """The middle of each range, or NaN if it has an open end."""
    return np.where(np.isfinite(ranges), ranges, np.nan).mean(axis=1)


def known_ends(ranges: Array) -> Array:
    """The ranges with each open end moved to the other end."""
    return np.where(np.isfinite(ranges), ranges, ranges[:, ::-1])


def year_label(year: float) -> str:
    """For a whole year. The 0 of an axis, which the calendar lacks, is written as 1 BC."""
    return f"{year:.0f}" if year > 0 else f"{max(-year, 1):.0f} BC"

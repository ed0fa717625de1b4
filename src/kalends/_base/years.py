"""Users' years, limits and levels."""

from numbers import Real
from typing import Any

import numpy as np

from .arrays import Array
from .labels import is_missing, unmasked


def as_ranges(years: Any, name: str) -> Array:
    """Floats of shape (n, 2), with infinities for open ends."""
    try:
        values = np.asarray(unmasked(years))
        if values.dtype.kind in "mMcb" or values.ndim == 0:
            raise TypeError(f"got {values.dtype if values.ndim else repr(years)}")
        if values.dtype.kind not in "iuf":
            cells = [np.nan if is_missing(cell) else cell for cell in values.ravel().tolist()]
            values = np.array(cells, float).reshape(values.shape)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold a number, or an earliest and a latest, for each text ({error}). "
            "kalends.parse_date reads dates that are written out."
        ) from None
    if values.shape[1:] not in ((), (1,), (2,)):
        raise ValueError(f"{name} must have shape (n,) or (n, 2); got {values.shape}.")
    values = values[:, None] if values.ndim == 1 else values
    ranges = np.where(np.isfinite(values), values, [-np.inf, np.inf])
    if (backward := ranges[:, 0] > ranges[:, 1]).any():
        row = backward.argmax()
        raise ValueError(
            f"Row {row} of {name} ends in {ranges[row, 1]:g} and begins in {ranges[row, 0]:g}, so "
            "it ends before it begins. Put the earliest first; BCE is negative."
        )
    return ranges


def as_limits(limits: Any, n_texts: int) -> Array:
    if limits is None:
        return np.tile([-np.inf, np.inf], (n_texts, 1))
    ranges = as_ranges(limits, "limits")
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

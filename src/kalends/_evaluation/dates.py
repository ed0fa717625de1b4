"""Read the years for an estimator of dates once, as its `fit` would in every fold."""

import warnings
from typing import Any

import numpy as np

from .._base.checks import StrayDateWarning
from .._base.strays import describe_strays, stray_ends
from .._base.years import as_ranges, time_step
from .._contract.dates import DateEstimator
from .estimators import final_step


def years_to_test(estimator: Any, y: Any) -> Any:
    """`y` in numbers and without its stray dates, if the estimator is one that dates."""
    dater = final_step(estimator)
    if not isinstance(dater, DateEstimator) or getattr(dater, "resolution", "auto") != "auto":
        return y
    ranges = as_ranges(y, "y", by_day=True)
    strays = stray_ends(ranges)
    if strays.any():
        message = describe_strays(ranges, strays, np.arange(len(ranges)))
        warnings.warn(message, StrayDateWarning, stacklevel=3)
    years = as_ranges(y, "y", by_day=time_step(np.where(strays, np.nan, ranges)) < 1)
    years = np.where(np.isfinite(years) & ~strays.any(axis=1, keepdims=True), years, np.nan)
    return years if np.shape(y)[1:] == (2,) else years[:, 0]

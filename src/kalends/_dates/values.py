"""Turn the numbers and date objects that tables hold into labels."""

import datetime
import math
import numbers
import re

import numpy as np

# A spreadsheet's ways with the number 1245: "1,245" and "1.245E+03".
_SPREADSHEET_NUMBER = re.compile(r"[12],\d{3}|-?\d\.\d+[eE]\+0\d", re.ASCII)


def as_label(value: object) -> str:
    """Return the words for a cell's date, which are empty if it has none."""
    if isinstance(value, np.datetime64):
        value = numpy_date(value)
    label = str(value)
    if value is None or label in ("NaT", "<NA>"):
        return ""
    if isinstance(value, datetime.date):
        return _year_label(value.year)
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        return str(math.floor(value) if math.isfinite(value) else value)
    if _SPREADSHEET_NUMBER.fullmatch(label):
        return as_label(float(label.replace(",", "")))
    return label


def numpy_date(moment: np.datetime64) -> datetime.date | str | None:
    """Return a NumPy date as Python's, or as a label if Python has no such year."""
    if np.isnat(moment):
        return None
    year = 1970 + int(moment.astype("datetime64[Y]").astype(np.int64))
    if not datetime.MINYEAR <= year <= datetime.MAXYEAR:
        return _year_label(year)
    value = moment.item()  # This is a number if the unit is finer than Python's microseconds.
    return value if isinstance(value, datetime.date) else moment.astype("datetime64[us]").item()


def _year_label(year: int) -> str:
    """Name a year as computers count them, with a year 0 for 1 BC."""
    return f"{year:04}" if year > 0 else f"{1 - year} BC"

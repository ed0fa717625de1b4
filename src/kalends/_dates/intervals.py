"""Write out the intervals that ISO 8601 shortens, or gives by their duration."""

import re
from math import ceil

import numpy as np

_DAY_OR_MORE = re.compile(r"(-?\d{4})(?:-(0[1-9]|1[0-2])(?:-(\d\d)(?:T.*)?)?)?")
_SHORT_END = re.compile(r"(-?\d{4}(?:-\d\d){1,2})(?:T[^/]*)?/(\d\d(?:-\d\d)?)(T.*|:.*)?")
_BASIC_DAY = re.compile(r"(?<!\d)(\d{4})(0[1-9]|1[0-2])([0-3]\d)(?!\d)")
_BASIC_END = re.compile(r"(?<=/)(0[1-9]|1[0-2])([0-3]\d)$")
_AMOUNT = r"(?:(\d{1,6}(?:[.,]\d+)?)%s)?"
_DURATION = re.compile(f"P(?=.){_AMOUNT * 4 % tuple('YMWD')}(?:T{_AMOUNT % 'H'}[\\d.,MS]*)?")


def in_full(interval: str) -> str:
    """Return "1845-03-05/09" or "1240/P10Y" with two whole dates, and anything else as it is."""
    if "/" not in interval:
        return interval
    if _BASIC_DAY.search(interval):
        interval = _BASIC_END.sub(r"\1-\2", _BASIC_DAY.sub(r"\1-\2-\3", interval))
    if short := _SHORT_END.fullmatch(interval):
        start, end, time = short.groups()
        if time and time.startswith(":"):
            return start  # Only the time of day changes.
        return f"{start}/{start[: -len(end)]}{end}" if len(end) < len(start) - 4 else interval
    start, _, end = interval.partition("/")
    if later := _moved(start, end, 1):
        return f"{start}/{later}"
    if earlier := _moved(end, start, -1):
        return f"{earlier}/{end}"
    return interval


def _moved(date: str, duration: str, direction: int) -> str | None:
    """Return the date at the other end of a duration, as precisely as the first is given."""
    start, length = _DAY_OR_MORE.fullmatch(date), _DURATION.fullmatch(duration)
    if not start or not length:
        return None
    year, month, day = start.groups()
    years, months, weeks, days, hours = (float(n.replace(",", ".")) for n in length.groups("0"))
    first_month = np.datetime64(f"{year}-{month or '01'}")
    moved = first_month + np.timedelta64(direction * ceil(12 * years + months), "M")
    n_days = int(day or 1) - 1 + direction * int(7 * weeks + days + hours / 24)
    moved = moved + np.timedelta64(n_days, "D")
    written = np.datetime_as_string(moved, "D" if day else "M" if month else "Y")
    # NumPy counts a minus sign among a year's four places.
    return re.sub(r"^-(?=\d{3}(?!\d))", "-0", written)

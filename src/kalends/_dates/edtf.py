"""Rewrite the Extended Date/Time Format (ISO 8601-2) as the labels that editors write."""

import re

from .intervals import in_full

_MARK = "[?~%]?"
_TIME = r"T\d\d(?::\d\d){0,2}(?:\.\d+)?"
_ZONE = r"Z|[+-]\d\d(?::?\d\d)?"
# Wikidata adds a plus sign to the year, and writes 00 for an unknown month or day.
_DATE = re.compile(
    rf"{_MARK}(?P<sign>[+-]?)(?P<year>[\dX]{{4}})(?:S(?P<significant>[1-4]))?{_MARK}"
    rf"(?:-{_MARK}(?P<month>[0X][\dX]|1[012X]|2[1-4]){_MARK}"
    rf"(?:-{_MARK}(?:[012X][\dX]|3[01X]){_MARK}(?:{_TIME}(?:{_ZONE})?|Z|[+-]\d\d:\d\d)?)?)?",
    re.ASCII,
)
# Editors write these too: "1201-12" may run to 1212, and "?-1250" has an unknown start.
_EDITORS_OWN = re.compile(r"\[?(?:-?\d{4}-[01]\d\??\]?|\?-.*)")


def is_season(year: str, digits: str) -> bool:
    """Tell the spring of "1245-21" from the range "1210-21"."""
    return 21 <= int(digits) <= min(24, int(year) % 100)


def from_edtf(written: str) -> str | None:
    """Return a plain label for an EDTF date, interval or set, and None for anything else."""
    if _EDITORS_OWN.fullmatch(written):
        return None
    if written[:1] + written[-1:] in ("[]", "{}"):
        members = [_interval(member.strip(), "..", "x") for member in written[1:-1].split(",")]
        return " or ".join(filter(None, members)) if all(members) else None
    # The slash stays, because the two years may be of different calendars.
    return _interval(in_full(written), "/", "/")


def _interval(written: str, separator: str, link: str) -> str | None:
    start, found, end = written.partition(separator)
    first, last = _date(start), _date(end)
    if not found:
        return first
    if first and last:
        return f"{first} {link} {last}"
    if first and end in ("", ".."):
        return f"after {first}"
    if last and start in ("", ".."):
        return f"before {last}"
    return None


def _date(written: str) -> str | None:
    match = _DATE.fullmatch(written)
    if not match or match["year"] == "XXXX":
        return None
    year, month = match["year"], match["month"] or ""
    if month.startswith("2") and year.isdigit() and not is_season(year, month):
        return None
    if match["significant"]:
        year = year[: int(match["significant"])].ljust(4, "X")
    ends = [year.replace("X", "0"), year.replace("X", "9")]
    if "X" in year and not int(ends[0]):
        ends[0] = "0001"
    if match["sign"] == "-":
        ends = [f"-{end}" for end in reversed(ends)]
    # "1915-06-11~" is about that day, so only a mark beside the year widens the year.
    is_approximate = re.match(r"[~%]|[^-]?-?[\dXS]+[~%]", written)
    return ("circa " if is_approximate else "") + " x ".join(dict.fromkeys(ends))

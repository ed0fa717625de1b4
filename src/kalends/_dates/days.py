"""Find the first and last day that a date allows, where it names a month or a day.

The grammar of years has already accepted these labels, and has the last word. A label that is not
understood here, or is understood as other years, simply keeps its whole years.
"""

import datetime
import re
from calendar import monthrange
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from .intervals import in_full
from .spans import Span
from .spellings import TIME
from .values import as_label, numpy_date
from .words import MONTH_NUMBERS, WORDS, plain

#: The first and last day. An end is None if it is open, or if only its year is known.
Days = tuple[datetime.date | None, datetime.date | None]
NO_DAYS: Days = (None, None)
#: Which comes first in the likes of "01/02/2024".
Order = Literal["day", "month"]

# A day that EDTF marks as uncertain or approximate is still that day.
_TIME = re.compile(rf"{TIME}|(?<=\d)z\b|(?<=-\d\d)[~?%]")
_ZONE = re.compile(r"(?<=-\d\d-\d\d)[+-]\d\d:\d\d")
_COMPACT = re.compile(r"(?<!\d)(\d{4})(\d\d)(\d\d)(?!\d)")
_UNKNOWN_DAY = re.compile(r"(?<=\d{4}-\d\d)-(?:00|xx|99)\b")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th|er|re)\b")
_IN_FIGURES = re.compile(r"(?<![\d/.-])(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{3,4})(?!\d)")
_YEAR_FIRST = re.compile(r"\d{3,4}([-/.])\d\d?\1\d\d?|\d{3,4}年\d\d?月\d\d?日")
_LINK = re.compile(r"\.\.|[-–—/×]|\b(?:x|to|until|till|through|bis|au|al|tot|and|und|et)\b")
_PIECE = re.compile(r"[0-9]+|[^\W\d_年月日]+|[<>~]")
# For each run of years (Y), month names (M) and short numbers (n), the part that each of them is.
_LAYOUTS = {
    "Y": "y", "Yn": "ym", "nY": "my", "MY": "my", "YM": "ym", "Ynn": "ymd", "nMY": "dmy",
    "MnY": "mdy", "YMn": "ymd", "nM": "dm", "Mn": "md", "M": "m", "n": "d",
}  # fmt: skip


class _Point(NamedTuple):
    """A day, a month or a year. Within a range it may lack what the other end supplies."""

    y: int | None = None
    m: int | None = None
    d: int | None = None

    def days(self) -> tuple[datetime.date, datetime.date]:
        if self.y is None or (self.d is not None and self.m is None) or 0 in (self.m, self.d):
            raise ValueError("the date is incomplete")
        month = self.m or 12
        last = datetime.date(self.y, month, self.d or monthrange(self.y, month)[1])
        return datetime.date(self.y, self.m or 1, self.d or 1), last


def parse_days(cells: Sequence[object], spans: Sequence[Span | ValueError]) -> list[Days]:
    """Return the days of a column's cells, given the years that were read from them."""
    labels = list(map(_as_label, cells))
    # Most labels of an old corpus are bare years, and need no closer look.
    distinct = {label for label in labels if not re.fullmatch(r"-?\d{0,4}", label)}
    order = _usual_order(distinct)
    found = {label: _read(label, order) for label in distinct}

    def agreed(days: Days, span: Span | ValueError) -> Days:
        first, last = days
        if (first and first.year, last and last.year) != span:
            return NO_DAYS
        is_whole_years = f"{first or '-01-01'}{last or '-12-31'}"
        return NO_DAYS if re.fullmatch(r"\d*-01-01\d*-12-31", is_whole_years) else days

    return [agreed(found.get(x, NO_DAYS), span) for x, span in zip(labels, spans, strict=True)]


def _as_label(cell: object) -> str:
    if isinstance(cell, np.datetime64):
        cell = numpy_date(cell)
    if isinstance(cell, datetime.date) and cell == cell:  # A data frame's missing date is unequal.
        return f"{cell.year:04}-{cell.month:02}-{cell.day:02}"
    if isinstance(cell, float) and not cell.is_integer():
        return ""
    return plain(in_full(as_label(cell).strip())).strip()


def _usual_order(labels: Iterable[str]) -> Order | None:
    """Return the order in the rows that can be read in only one way, if they agree."""
    seen: set[Order] = set()
    for label in labels:
        for first, _, second, _ in _IN_FIGURES.findall(label):
            if max(int(first), int(second)) > 12:
                seen.add("day" if int(first) > 12 else "month")
    return seen.pop() if len(seen) == 1 else None


def _read(label: str, order: Order | None) -> Days:
    label = _ORDINAL_ENDING.sub("", _ZONE.sub("", _TIME.sub("", label))).lstrip("[(")
    label = _UNKNOWN_DAY.sub("", _COMPACT.sub(r"\1-\2-\3", label))
    try:
        firsts, lasts = zip(*(_range(part, order) for part in label.split(" or ")), strict=True)
    except ValueError:
        return NO_DAYS
    return None if None in firsts else min(firsts), None if None in lasts else max(lasts)


def _range(label: str, order: Order | None) -> Days:
    if points := _points(label, order):
        first, last = _covering(points)
        # ISO 8601 leaves an end open as in "2021-03-05/.." and "/2021-03-05".
        is_open = label.startswith(("/", "..")), label.endswith(("/", ".."))
        return None if is_open[0] else first, None if is_open[1] else last
    word, _, rest = label.partition(" ")
    symbol = WORDS.get(word.rstrip("."), (word, 0))[0]
    if symbol in ("<", ">") and (points := _points(rest, order)):
        first, last = _covering(points)
        return (None, last) if symbol == "<" else (first, None)
    for link in _LINK.finditer(label):
        before, after = label[: link.start()], label[link.end() :]
        starts = _points(before, order)
        # In "March 3-5, 2021" the 5 is a day, whereas in "5/2021" it is a month.
        ends = _points(after, order, day_first=any(each.d and not each.y for each in starts))
        if starts and ends:
            return _between(starts, ends)
    raise ValueError("it is no day, month or range of them")


def _between(starts: list[_Point], ends: list[_Point]) -> Days:
    """Let each end of "3-5 March 2021" or "March 3-5, 2021" take what it lacks from the other."""

    def completed(point: _Point, other: _Point) -> _Point:
        return _Point(point.y or other.y, point.m or (other.m if point.d else None), point.d)

    if starts[0].d and not starts[0].m and not ends[0].d:
        raise ValueError("a lone number may be a day or a month")
    first = min(completed(start, end).days()[0] for start in starts for end in ends)
    last = max(completed(end, start).days()[1] for start in starts for end in ends)
    if first > last:
        raise ValueError("the range runs backwards")
    return first, last


def _covering(points: list[_Point]) -> tuple[datetime.date, datetime.date]:
    days = [day for point in points for day in point.days()]
    return min(days), max(days)


def _points(label: str, order: Order | None, day_first: bool = False) -> list[_Point]:
    """Return each way to read a label as one day, month or year. There may be none."""
    pieces = [x for x in _PIECE.findall(label) if WORDS.get(x, ("", 0))[0] != "_"]
    if not all(piece.isdigit() or piece in MONTH_NUMBERS for piece in pieces):
        return []
    shape = "".join("M" if x in MONTH_NUMBERS else "Y" if len(x) > 2 else "n" for x in pieces)
    numbers = [MONTH_NUMBERS.get(piece) or int(piece) for piece in pieces]
    if shape == "nnY" and (match := _IN_FIGURES.search(label)):
        first, second, year = numbers
        readings = {"day": _Point(year, second, first), "month": _Point(year, first, second)}
        if max(first, second) > 12:
            order = "day" if first > 12 else "month"
        elif order is None and match[2] == ".":
            order = "day"  # Where points part the figures, the day is put first.
        return [readings[order]] if order else list(readings.values())
    if shape not in _LAYOUTS or (shape == "Ynn" and not _YEAR_FIRST.search(label)):
        return []
    layout = "dy" if shape == "nY" and day_first else _LAYOUTS[shape]
    return [_Point(**dict(zip(layout, numbers, strict=True)))]

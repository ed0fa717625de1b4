"""Find the dates that a spreadsheet has made out of something else."""

import datetime
from collections.abc import Sequence
from math import inf
from typing import Self

from .spans import LAST_YEAR, Span

_FIRST_EXCEL_YEAR = 1900
#: The numbers that may be years. As days in Excel they run from 1897 to 1905.
YEAR_NUMBERS = range(-1000, LAST_YEAR + 1)


class DayOrYear(datetime.datetime):
    """A spreadsheet's date whose number may be a year: Excel shows 1245 as 29 May 1903."""

    number: int
    cell_format: str

    @classmethod
    def of(cls, day: datetime.datetime, number: int, cell_format: str) -> Self:
        cell = cls(day.year, day.month, day.day)
        cell.number, cell.cell_format = number, cell_format
        return cell


def false_dates(
    cells: Sequence[object], spans: Sequence[Span | ValueError]
) -> dict[int, ValueError]:
    """Return an error for each row whose date cell the rest of the column shows to be doubtful."""
    days = {row: cell for row, cell in enumerate(cells) if isinstance(cell, datetime.date)}
    # A data frame's missing date is a date too, but its year is NaN.
    days = {row: day for row, day in days.items() if day == day}
    modern = {
        row: day
        for row, day in days.items()
        if day.year >= _FIRST_EXCEL_YEAR or isinstance(day, DayOrYear)
    }
    others = [span for row, span in enumerate(spans) if row not in modern]
    years = [year for span in others if isinstance(span, tuple) for year in span if year]
    first, last = min(years, default=inf), max(years, default=-inf)
    are_far_older = bool(years) and last < _FIRST_EXCEL_YEAR - 100
    has_true_days = not all(isinstance(day, DayOrYear) for day in days.values())

    def distance(year: int) -> float:
        return max(first - year, year - last, 0)

    errors = {}
    for row, day in modern.items():
        if isinstance(day, DayOrYear) and (
            are_far_older or (not has_true_days and distance(day.number) <= distance(day.year))
        ):
            errors[row] = ValueError(
                f"The cell format {day.cell_format!r} shows the number {day.number} as the date "
                f"{day:%Y-%m-%d}; format a year as a number, or type the date as text."
            )
        elif are_far_older:
            errors[row] = ValueError(
                f"The date {day:%Y-%m-%d} is centuries after the others, so a spreadsheet "
                "may have made it from a number; format the cell as text and type it again."
            )
    return errors

"""The year that a text states, beside its estimate and its record."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._base.arrays import Array
from .._base.plurals import counted
from .._dates.stated.years import StatedDate, find_stated_dates
from .._results.units import Unit
from .target import Columns, Statement, some_details

# The year began at Christmas, Lady Day or Easter, so that a stated year may be one off ours.
_STYLE_YEARS = 1


class Stated(NamedTuple):
    date: StatedDate
    # What the record and the wording say, where they disagree with it.
    record: str | None
    wording: str | None

    @property
    def against_record(self) -> bool:
        return self.record is not None

    @property
    def against_wording(self) -> bool:
        return self.wording is not None

    @property
    def label(self) -> str:
        earliest, latest = self.date[:2]
        return str(earliest) if earliest == latest else f"{earliest}/{latest % 100:02}"

    @property
    def disagreement(self) -> str:
        others = [
            f"the {name} says {x}" for name in ("wording", "record") if (x := getattr(self, name))
        ]
        return f", but {' and '.join(others)}" if others else ""

    @property
    def sentence(self) -> str:
        return f"The text states {self.label}{self.disagreement}."


def compare_stated(
    texts: list[str], unit: Unit, records: Array, intervals: Array | None = None
) -> list[Stated | None]:
    """An end of a record or of an interval is NaN or infinite if it is open."""

    def if_against(date: StatedDate, ranges: Array | None, row: int) -> str | None:
        if ranges is None:
            return None
        first, last = np.floor(ranges[row] + (0.5 if unit.step == 1 else 0))
        is_apart = first - date.latest > _STYLE_YEARS or date.earliest - last > _STYLE_YEARS
        return unit.range_label(*ranges[row]) if is_apart else None

    return [
        date and Stated(date, if_against(date, records, row), if_against(date, intervals, row))
        for row, date in enumerate(find_stated_dates(texts))
    ]


def stated_columns(stated: list[Stated | None]) -> Columns:
    def conflict(x: Stated) -> str | None:
        return " and ".join(name for name in ("wording", "record") if getattr(x, name)) or None

    return {
        "stated_year": [x and x.date.earliest for x in stated],
        "stated_conflict": [x and conflict(x) for x in stated],
    }


def describe_disagreements(
    ids: Sequence[Any], stated: list[Stated | None], line: str
) -> Iterator[Statement]:
    """`line` has a place for the number of documents."""
    found = [(id, x) for id, x in zip(ids, stated, strict=True) if x and x.disagreement]
    if found:
        details = [f"{id}: states {x.label}{x.disagreement}" for id, x in found]
        line = line.format(counted(len(found), "document"))
        yield Statement(line, is_doubt=True, details=some_details(details))
